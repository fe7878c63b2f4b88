package compose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

// The lengths of lists, past which a count stands for the rest.
const (
	DefaultRows = 40
	symbolRows  = 20
	namesInRow  = 4
	bodyLines   = 200
)

// rows writes up to limit rows, or all for 0, and says how many are left.
func rows(b *strings.Builder, count, limit int, row func(i int) string) {
	if limit == 0 {
		limit = math.MaxInt
	}
	for i := range min(count, limit) {
		b.WriteString(row(i) + "\n")
	}
	if count > limit {
		b.WriteString(more(count-limit, "") + "\n")
	}
}

func someOf(names []string, limit int) string {
	shown := make([]string, min(len(names), limit))
	for i := range shown {
		shown[i] = readers.Cut(names[i], previewRunes)
	}
	return strings.Join(shown, ", ") + more(len(names)-limit, ", ")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func located(d navigate.Definition) string {
	return fmt.Sprintf("%s:%d %s", readers.Printable(d.Path), d.Start, d.Name)
}

func allLocated(defs []navigate.Definition, limit int) string {
	var names []string
	for _, d := range defs {
		names = append(names, located(d))
	}
	return someOf(names, limit)
}

// Symbols gives a few definitions with their bodies, or many as a list.
func Symbols(symbols []navigate.Symbol) string {
	var b strings.Builder
	if len(symbols) > navigate.MaxBodies {
		fmt.Fprintf(&b, "%d definitions; narrow by Owner.name, file or kind, or pass one's path:line\n", len(symbols))
		rows(&b, len(symbols), symbolRows, func(i int) string { return place(symbols[i].Place) + " " + symbols[i].Kind + " " + symbols[i].Name })
		return b.String()
	}
	for _, s := range symbols {
		decorated := s.Place
		decorated.Start -= len(s.Decorators)
		body := newBody(&retrieval.Hit{Place: decorated, Text: strings.Join(append(slices.Clone(s.Decorators), s.Text), "\n")})
		// The first lines of a long type are a few of its methods, and tell nothing of the others.
		if len(body.lines) > bodyLines {
			body.foldMembers(s.Members)
		}
		shown := min(len(body.lines), bodyLines)
		fmt.Fprintf(&b, "-- %s %s %s --\n%s%s", place(s.Place), s.Kind, s.Name, strings.Join(body.lines[:shown], ""), body.gap(shown, len(body.lines)))
		if s.Supertypes != nil {
			b.WriteString("extends or implements: " + allLocated(s.Supertypes, 10) + "\n")
		}
		if s.Subtypes != nil {
			b.WriteString("extended or implemented by: " + allLocated(s.Subtypes, 10) + "\n")
		}
	}
	return b.String()
}

func caller(c navigate.Call) string {
	return strings.TrimSpace(fmt.Sprintf("%s:%d %s", readers.Printable(c.File), c.Line, readers.Cut(c.Caller, previewRunes)))
}

func doubt(c graph.Certainty) string {
	return [...]string{"", " (possible: through an interface or supertype)", " (possible: by name)"}[c]
}

// sections writes calls under a heading for each depth and certainty.
func sections(b *strings.Builder, calls []navigate.Call, limit int, row func(navigate.Call) string) {
	for len(calls) > 0 {
		first, n := calls[0], 1
		for n < len(calls) && calls[n].Depth == first.Depth && calls[n].Certainty == first.Certainty {
			n++
		}
		if first.Depth > 1 {
			fmt.Fprintf(b, "depth %d, ", first.Depth)
		}
		fmt.Fprintf(b, "%d %s:\n", n, [...]string{"sure", "possible, through an interface or supertype", "possible, by name alone"}[first.Certainty])
		share := limit
		if first.Depth > 1 || first.Certainty != graph.Sure {
			share = (limit + 2) / 3
		}
		rows(b, n, share, func(i int) string { return row(calls[i]) })
		calls = calls[n:]
	}
}

// Callers lists each call with its line of code, up to limit in a section.
func Callers(n *navigate.Navigator, r *navigate.Calls, limit int) string {
	var b strings.Builder
	b.WriteString("callers of " + allLocated(r.Of, namesInRow) + "\n")
	several := slices.ContainsFunc(r.Of, func(d navigate.Definition) bool { return d.Name != r.Of[0].Name })
	row := func(c navigate.Call) string {
		text := caller(c)
		if c.Depth > 1 || several {
			text += " -> " + c.Callee.Name
		}
		return text + "  `" + readers.Cut(n.Line(c.File, c.Line), previewRunes) + "`"
	}
	if sections(&b, r.Calls, limit, row); len(r.Calls) == 0 {
		b.WriteString("no calls in this project\n")
	}
	if len(r.Uses) > 0 {
		b.WriteString(counted(len(r.Uses), "use") + " as a value:\n")
		rows(&b, len(r.Uses), (limit+2)/3, func(i int) string { return row(r.Uses[i]) })
	}
	return b.String()
}

// Callees lists each definition that is called, once, with the lines that call it.
func Callees(r *navigate.Calls, limit int) string {
	type target struct {
		file, caller string
		navigate.Definition
		graph.Certainty
	}
	lines := map[target][]string{}
	var calls []navigate.Call
	for _, c := range r.Calls {
		key := target{c.File, c.Caller, c.Callee, c.Certainty}
		if lines[key] == nil {
			calls = append(calls, c)
		}
		lines[key] = append(lines[key], fmt.Sprint(c.Line))
	}
	var b strings.Builder
	b.WriteString("callees of " + allLocated(r.Of, namesInRow) + "\n")
	sections(&b, calls, limit, func(c navigate.Call) string {
		text := located(c.Callee)
		if c.Others > 0 {
			text += " or " + counted(c.Others, "other")
		}
		text += "  from "
		if c.Depth > 1 || len(r.Of) > 1 {
			text += c.Caller + " " + readers.Printable(c.File) + ":"
		} else {
			text += "line "
		}
		return text + someOf(lines[target{c.File, c.Caller, c.Callee, c.Certainty}], namesInRow)
	})
	if len(calls) == 0 {
		b.WriteString("no calls of this project's code\n")
	}
	return b.String()
}

// Trace gives a chain of calls, one on each line.
func Trace(n *navigate.Navigator, calls []navigate.Call) string {
	if len(calls) == 0 {
		return fmt.Sprintf("no chain of up to %d calls\n", navigate.MaxHops)
	}
	var b strings.Builder
	for _, c := range calls {
		fmt.Fprintf(&b, "%s  `%s`%s\n", caller(c), readers.Cut(n.Line(c.File, c.Line), previewRunes), doubt(c.Certainty))
	}
	return b.String() + located(calls[len(calls)-1].Callee) + "\n"
}

// Risk gives a grade and the counts behind it.
func Risk(r *navigate.Risk) string {
	text := fmt.Sprintf("%s risk: %s (%d direct) in %s, and %s, reach %s\n",
		r.Grade, counted(r.Callers, "caller"), r.Direct, counted(r.Files, "file"), counted(r.Tests, "test"), allLocated(r.Of, namesInRow))
	if r.Unsure > 0 {
		text += "not counted: " + counted(r.Unsure, "possible call") + " by name alone\n"
	}
	return text
}
