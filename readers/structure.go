package readers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// Indentation stops growing here, so that deep nesting cannot make a view quadratic.
const maxIndent = 8

// layout is how much a listing says of each symbol.
type layout struct {
	margin string
	// detailed adds parameters, results and supertypes.
	detailed bool
	// values is how many of a run of constants or variables are named on their one line. With 0, each has its own.
	values int
	// functions is how many functions may share a line. All are named.
	functions int
}

// write lists the admitted symbols, each indented below its nearest listed ancestor.
func (l layout) write(symbols []syntax.Symbol, admitted []bool) string {
	var b strings.Builder
	depths := make([]int, len(symbols)) // of each symbol's members
	for i := 0; i < len(symbols); i++ {
		s, depth, nested := &symbols[i], 0, false
		if s.Parent >= 0 {
			parent := &symbols[s.Parent]
			depth, nested = depths[s.Parent], admitted[s.Parent] && (parent.Kind != syntax.Module || parent.Name == s.Owner)
		}
		if depths[i] = depth; !admitted[i] {
			continue
		}
		depths[i]++
		text, last := nameOf(s, nested), s
		if l.detailed {
			text += detail(s)
		}
		names := []string{text}
		for ; i+1 < len(symbols) && admitted[i+1] && l.joins(last, &symbols[i+1], len(names)); i++ {
			last, depths[i+1] = &symbols[i+1], depth+1
			names = append(names, nameOf(last, true))
		}
		fmt.Fprintf(&b, "%s%s%s%s %s\n", l.margin, strings.Repeat("  ", min(depth, maxIndent)), kindAndMark(s), list(names, max(l.values, l.functions)), span(s.Lines.First, last.Lines.Last))
	}
	return b.String()
}

// joins reports whether next goes on the line that ends with s, and holds count names.
func (l layout) joins(s, next *syntax.Symbol, count int) bool {
	if s.Kind != next.Kind || s.Parent != next.Parent || s.Owner != next.Owner || s.Exported != next.Exported {
		return false
	}
	if isValue(s) {
		return l.values > 0
	}
	return count < l.functions && s.Kind.Callable() && s.Kind != syntax.Test && s.Async() == next.Async()
}

func isValue(s *syntax.Symbol) bool { return s.Kind == syntax.Constant || s.Kind == syntax.Variable }

// admit marks the symbols that pass a test and whose parents are marked. It leaves out
// what is local to a function, unless that is a suite of tests or so long as to be a module.
func admit(symbols []syntax.Symbol, test func(s, parent *syntax.Symbol) bool) []bool {
	admitted := make([]bool, len(symbols))
	for i := range symbols {
		s := &symbols[i]
		if admitted[i] = s.Parent < 0; admitted[i] || !admitted[s.Parent] {
			continue
		}
		parent := &symbols[s.Parent]
		local := parent.Kind.Callable() && s.Kind != syntax.Test && parent.Lines.Last-parent.Lines.First < syntax.MaxChunkLines
		admitted[i] = !local && test(s, parent)
	}
	// A forward declaration only repeats its definition.
	defined := make(map[string]bool)
	for i, s := range slices.Backward(symbols) {
		if s.Parent < 0 && s.Kind.Callable() {
			admitted[i] = !s.Bodyless || !defined[s.Signature]
			defined[s.Signature] = true
		}
	}
	return admitted
}

// signatures lists every definition but the local ones.
func signatures(parsed *syntax.File) string {
	return layout{detailed: true, values: 6}.write(parsed.Symbols, admit(parsed.Symbols, func(_, _ *syntax.Symbol) bool { return true }))
}

// api marks the top-level definitions, and the members that are exported or belong to a type that exports none.
// It counts the members that it leaves out.
func api(symbols []syntax.Symbol) (admitted []bool, private int) {
	exporting := make(map[int]bool)
	for i := range symbols {
		if symbols[i].Exported && !isValue(&symbols[i]) {
			exporting[symbols[i].Parent] = true
		}
	}
	admitted = admit(symbols, func(s, parent *syntax.Symbol) bool {
		switch {
		case parent.Kind == syntax.Module || s.Kind == syntax.Test:
			return true
		case isValue(s):
			return false
		case s.Exported || !exporting[s.Parent] || s.Kind.IsType():
			return true
		}
		private++
		return false
	})
	return admitted, private
}

// unparsed warns of the lines that the grammar could not read, if there are any.
func unparsed(parsed *syntax.File) string {
	if len(parsed.Unparsed) == 0 {
		return ""
	}
	spans := make([]string, len(parsed.Unparsed))
	for i, lines := range parsed.Unparsed {
		spans[i] = span(lines.First, lines.Last)
	}
	return "did not parse, so listed roughly: " + list(spans, 8) + "\n"
}
