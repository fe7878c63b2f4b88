package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/readers"
)

func readTools() []*Tool {
	return []*Tool{{
		Name:        "ctx_read",
		Description: "Read files or a ref: handle. Use full before editing; for a long file, map or task. A re-read gives only the changes.",
		Params: []Param{
			{Name: "path", Type: String},
			{Name: "paths", Type: Strings},
			{Name: "mode", Type: String, Description: "auto, full, lines:N-M, map, signatures, task, aggressive, entropy, diff, reference, raw, anchored[:N-M] (for ctx_patch)"},
			{Name: "task", Type: String, Description: "What to look for"},
			{Name: "fresh", Type: Boolean, Description: "Resend the text"},
			{Name: "start_line", Type: Integer},
			{Name: "limit", Type: Integer},
			{Name: "offset", Type: Integer, Hidden: true},
			{Name: "raw", Type: Boolean, Hidden: true},
			{Name: "aggressiveness", Type: Number, Hidden: true},
			{Name: "protect", Type: Strings, Hidden: true},
		},
		Profile: Minimal,
		Run:     runRead,
	}, {
		Name:        "ctx_delta",
		Description: "The lines of a file that changed since it was last read.",
		Params:      []Param{{Name: "path", Type: String, Required: true}},
		Profile:     Standard,
		Run: func(ctx context.Context, env *Env, args Args) (Output, error) {
			return runRead(ctx, env, Args{"path": args["path"], "mode": string(readers.Diff)})
		},
	}, outlineTool(), fillTool(), sessionTool()}
}

type readState struct {
	cache     *readers.Cache
	predictor *readers.Predictor
}

func newReadState(root string, dirs config.Dirs, command bool) readState {
	s := readState{readers.NewCache(), readers.NewPredictor(dirs)}
	if command {
		s.cache = readers.NewDiskCache(root, dirs)
	}
	return s
}

func (e *Env) reader() *readers.Reader {
	return &readers.Reader{Cache: e.cache, Predictor: e.predictor, Handles: e.Handles, Stored: e.Project.Stored, Caller: e.Caller, Stubs: e.Settings.Stubs()}
}

func runRead(ctx context.Context, env *Env, args Args) (Output, error) {
	paths := args.Strings("paths")
	if args.String("path") != "" && !slices.Contains(paths, args.String("path")) {
		paths = slices.Concat([]string{args.String("path")}, paths)
	}
	if len(paths) == 0 {
		return Output{}, errors.New(`ctx_read needs the argument "path" or "paths"`)
	}
	q, err := readRequest(args)
	if err != nil {
		return Output{}, err
	}
	out, err := Read(ctx, env, env.Files(), paths, q)
	if err != nil && out.Text != "" { // the other files are still worth having
		out.Text, err = out.Text+separator+err.Error()+"\n", nil
	}
	return out, err
}

func readRequest(args Args) (q readers.Request, err error) {
	q = readers.Request{Task: args.String("task"), Fresh: args.Bool("fresh")}
	q.Aggressiveness, q.Protect = args.Number("aggressiveness"), args.Strings("protect")
	if args.String("mode") != "" {
		if q.Mode, q.Ranges, err = readers.ParseMode(args.String("mode")); err != nil {
			return q, err
		}
	}
	if args.Bool("raw") {
		q.Mode = cmp.Or(q.Mode, readers.Raw)
		if q.Mode != readers.Lines {
			q.Mode, q.Ranges = readers.Raw, nil
		}
	}
	first, limit := cmp.Or(args.Int("start_line"), args.Int("offset")), args.Int("limit")
	if first < 0 || limit < 0 {
		return q, errors.New("start_line and limit cannot be negative")
	}
	if first <= 1 && limit == 0 && q.Mode != readers.Lines || q.Ranges != nil {
		return q, nil
	}
	lines := syntax.Lines{First: max(first, 1), Last: readers.ToTheEnd}
	if limit > 0 {
		lines.Last = lines.First + limit - 1
	}
	return within(q, []syntax.Lines{lines})
}

// within narrows a request to some lines.
func within(q readers.Request, ranges []syntax.Lines) (readers.Request, error) {
	switch q.Mode {
	case "", readers.Auto, readers.Full, readers.Raw, readers.Lines:
		q.Mode = readers.Lines
	case readers.Anchored:
	default:
		return q, fmt.Errorf("the %s mode shows the whole file, so it takes no range of lines", q.Mode)
	}
	q.Ranges = ranges
	return q, nil
}

const (
	separator = "---\n"
	maxPaths  = 200
	// With less room than this left in an answer, a file is named and not begun.
	minViewBytes = 1000
)

// Read shows files in one answer. With no mode, it takes the context profile's.
// The error names each file that could not be read, and the output holds the others.
func Read(ctx context.Context, env *Env, files Files, paths []string, q readers.Request) (out Output, err error) {
	if len(paths) > maxPaths {
		return out, fmt.Errorf("%d paths are too many: read at most %d at once", len(paths), maxPaths)
	}
	var texts []string
	var failures []error
	var used int
	for i, name := range paths {
		if err := ctx.Err(); err != nil {
			return Output{}, err
		}
		if env.MaxBytes > 0 {
			rest := strings.Join(paths[i+1:], ", ")
			if q.MaxBytes = env.MaxBytes - used - len(rest) - 100*min(len(rest), 1); i > 0 && q.MaxBytes < minViewBytes {
				texts = append(texts, "… no room is left for "+strings.Join(paths[i:], ", ")+": read them in another call\n")
				break
			}
			q.MaxBytes = max(q.MaxBytes, minViewBytes)
		}
		f, view, err := readOne(ctx, env, files, name, q, len(paths) > 1)
		if err != nil {
			failures, used = append(failures, err), used+len(err.Error())+len(separator)
			continue
		}
		texts, used = append(texts, view.Text), used+len(view.Text)+len(separator)
		out.addView(f, view)
	}
	out.Text = strings.Join(texts, separator)
	return out, errors.Join(failures...)
}

func readOne(ctx context.Context, env *Env, files Files, name string, q readers.Request, several bool) (*readers.File, readers.View, error) {
	f, ranges, err := files.openAt(ctx, name)
	switch {
	case err != nil:
	case ranges != nil && q.Ranges == nil:
		q, err = within(q, ranges)
	case q.Mode == "" && (f.Abs == "" || q.Task != ""):
		q.Mode = readers.Auto
	case q.Mode == "":
		q.Mode, q.Ranges, err = readers.ParseMode(env.Settings.Profile().ReadMode)
	}
	if err != nil {
		return nil, readers.View{}, err
	}
	if q.Headed = several; !several {
		f.Name = readers.Printable(path.Base(f.Path))
	}
	view, err := env.reader().Read(f, q)
	return f, view, err
}

var viewForms = [...]savings.Form{readers.Whole: savings.Whole, readers.Compressed: savings.Compressed, readers.Part: savings.Part, readers.Known: savings.Known}

// addView notes which file a view stands for. Mode is that of the last.
func (o *Output) addView(f *readers.File, view readers.View) {
	o.Mode, o.Sources = string(view.Mode), append(o.Sources, SourceOf(f, view.Text, viewForms[view.Form]))
}

// SourceOf is the file or handle that some text shows.
func SourceOf(f *readers.File, shown string, form savings.Form) savings.Source {
	if f.Abs == "" {
		return savings.Source{Kind: savings.FromHandle, Key: f.Path, Shown: shown, Form: form}
	}
	return savings.Source{Kind: savings.FromFile, Key: f.Abs, Text: f.Text, Shown: shown, Form: form}
}
