package navigate

import (
	"cmp"
	"path"
	"slices"

	"github.com/leanctx/lean-ctx/index/graph"
)

// Callees lists what a definition calls, and with more depth what those call in turn.
func (n *Navigator) Callees(q Query, depth int) (*Calls, error) {
	defs, filter, err := n.start(q)
	if err != nil {
		return nil, err
	}
	result := &Calls{Of: n.definitions(defs)}
	frontier, seen := steps(defs)
	for level := 1; level <= depth; level++ {
		var calls []Call
		var next []step
		for _, s := range frontier {
			for _, group := range n.callsFrom(s.Def, leastAt(level)) {
				e := group[0]
				e.Certainty = max(e.Certainty, s.Certainty)
				if call := n.call(e, level); isWithin(call.Callee.Path, filter) {
					call.Others = len(group) - 1
					calls = append(calls, call)
				}
				if !seen[e.To] && e.Certainty < graph.ByName && (len(group) == 1 || group[0].Certainty == graph.Sure) && !e.To.Kind.IsType() {
					seen[e.To], next = true, append(next, step{e.To, e.Certainty})
				}
			}
		}
		slices.SortStableFunc(calls, func(a, b Call) int { return cmp.Compare(a.Certainty, b.Certainty) })
		result.Calls, frontier = append(result.Calls, calls...), next
	}
	return result, nil
}

// A call that may mean more definitions than this is listed once, with their number.
const maxAlternatives = 3

// callsFrom returns a definition's calls: a group for each target, with its overloads and
// its bodies for other platforms, or one group for many possible targets.
func (n *Navigator) callsFrom(d graph.Def, least graph.Certainty) (groups [][]graph.Edge) {
	type mention struct {
		line int
		name string
		graph.Certainty
	}
	var order []mention
	targets := map[mention][]graph.Edge{}
	for _, e := range n.graph.From(d, least) {
		m := mention{e.Line, e.Name, e.Certainty}
		if !e.Call || e.To.Kind.IsType() && e.To.File.Language == "go" { // a conversion
			continue
		}
		if targets[m] == nil {
			order = append(order, m)
		}
		targets[m] = append(targets[m], e)
	}
	for _, m := range order {
		edges := targets[m]
		slices.SortStableFunc(edges, func(a, b graph.Edge) int { return likeliness(b) - likeliness(a) })
		if m.Certainty != graph.Sure && len(edges) > maxAlternatives {
			groups = append(groups, edges)
			continue
		}
		for i, e := range edges {
			alike := func(o graph.Edge) bool { return o.To.QualifiedName() == e.To.QualifiedName() }
			// A constructor's class would only repeat the call.
			if slices.ContainsFunc(edges[:i], func(o graph.Edge) bool { return alike(o) || o.To.IsConstructor() && e.To.Kind.IsType() }) {
				continue
			}
			group := []graph.Edge{e}
			for _, o := range edges[i+1:] {
				if alike(o) && o.To.Kind.Callable() && !o.To.Bodyless {
					group = append(group, o)
				}
			}
			groups = append(groups, group)
		}
	}
	return groups
}

// likeliness prefers a body to a declaration, then code to tests, then the caller's own folder.
func likeliness(e graph.Edge) int {
	return score(e.To.Kind.Callable() && !e.To.Bodyless, !inTest(e.To), path.Dir(e.To.File.Path) == path.Dir(e.From.File.Path))
}
