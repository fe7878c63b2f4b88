package readers

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval"
)

const (
	// A task view has at most this share of its file's tokens, within bounds. A header and a footer are part of it.
	taskShare                    = 0.35
	minTaskTokens, maxTaskTokens = 1400, 10_000
	framingTokens                = 35
	// A place is shown only if it has this chance of being the wanted one for each token. So a clear task costs little.
	minChance = 0.03 / 1000
	// Within one file the order is surer than the scores say.
	temperature = 0.7
	// A function lends this share of its chance to what it calls.
	calleeShare = 0.2
	// A part of a long function is worth this share of the whole.
	partShare = 0.5
)

// TaskOf gives the definitions that suit a task best, and what they call in the file.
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
	chances := t.chances(hits)
	calls := t.calls(chances)
	for _, c := range calls {
		if c.from == t.whole(best) {
			t.take(syntax.Lines{First: c.to.First, Last: c.to.First}, false)
		}
	}
	for _, place := range t.byWorth(withCallees(chances, calls)) {
		// Most of a likely definition beats all of some unlikely ones.
		if !t.take(place, false) && 3*t.left >= 2*t.cost(place) {
			t.takeStart(place)
		}
	}
	t.take(t.withComments(best), false)
	_, shown := t.render()
	return t.view(fmt.Sprintf(" [task-filtered: %d→%d]", f.Lines(), shown)), nil
}

func linesOf(p retrieval.Place) syntax.Lines { return syntax.Lines{First: p.Start, Last: p.End} }

// chances says how likely each definition, and each part of a long one, is to be wanted.
func (t *taskView) chances(hits []retrieval.Hit) map[syntax.Lines]float64 {
	own := map[syntax.Lines]float64{}
	for i, chance := range retrieval.Chances(hits, temperature) {
		for _, place := range append([]retrieval.Place{hits[i].Place}, hits[i].Copies...) {
			part := linesOf(place)
			if own[t.whole(part)] += chance; t.whole(part) != part {
				own[part] += partShare * chance
			}
		}
	}
	return own
}

// withCallees adds the chances that functions lend to what they call.
func withCallees(own map[syntax.Lines]float64, calls []call) map[syntax.Lines]float64 {
	// One of many callees, or a helper that many call, is less likely to matter.
	callees, callers := map[syntax.Lines]float64{}, map[syntax.Lines]float64{}
	for _, c := range calls {
		callees[c.from]++
		callers[c.to]++
	}
	chances := maps.Clone(own)
	for _, c := range calls {
		chances[c.to] += calleeShare * own[c.from] / math.Sqrt(callees[c.from]*callers[c.to])
	}
	return chances
}

// byWorth orders the places that are worth showing by their chance for each token.
func (t *taskView) byWorth(chances map[syntax.Lines]float64) []syntax.Lines {
	worth := map[syntax.Lines]float64{}
	for place, chance := range chances {
		// A caller that names a share to keep gets it filled.
		if w := chance / float64(t.cost(place)+gapTokens); w >= minChance || t.options.Aggressiveness > 0 {
			worth[place] = w
		}
	}
	return slices.SortedFunc(maps.Keys(worth), func(a, b syntax.Lines) int {
		return cmp.Or(cmp.Compare(worth[b], worth[a]), a.First-b.First, a.Last-b.Last)
	})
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

// takeStart keeps as much as fits of the start of a place.
func (t *taskView) takeStart(place syntax.Lines) {
	for last := place.First; last <= place.Last && t.take(syntax.Lines{First: place.First, Last: last}, false); {
		last++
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

// call joins a definition to a function of the file that it calls.
type call struct{ from, to syntax.Lines }

// calls lists the file's calls. Those of a nested function with no rank of its own count for the one around it.
func (t *taskView) calls(ranked map[syntax.Lines]float64) (calls []call) {
	g, seen := graph.OfFile(t.Path, t.Syntax()), map[call]bool{}
	for _, e := range g.From(g.File(t.Path).Def(-1), graph.ByName) {
		if !e.Call || e.From.Symbol == nil || e.To.Symbol == nil || !e.To.Kind.Callable() || e.From == e.To {
			continue
		}
		for e.From.Local() && ranked[e.From.Lines] == 0 {
			e.From = e.From.Outer()
		}
		if c := (call{e.From.Lines, e.To.Lines}); !seen[c] {
			seen[c], calls = true, append(calls, c)
		}
	}
	return calls
}
