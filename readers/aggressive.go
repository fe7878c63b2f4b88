package readers

import (
	"math/bits"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// aggressiveShare of a file's tokens is kept at most, unless its signatures alone are more.
const aggressiveShare = 0.45

// aggressive keeps a file's skeleton. It drops comments and imports, and then
// the deepest blocks, the longest first, until the rest is small enough.
func aggressive(f *File, options Options) string {
	s := newSelection(f, options, false)
	s.keepSignatures()
	var depths []int
	switch f.category() {
	case syntax.Code:
		depths = f.codeDepths()
	case syntax.Prose:
		depths = f.proseDepths()
	default:
		depths = f.dataDepths()
	}
	worth := worthOfDepths(depths)
	for n, isComment := range f.comments() {
		if isComment {
			worth[n] = 0
		}
	}
	for _, imported := range f.Syntax().Imports {
		worth[imported.Line] = 0
		if next := imported.Line + 1; next <= f.Lines() && strings.TrimSpace(f.line(next)) == ")" {
			worth[next] = 0
		}
	}
	s.keepWorth(worth, s.budget(max(int(aggressiveShare*float64(f.Tokens())), smallView)))
	return s.view("")
}

// worthOfDepths gives each run of lines that are equally deep one worth, which falls with its depth and then with its length.
func worthOfDepths(depths []int) []float64 {
	worth := make([]float64, len(depths))
	for first, end := 1, 1; first < len(depths); first = end {
		for end < len(depths) && depths[end] == depths[first] {
			end++
		}
		length := float64(end - first)
		for n := first; n < end; n++ {
			// The position breaks ties, so that a budget can be met closely.
			worth[n] = 1 / (1 + float64(depths[n]) + 0.9*length/(length+8) + 0.01*float64(first)/float64(len(depths)))
		}
	}
	return worth
}

// nesting calls visit with each line's level of indentation, and the number of earlier lines in its block.
// A blank line is like the one before it.
func (f *File) nesting(visit func(n, level, siblings int)) {
	type block struct{ indent, lines int }
	open := []block{{}}
	for n := 1; n <= f.Lines(); n++ {
		if line := f.line(n); !f.blank(n) {
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			for open[len(open)-1].indent > indent {
				open = open[:len(open)-1]
			}
			if open[len(open)-1].indent < indent {
				open = append(open, block{indent: indent})
			}
			open[len(open)-1].lines++
		}
		visit(n, len(open)-1, open[len(open)-1].lines)
	}
}

// codeDepths counts from the definition that a line is in, so that a method is no deeper than a function.
func (f *File) codeDepths() []int {
	parsed := f.Syntax()
	levels, depths := make([]int, f.Lines()+1), make([]int, f.Lines()+1)
	f.nesting(func(n, level, _ int) {
		levels[n], depths[n] = level, level
		if i := parsed.SymbolAt(n); i >= 0 {
			symbol := &parsed.Symbols[i]
			if depths[n] = max(level-levels[symbol.Lines.First], 0); isValue(symbol) {
				depths[n] *= 3 // the inside of a table
			} else if !symbol.Kind.Callable() {
				depths[n] = max(depths[n]-1, 0) // fields belong to the skeleton
			}
		}
	})
	return depths
}

// dataDepths makes the later entries of a long block deeper, since they mostly repeat the first ones' form.
func (f *File) dataDepths() []int {
	depths := make([]int, f.Lines()+1)
	above := []int{0} // by level: the depth of the line that opened it
	f.nesting(func(n, level, siblings int) {
		above = above[:min(level+1, len(above))]
		depths[n] = above[len(above)-1] + 1 + bits.Len(uint(siblings/8))
		above = append(above, depths[n])
	})
	return depths
}

// proseDepths makes each later paragraph of a section deeper.
func (f *File) proseDepths() []int {
	headings := f.Syntax().Symbols
	depths := make([]int, f.Lines()+1)
	paragraph, lines := 0, 0
	for n := 1; n <= f.Lines(); n++ {
		switch {
		case len(headings) > 0 && n >= headings[0].HeadLast:
			headings, paragraph, lines = headings[1:], 0, 0
		case f.blank(n):
			lines = 0
		default:
			if lines%12 == 0 { // a list, a table or a log has no blank lines
				paragraph++
			}
			lines++
		}
		depths[n] = paragraph
	}
	return depths
}
