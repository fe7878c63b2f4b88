package readers

import (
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

// taskBudget grows more slowly than the file, since a task's answer does not grow with it:
// 750 of 2,000 tokens, 2,000 of 8,000, and 6,200 of 40,000.
func taskBudget(tokens int) int { return int(750 * math.Pow(float64(tokens)/2000, 0.7)) }

// The callees of this many of the best definitions come before the other hits.
const leading = 2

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
	t.left = t.budget(taskBudget(f.Tokens()))
	var places []syntax.Lines
	for _, hit := range hits {
		for _, place := range append([]retrieval.Place{hit.Place}, hit.Copies...) {
			places = append(places, syntax.Lines{First: place.Start, Last: place.End})
		}
	}
	// The best one is shown even if it alone is over the mode's own budget.
	if !t.take(places[0], options.MaxTokens == 0) {
		t.takeStart(places[0])
	}
	t.takeAll(places[1:min(len(places), leading)])
	callees := t.callees()
	t.takeHeads(callees)
	t.takeAll(places[min(len(places), leading):min(len(places), 5)])
	t.take(t.withComments(places[0]), false)
	t.takeAll(callees)
	t.takeAll(places[:min(len(places), 12)])
	_, shown := t.render()
	return t.view(fmt.Sprintf(" [task-filtered: %d→%d]", f.Lines(), shown)), nil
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
		if !t.kept[w.First] {
			cost += gapTokens
		}
		for n := w.First; n <= w.Last; n++ {
			if !t.kept[n] {
				cost += t.costs[n]
			}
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
