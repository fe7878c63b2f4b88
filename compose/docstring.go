package compose

import (
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

// foldedBody puts a gap for most of a long Python docstring, which can be ten times the size of its code.
func foldedBody(h *retrieval.Hit) *body {
	b := newBody(h)
	if syntax.Language(h.Path) == "python" {
		b.foldDocstring()
	}
	return b
}

// joinParts puts the whole function in place of its parts where only its docstring made it long.
// One such part may hold no code at all, and the next begin in the middle of the docstring.
func joinParts(n *navigate.Navigator, hits []retrieval.Hit) (joined []retrieval.Hit) {
	var wholes []retrieval.Place
	for _, h := range hits {
		if slices.ContainsFunc(wholes, func(p retrieval.Place) bool { return p.Path == h.Path && p.Start <= h.End && h.End <= p.End }) {
			continue
		}
		if syntax.Language(h.Path) == "python" && h.End-h.Start >= minPartLines {
			if whole, ok := n.Function(h); ok {
				b := newBody(&whole)
				if b.foldDocstring() && len(b.lines) <= syntax.MaxChunkLines {
					h, wholes = whole, append(wholes, whole.Place)
				}
			}
		}
		joined = append(joined, h)
	}
	return joined
}

const (
	// A shorter hit is not worth looking up: parts have about 40 lines or more.
	minPartLines = 30
	// A docstring keeps its first paragraph, up to this many lines, if that hides at least as many.
	docstringLines = 6
)

func (b *body) foldDocstring() (folded bool) {
	code := func(i int) string { _, text, _ := strings.Cut(b.lines[i], " "); return strings.TrimSpace(text) }
	first := 1
	for first < len(b.lines) && !strings.HasSuffix(code(first-1), ":") {
		first++
	}
	if first >= len(b.lines) {
		return false
	}
	opening := strings.TrimLeft(code(first), "ruRU")
	quotes := opening[:min(len(opening), 3)]
	if quotes != `"""` && quotes != "'''" || strings.Count(opening, quotes) > 1 {
		return false
	}
	last := first + 1
	for last < len(b.lines)-1 && !strings.Contains(code(last), quotes) {
		last++
	}
	from := first + 1
	for from < min(last, first+docstringLines) && b.numbers[from] == b.numbers[from-1]+1 {
		from++
	}
	if last-from < docstringLines {
		return false
	}
	b.fold(from, last)
	return true
}
