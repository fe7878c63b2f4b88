package compose

import (
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

const neighborsShown = 3

// addNeighbors says what calls and tests the best hit, and which other files it leans on.
func (a *answer) addNeighbors(n *navigate.Navigator) {
	if a.Weak {
		return
	}
	best := &a.Hits[0]
	near := n.Neighbors(best)
	if near == nil {
		return
	}
	// The section follows other bodies too, so it names its subject.
	subject := readers.Cut(best.Symbol, previewRunes)
	title := subject + " is used by: "
	if near.Called {
		title = subject + " is called by: "
	}
	a.addList(0, title, "\n  ", len(near.Users), near.Partial, func(i int) string {
		c := near.Users[i]
		return caller(c) + "  `" + readers.Cut(n.Line(c.File, c.Line), 80) + "`" + doubt(c.Certainty)
	})
	a.addList(1, "tests: ", ", ", len(near.Tests), near.Partial, func(i int) string { return caller(near.Tests[i]) + doubt(near.Tests[i].Certainty) })

	uses := slices.DeleteFunc(near.Uses, func(d navigate.Definition) bool {
		return slices.ContainsFunc(a.Hits, func(h retrieval.Hit) bool { return h.Path == d.Path && h.Symbol == d.Name })
	})
	// What lies beside the hit is more likely part of its job than a general helper.
	far := func(d navigate.Definition) bool { return path.Dir(d.Path) != path.Dir(best.Path) }
	if beside := slices.DeleteFunc(slices.Clone(uses), far); len(beside) > 0 {
		uses = append(beside, slices.DeleteFunc(uses, func(d navigate.Definition) bool { return !far(d) })...)
	}
	a.addList(2, "related: ", ", ", len(uses), false, func(i int) string {
		return located(uses[i])
	})
}

// addList adds as many of a list's first items as fit in about a third of what is left, at three bytes a token.
func (a *answer) addList(order int, title, separator string, count int, partial bool, item func(int) string) {
	var items []string
	for i := range min(count, neighborsShown) {
		items = append(items, item(i))
	}
	for ; len(items) > 0; items = items[:len(items)-1] {
		rest := more(count-len(items), ", ")
		if partial {
			rest = ", … (ctx_callgraph lists all)"
		}
		text := title + strings.Join(items, separator) + rest + "\n"
		if (len(items) == 1 || len(text) < a.tokensLeft) && a.add(graphSection, order, text) {
			return
		}
	}
}
