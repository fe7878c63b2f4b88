package readers

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

// Reader answers one caller's reads.
type Reader struct {
	Cache *Cache
	// Predictor may be nil, and auto then goes by its fixed rules.
	Predictor *Predictor
	Handles   handles.Store
	// Stored calls use with the project's index as it is, or with nil. It never waits.
	Stored func(use func(*index.Snapshot) error) error
	// Caller is empty if there is no telling who asks.
	Caller string
	// Stubs lets a known caller that holds a file be sent a stub or a delta.
	Stubs bool
}

// Request says how to show a file.
type Request struct {
	Mode Mode
	// Ranges are for Lines and Anchored.
	Ranges []syntax.Lines
	Task   string
	// Fresh asks for the text even if the caller holds it.
	Fresh bool
	// Headed names the file even above its bare text.
	Headed bool
	// MaxBytes is the longest answer, or 0 for no limit.
	MaxBytes int
	Options
}

// Check fails for a request that suits no file.
func (q Request) Check() error {
	switch {
	case q.Mode == Lines && q.Ranges == nil:
		return errors.New("the lines mode needs a range, as in lines:10-40")
	case q.Aggressiveness < 0 || q.Aggressiveness > 1:
		return fmt.Errorf("aggressiveness is %g: use 0 to 1", q.Aggressiveness)
	}
	return nil
}

// View is what a read shows.
type View struct {
	Text string
	// Mode is never Auto.
	Mode     Mode
	Form     Form
	withheld bool
}

// Form is how much of a file a view gives.
type Form uint8

// The forms.
const (
	Whole      Form = iota
	Compressed      // made shorter by us
	Part            // the lines that were asked for, or those that fit
	Known           // a stub, or the changes since an earlier read
)

// Read shows a file, and remembers that the caller has been sent the view.
func (r *Reader) Read(f *File, q Request) (View, error) {
	if err := q.Check(); err != nil {
		return View{}, err
	}
	q.MaxBytes, q.Task = cmp.Or(q.MaxBytes, math.MaxInt), strings.TrimSpace(q.Task)
	if q.Headed {
		q.MaxBytes -= len(f.header()) + 2
	}
	view, ok := r.reread(f, q)
	if !ok {
		var err error
		if view, err = r.show(f, q); err != nil {
			return View{}, err
		}
	}
	if q.Headed && (view.Mode == Full || view.Mode == Raw) && view.Form != Known {
		view = f.headed(view)
	}
	if view.Form == Compressed && view.Mode != Reference && r.Caller != "" && r.Cache.introduce(r.Caller) {
		if block := r.autoContext(f); len(block)+len(view.Text) <= q.MaxBytes {
			view.Text = block + view.Text
		}
	}
	if view.Mode != Raw {
		r.Cache.Record(r.Caller, f, view)
	}
	if r.Predictor != nil && f.Abs != "" {
		r.Predictor.observe(r.Caller, f, view)
	}
	return view, nil
}

// A delta is sent only if it is smaller than this share of the file.
const deltaShare = 0.6

// reread answers a caller that holds the whole of a file, if the request and the settings allow.
func (r *Reader) reread(f *File, q Request) (View, bool) {
	if r.Caller == "" || !r.Stubs || q.Fresh || q.Mode != Full && q.Mode != Auto {
		return View{}, false
	}
	held, _ := r.Cache.get(r.Caller, f.Abs)
	if !held.Whole {
		return View{}, false
	}
	view := View{Mode: Full, Form: Known, withheld: true}
	unchanged := held.Hash == f.hash()
	if unchanged {
		view.Text = fmt.Sprintf("%s [unchanged %dL; fresh=true to re-read]\n", f.Name, f.Lines())
	} else if f.CheckSize() == nil {
		view.Text = fmt.Sprintf("%s [auto-delta] ∆%dL; fresh=true to re-read\n%s", f.Name, f.Lines(), changes(held.text, f.Text, false))
	}
	if !unchanged && q.Mode == Auto {
		view.Mode = Diff
	}
	switch {
	case unchanged && held.Withheld: // it asks again, so it has lost the text
	case view.Text == "" || len(view.Text) > min(len(f.Text), q.MaxBytes):
	case unchanged || f.over(int(float64(tokens.Count(view.Text))/deltaShare)):
		return view, true
	}
	if len(f.Text) > q.MaxBytes {
		return View{}, false
	}
	return View{Text: f.Text, Mode: Full, Form: Whole}, true
}

func (r *Reader) show(f *File, q Request) (view View, err error) {
	switch q.Mode {
	case Auto:
		return r.auto(f, q)
	case Full, Raw, Lines, Anchored:
		return r.verbatim(f, q.Mode, q.Ranges, q.MaxBytes)
	}
	if err := f.CheckSize(); err != nil {
		return view, err
	}
	view = View{Mode: q.Mode, Form: Compressed}
	switch q.Mode {
	case Map:
		err = r.Stored(func(s *index.Snapshot) error { view.Text = MapOf(f, s); return nil })
	case Signatures:
		err = r.Stored(func(s *index.Snapshot) error { view.Text = SignaturesOf(f, s); return nil })
	case Aggressive:
		view.Text = aggressive(f, q.Options)
	case Entropy:
		view.Text = entropy(f, q.Options)
	case Reference:
		view.Text, err = r.reference(f)
	case Task:
		task := cmp.Or(q.Task, r.Cache.Task(r.Caller))
		if task == "" {
			return r.fullWithNote(f, "(no task was given, so this is the whole file)\n", q.MaxBytes)
		}
		view.Text, err = TaskOf(f, task, q.Options)
	case Diff:
		earlier, ok := r.Cache.get(r.Caller, f.Abs)
		if !ok || earlier.Hash == 0 {
			return r.fullWithNote(f, "("+f.Name+" was not read before, so this is the whole file)\n", q.MaxBytes)
		}
		view.Text, view.Form = f.Name+" [diff]\n"+changes(earlier.text, f.Text, earlier.Hash == f.hash()), Known
		if len(view.Text) > q.MaxBytes {
			view.Form = Part
		}
	}
	if err == nil {
		view.Text, err = r.Clip(view.Text, q.MaxBytes)
	}
	return view, err
}

func (r *Reader) fullWithNote(f *File, note string, maxBytes int) (View, error) {
	view, err := r.verbatim(f, Full, nil, maxBytes-len(note))
	view.Text = note + view.Text
	return view, err
}

func (r *Reader) auto(f *File, q Request) (View, error) {
	if f.CheckSize() != nil {
		return r.verbatim(f, Full, nil, min(q.MaxBytes, 4*autoTokens))
	}
	q.Mode, q.MaxTokens = Full, autoTokens
	if f.Abs != "" { // a handle is asked for to see what was left out
		q.Mode = pick(f, q.Task, r.Cache.Task(r.Caller))
	}
	view, err := r.show(f, q)
	if err == nil && view.Form == Compressed && strings.Contains(view.Text, "\n"+noStructure) {
		q.Mode = unstructured(f)
		view, err = r.show(f, q)
	}
	// Where the whole file would be cut short, it is no alternative.
	if err == nil && view.Form == Compressed && len(f.Text) <= q.MaxBytes &&
		(len(view.Text) > len(f.Text)*3/4 || r.Predictor != nil && r.Predictor.prefersFull(f, view)) {
		return r.verbatim(f, Full, nil, q.MaxBytes)
	}
	return view, err
}
