package savings

import (
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

// ToolList is the tool of the event that charges a connection.
const ToolList = "tools/list"

// Call is one answer, before it is counted. None of its text is stored.
type Call struct {
	Tool string
	// Caller is empty if there is no telling who asks. All such count as one.
	Caller        string
	Request, Text string
	// Unchanged is the bytes that were delivered besides Text, and are estimated.
	Unchanged int64
	// Sources are what the caller would have been sent without lean-ctx. With none, the call saved nothing.
	Sources []Source
	// Overhead is text that is sent only because lean-ctx is there: the tool list.
	Overhead string
}

// Source is one plain text that an answer stands for.
type Source struct {
	Kind Kind
	// Key is a file's absolute path, a command or a handle.
	Key string
	// Text is the whole file, the command's whole output, or the plain matching lines.
	// It is empty for a handle, and for output that passed unchanged.
	Text string
	// Shown is the part of the answer that stands for Text, and Form says how.
	Shown string
	Form  Form
	// Program is a command's. The name is stored, so it must be a well-known one.
	Program string
}

// Kind says what a source is.
type Kind uint8

// The kinds of source.
const (
	FromFile Kind = iota
	FromCommand
	FromSearch
	FromHandle
)

// Form is how an answer gives a source.
type Form uint8

// The forms.
const (
	Whole      Form = iota
	Compressed      // a view that we chose to make shorter
	Part            // the lines that the caller asked for
	Known           // a stub or a delta, for a caller that holds the text
)

const (
	// The most that one source is credited with is what Claude Code shows of a
	// tool's result, and of a command's output. Codex cuts sooner.
	maxBaseline     = 25_000
	maxCommandBytes = 30_000

	bytesPerToken = 4
	// No client shows as much as this, so the rest is estimated.
	maxCounted = 1 << 20
)

// Record adds a call to the ledger, unless that is turned off. It cannot
// fail the call: a write that goes wrong loses this one event.
func Record(dirs config.Dirs, settings *config.Settings, call Call) {
	if settings.Ledger && dirs.Data != "" {
		_ = In(dirs.Data).Add(time.Now(), call)
	}
}

// Add counts a call and appends its event.
func (l Ledger) Add(now time.Time, call Call) error {
	e := Event{Time: now.UTC().Truncate(time.Second), Tool: call.Tool}
	sources := measure(call, &e) // before the lock, since this is the slow part
	return l.write(func(w *writer) error {
		r := rules{accounts{ledger: l, now: now.Unix()}, &e}
		for _, source := range sources {
			r.apply(source)
		}
		if err := r.close(); err != nil {
			return err // a credit that is not remembered could be given twice
		}
		return w.append(e)
	})
}

// measured is a source in numbers.
type measured struct {
	Source
	caller       string
	content      uint64
	plain, shown int64
}

// measure fills in an event as if the call saved nothing.
func measure(call Call, e *Event) []measured {
	answer := count(call.Text)
	e.Delivered, e.Overhead = answer+estimate(call.Unchanged), count(call.Overhead)
	e.Baseline, e.Estimate = e.Delivered, call.Unchanged > 0 || len(call.Text) > maxCounted
	if call.Text == "" && call.Request != "" { // so that output which passes unchanged never touches the tokenizer
		e.Request, e.Estimate = estimate(int64(len(call.Request))), true
	} else {
		e.Request = count(call.Request)
	}
	sources := make([]measured, len(call.Sources))
	for i, source := range call.Sources {
		m := measured{Source: source, caller: call.Caller, content: key(source.Text), shown: answer}
		if source.Shown != call.Text {
			m.shown = count(source.Shown)
		}
		if m.plain = m.shown; source.Text != source.Shown && source.Shown != "" && source.Form != Part && source.Kind != FromHandle {
			m.plain = source.baseline(max(maxBaseline, m.shown))
		}
		sources[i] = m
	}
	return sources
}

// baseline counts as much of the plain text as a client would have shown.
func (s Source) baseline(limit int64) int64 {
	text := s.Text
	if s.Kind == FromCommand {
		text = text[:min(len(text), max(maxCommandBytes, len(s.Shown)))]
	}
	if enough := 6 * limit; int64(len(text)) > enough && count(text[:enough]) >= limit {
		return limit
	}
	return min(count(text), limit)
}

// handles lists those that the answer offers for the rest of the text.
func (s Source) handles() (names []string) {
	for word := range strings.FieldsSeq(s.Shown) {
		if word = strings.TrimRight(word, "],"); handles.Is(word) {
			names = append(names, word)
		}
	}
	return names
}

func estimate(bytes int64) int64 { return (bytes + bytesPerToken - 1) / bytesPerToken }

func count(text string) int64 {
	counted := text[:min(len(text), maxCounted)]
	return int64(tokens.Count(counted)) + estimate(int64(len(text)-len(counted)))
}
