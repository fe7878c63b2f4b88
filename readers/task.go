package readers

import (
	"fmt"
	"slices"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval"
)

const (
	// A task view has this share of its file's tokens, within bounds. A header and a footer are part of it.
	taskShare                    = 0.28
	minTaskTokens, maxTaskTokens = 800, 10_000
	framingTokens                = 35
	// What the best definition calls may take this share of the budget ahead of the other hits.
	calleeShare = 0.2
	// A long function is ranked in parts. One of the first few hits brings the rest, if that fits.
	leadingHits = 3
)

// TaskOf gives the definitions that suit a task best, and what the very best calls in the file.
func TaskOf(f *File, task string, options Options) (string, error) {
	hits, err := Rank([]*File{f}, task)
	if err != nil {
		return "", err
	}
	if len(hits) == 0 {
		return MapOf(f, nil) + "(nothing matches the task, so this is the map)\n", nil
	}
	t := taskView{selection: newSelection(f, options, true)}
	t.left = t.budget(min(max(int(taskShare*float64(f.Tokens())), minTaskTokens), maxTaskTokens)) - framingTokens
	best := linesOf(hits[0].Place)
	// The best one is shown whole even if it alone is over the mode's own budget.
	if !t.take(best, options.MaxTokens == 0) {
		t.takeStart(best)
	}
	t.take(t.whole(best), false)
	callees := t.callees()
	t.takeHeads(callees)
	others := t.left - int(calleeShare*float64(t.left))
	t.left -= others
	t.takeAll(byRank(callees, hits))
	t.left += others
	for i, hit := range hits {
		if i < leadingHits {
			t.take(t.whole(linesOf(hit.Place)), false)
		}
		for _, place := range append([]retrieval.Place{hit.Place}, hit.Copies...) {
			t.take(linesOf(place), false)
		}
	}
	t.takeAll(callees)
	t.take(t.withComments(best), false)
	_, shown := t.render()
	return t.view(fmt.Sprintf(" [task-filtered: %d→%d]", f.Lines(), shown)), nil
}

func linesOf(p retrieval.Place) syntax.Lines { return syntax.Lines{First: p.Start, Last: p.End} }

// byRank puts places in the order of the hits that start with them, and those without one last.
func byRank(places []syntax.Lines, hits []retrieval.Hit) []syntax.Lines {
	ranks := make(map[int]int, len(hits))
	for i, hit := range hits {
		ranks[hit.Start] = i - len(hits)
	}
	return slices.SortedStableFunc(slices.Values(places), func(a, b syntax.Lines) int { return ranks[a.First] - ranks[b.First] })
}

// taskView is a selection with the tokens that it has left.
type taskView struct {
	*selection
	left int
}

func (t *taskView) cost(lines syntax.Lines) (cost int) {
	for n := lines.First; n <= lines.Last; n++ {
		if !t.kept[n] {
			cost += t.costs[n]
		}
	}
	return cost
}

// take keeps some lines if they fit or must be had, with the first line of each definition around them.
func (t *taskView) take(lines syntax.Lines, must bool) bool {
	wanted := []syntax.Lines{lines}
	parsed := t.Syntax()
	for i := parsed.SymbolAt(lines.First); i >= 0; i = parsed.Symbols[i].Parent {
		if first := parsed.Symbols[i].Lines.First; first < lines.First {
			wanted = append(wanted, syntax.Lines{First: first, Last: first})
		}
	}
	cost := 0
	for _, w := range wanted {
		if cost += t.cost(w); !t.kept[w.First] {
			cost += gapTokens
		}
	}
	if cost > max(t.left, 0) && !must {
		return false
	}
	for _, w := range wanted {
		t.keep(w.First, w.Last)
	}
	t.left -= cost
	return true
}

func (t *taskView) takeAll(places []syntax.Lines) {
	for _, place := range places {
		t.take(place, false)
	}
}

// takeStart keeps as much as fits of the start of a place.
func (t *taskView) takeStart(place syntax.Lines) {
	for last := place.First; last <= place.Last && t.take(syntax.Lines{First: place.First, Last: last}, false); {
		last++
	}
}

func (t *taskView) takeHeads(places []syntax.Lines) {
	for _, place := range places {
		t.take(syntax.Lines{First: place.First, Last: place.First}, false)
	}
}

// whole extends a part of a function to all of it.
func (t *taskView) whole(place syntax.Lines) syntax.Lines {
	parsed := t.Syntax()
	if i := parsed.SymbolAt(place.First); i >= 0 && parsed.Symbols[i].Kind.Callable() {
		return parsed.Symbols[i].Lines
	}
	return place
}

// withComments extends a place over the comments above it.
func (t *taskView) withComments(place syntax.Lines) syntax.Lines {
	for _, chunk := range t.Syntax().Chunks {
		if chunk.Lines.First <= place.First && place.First <= chunk.Lines.Last {
			place.First = chunk.Lines.First
		}
	}
	return place
}

// callees returns the file's functions that the kept lines call.
func (t *taskView) callees() (places []syntax.Lines) {
	g := graph.OfFile(t.Path, t.Syntax())
	for _, e := range g.From(g.File(t.Path).Def(-1), graph.ByName) {
		if e.Call && e.Line <= t.Lines() && t.kept[e.Line] && e.To.Symbol != nil && e.To.Kind.Callable() && !slices.Contains(places, e.To.Lines) {
			places = append(places, e.To.Lines)
		}
	}
	return places
}
