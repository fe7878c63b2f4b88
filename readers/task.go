package readers

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Rank orders the places of some files by how well they suit a task, with the search ranker and no index.
func Rank(files []*File, task string) ([]retrieval.Hit, error) {
	var source retrieval.Memory
	for _, f := range files {
		source.Add(f.Path, []byte(f.Text), f.Syntax())
	}
	noText := func([]byte, int, int) string { return "" }
	result, err := retrieval.Search(&source, retrieval.Request{Text: task, Limit: retrieval.MaxLimit}, noText)
	if err != nil {
		return nil, err
	}
	return result.Hits, nil
}

const (
	// A task view has this share of its file's tokens, within bounds. A header and a footer are part of it.
	taskShare                    = 0.27
	minTaskTokens, maxTaskTokens = 800, 10_000
	framingTokens                = 35

	// After the best definition, each is ranked by its score, less costPenalty for
	// each doubling of its cost, and plus calleeBonus if the best one calls it.
	costPenalty, calleeBonus = 1.5, 2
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
	callees := t.callees()
	t.takeHeads(callees)
	t.takeAll(t.byValue(hits[1:], callees))
	t.take(t.withComments(best), false)
	_, shown := t.render()
	return t.view(fmt.Sprintf(" [task-filtered: %d→%d]", f.Lines(), shown)), nil
}

func linesOf(p retrieval.Place) syntax.Lines { return syntax.Lines{First: p.Start, Last: p.End} }

// byValue orders places by what they promise for their cost.
func (t *taskView) byValue(hits []retrieval.Hit, callees []syntax.Lines) (places []syntax.Lines) {
	values := map[syntax.Lines]float64{}
	for _, hit := range hits {
		for _, place := range append([]retrieval.Place{hit.Place}, hit.Copies...) {
			lines := linesOf(place)
			value := float64(hit.Score) - costPenalty*math.Log2(float64(t.cost(lines)+40))
			if slices.Contains(callees, lines) {
				value += calleeBonus
			}
			values[lines], places = value, append(places, lines)
		}
	}
	slices.SortStableFunc(places, func(a, b syntax.Lines) int { return cmp.Compare(values[b], values[a]) })
	return append(places, callees...)
}

func (t *taskView) cost(lines syntax.Lines) (cost int) {
	for n := lines.First; n <= lines.Last; n++ {
		if !t.kept[n] {
			cost += t.costs[n]
		}
	}
	return cost
}

type taskView struct {
	*selection
	left int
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
	if cost > t.left && !must {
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
