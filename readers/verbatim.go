package readers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/anchor"
	"github.com/leanctx/lean-ctx/internal/handles"
)

const (
	// noticeBytes is kept free for the line that says how to get the rest.
	noticeBytes = 200
	// A line that no answer can hold is stored in pieces of this size.
	pieceBytes = 2000
)

// Headed is the whole text below a header, for an answer that holds several files.
func (f *File) Headed() View { return f.headed(View{Text: f.Text, Mode: Full, Form: Whole}) }

func (f *File) headed(view View) View {
	if view.Text != "" && !strings.HasSuffix(view.Text, "\n") {
		view.Text += "\n"
	}
	view.Text = f.header() + "\n" + view.Text
	return view
}

// verbatim gives the lines of some ranges as the file has them: bare, numbered or anchored.
func (r *Reader) verbatim(f *File, mode Mode, ranges []syntax.Lines, maxBytes int) (View, error) {
	if (mode == Full || mode == Raw) && len(f.Text) <= maxBytes {
		return View{Text: f.Text, Mode: mode, Form: Whole}, nil
	}
	view := View{Mode: mode, Form: Part}
	if ranges = clamp(ranges, f.Lines()); len(ranges) == 0 {
		view.Text = fmt.Sprintf("No lines matched the range: %s has %d.\n", f.Name, f.Lines())
		return view, nil
	}
	var b strings.Builder
	if mode == Lines || mode == Anchored {
		b.WriteString(f.header() + "\n")
	}
	format, start := f.formatter(mode), b.Len()
	for i, lines := range ranges {
		for n := lines.First; n <= lines.Last; n++ {
			line := format(n)
			if b.Len()+len(line) <= maxBytes-noticeBytes {
				b.WriteString(line)
				continue
			}
			if b.Len() == start {
				clipped, err := r.Clip(line, maxBytes-noticeBytes-start)
				if err != nil {
					return view, err
				}
				b.WriteString(clipped)
				n++
			}
			view.Text = b.String() + readOn(mode, clamp(ranges[i:], f.Lines()), n)
			return view, nil
		}
	}
	if view.Text = b.String(); mode == Anchored && ranges[0] == (syntax.Lines{First: 1, Last: f.Lines()}) {
		view.Form = Whole
	}
	return view, nil
}

// clamp returns the parts of ranges that a file has. No ranges stand for all of it.
func clamp(ranges []syntax.Lines, count int) (within []syntax.Lines) {
	if ranges == nil {
		ranges = []syntax.Lines{{First: 1, Last: count}}
	}
	for _, r := range ranges {
		if r.First <= count {
			within = append(within, syntax.Lines{First: r.First, Last: min(r.Last, count)})
		}
	}
	return within
}

// readOn says how to get the ranges from line next on, if that leaves any.
func readOn(mode Mode, rest []syntax.Lines, next int) string {
	if rest[0].First = next; next > rest[0].Last {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return ""
	}
	if len(rest) > 4 {
		rest = append(rest[:3], syntax.Lines{First: rest[3].First, Last: rest[len(rest)-1].Last})
	}
	if mode != Anchored {
		mode = Lines
	}
	return fmt.Sprintf("… lines %s do not fit: read them with mode=%s:%[1]s\n", formatRanges(rest), mode)
}

func (f *File) formatter(mode Mode) func(n int) string {
	switch mode {
	case Lines:
		return func(n int) string { return fmt.Sprintf("%4d| %s\n", n, f.line(n)) }
	case Anchored:
		original := f.line
		if f.original != f.Text {
			lines := slices.Collect(strings.Lines(f.original))
			original = func(n int) string { return lines[n-1] }
		}
		return func(n int) string { return anchor.Line(n, original(n), f.line(n)) + "\n" }
	}
	return func(n int) string { return f.Text[f.starts[n-1]:f.starts[n]] }
}

// Clip ends redacted text within maxBytes, at the end of a line if one fits, and gives the rest a handle.
func (r *Reader) Clip(text string, maxBytes int) (string, error) {
	if len(text) <= maxBytes {
		return text, nil
	}
	end := runeStart(text, max(maxBytes-noticeBytes, 0))
	kept, notice := text[:end]+"\n", "… the line goes on in %s, cut into pieces\n"
	if whole := strings.LastIndexByte(text[:end], '\n') + 1; whole > end/2 {
		end, kept, notice = whole, text[:whole], "… the rest does not fit: read %s\n"
	}
	rest := wrap(text[end:])
	if len(rest) > handles.MaxSize {
		return kept + fmt.Sprintf("… %d more bytes do not fit: search the file instead\n", len(text)-end), nil
	}
	handle, err := r.Handles.Put(rest)
	return kept + fmt.Sprintf(notice, handle), err
}

func wrap(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		for len(line) > pieceBytes+1 {
			end := runeStart(line, pieceBytes)
			b.WriteString(line[:end] + "\n")
			line = line[end:]
		}
		b.WriteString(line)
	}
	return b.String()
}

func (r *Reader) reference(f *File) (string, error) {
	handle, err := r.Handles.Put(f.Text)
	return fmt.Sprintf("%s: %d lines, %d tok (%s) %s\n", f.Name, f.Lines(), f.Tokens(), f.language(), handle), err
}
