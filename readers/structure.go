package readers

import (
	"fmt"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// Indentation stops growing here, so that deep nesting cannot make a view quadratic.
const maxIndent = 8

// lister writes symbols in the notation of map and signatures.
type lister struct {
	strings.Builder
	symbols []syntax.Symbol
	margin  string
	// admit says which symbols to list, and describe what to write of each.
	admit    func(i int) bool
	describe func(s *syntax.Symbol, nested bool) string
	// names is how many of a run of constants or variables are named. One lists each on its own line.
	names int
}

// write lists the admitted symbols, each indented below its nearest listed ancestor.
func (l *lister) write() {
	depths := make([]int, len(l.symbols)) // of each symbol's members
	for i := 0; i < len(l.symbols); i++ {
		s, depth, nested := &l.symbols[i], 0, false
		if s.Parent >= 0 {
			depth = depths[s.Parent]
			nested = l.admit(s.Parent) && l.symbols[s.Parent].Kind != syntax.Module || l.symbols[s.Parent].Name == s.Owner && depth > 0
		}
		if depths[i] = depth; !l.admit(i) {
			continue
		}
		depths[i]++
		l.WriteString(l.margin + strings.Repeat("  ", min(depth, maxIndent)))
		if !isValue(s) {
			l.WriteString(l.describe(s, nested) + " " + span(s.Lines.First, s.Lines.Last) + "\n")
			continue
		}
		names := []string{Cut(s.Name, maxNameRunes)}
		for l.names > 1 && i+1 < len(l.symbols) && l.continuesRun(i+1) {
			i++
			depths[i], names = depth+1, append(names, Cut(l.symbols[i].Name, maxNameRunes))
		}
		l.WriteString(kindAndMark(s) + list(names, l.names) + " " + span(s.Lines.First, l.symbols[i].Lines.Last) + "\n")
	}
}

func isValue(s *syntax.Symbol) bool { return s.Kind == syntax.Constant || s.Kind == syntax.Variable }

func (l *lister) continuesRun(i int) bool {
	s, previous := &l.symbols[i], &l.symbols[i-1]
	return s.Kind == previous.Kind && s.Parent == previous.Parent && s.Exported == previous.Exported && l.admit(i)
}

func withDetail(s *syntax.Symbol, nested bool) string { return label(s, nested) + detail(s) }

// signatures lists every definition.
func signatures(parsed *syntax.File) string {
	l := lister{symbols: parsed.Symbols, describe: withDetail, names: 12, admit: func(int) bool { return true }}
	l.write()
	return l.String()
}

// api lists the top-level definitions, and the members that are exported or belong to a type that exports none.
// Parameters are given only if detailed is set.
func api(parsed *syntax.File, detailed bool) string {
	symbols := parsed.Symbols
	exporting := make(map[int]bool)
	for i := range symbols {
		if symbols[i].Exported && !isValue(&symbols[i]) {
			exporting[symbols[i].Parent] = true
		}
	}
	admitted, hidden := make([]bool, len(symbols)), 0
	for i := range symbols {
		s := &symbols[i]
		switch {
		case s.Parent < 0 || s.Kind == syntax.Section:
			admitted[i] = true
		case !admitted[s.Parent]:
		case symbols[s.Parent].Kind == syntax.Module:
			admitted[i] = true
		case isValue(s):
		case symbols[s.Parent].Kind.Callable(): // a wrapper of the whole file, or a suite of tests
			parent := symbols[s.Parent].Lines
			admitted[i] = s.Kind == syntax.Test || parent.Last-parent.First >= syntax.MaxChunkLines
		default:
			admitted[i] = s.Exported || !exporting[s.Parent] || s.Kind.IsType()
		}
		if !admitted[i] && !isValue(s) {
			hidden++
		}
	}
	l := lister{symbols: symbols, margin: "    ", describe: label, names: 4, admit: func(i int) bool { return admitted[i] }}
	if detailed {
		l.describe = withDetail
	}
	if l.write(); hidden > 0 {
		fmt.Fprintf(&l, "    +%d private, in signatures\n", hidden)
	}
	return l.String()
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
