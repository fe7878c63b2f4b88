package navigate

import (
	"slices"

	"github.com/leanctx/lean-ctx/index/graph"
)

// MaxHops is the longest chain of calls that Trace finds.
const MaxHops = 10

// Trace returns the shortest chain of calls from one definition to another, or none. A sure chain beats a shorter possible one.
func (n *Navigator) Trace(from, to Query) ([]Call, error) {
	starts, _, err := n.start(from)
	if err != nil {
		return nil, err
	}
	goals, _, err := n.start(to)
	if err != nil {
		return nil, err
	}
	for _, least := range []graph.Certainty{graph.Sure, graph.Dispatch, graph.ByName} {
		if edges := n.shortest(starts, goals, least); edges != nil {
			calls := make([]Call, len(edges))
			for i, e := range edges {
				calls[i] = n.call(e, i+1)
			}
			return calls, nil
		}
	}
	return nil, nil
}

// shortest searches from both ends, always from the narrower one, so that a popular function does not flood it.
func (n *Navigator) shortest(starts, goals []graph.Def, least graph.Certainty) []graph.Edge {
	// The edge by which each definition was reached. Those of the ends are zero.
	ahead, behind := map[graph.Def]graph.Edge{}, map[graph.Def]graph.Edge{}
	for _, d := range starts {
		ahead[d] = graph.Edge{}
	}
	for _, d := range goals {
		behind[d] = graph.Edge{}
	}
	for hops := 0; hops < MaxHops && len(starts) > 0 && len(goals) > 0; hops++ {
		forward := len(starts) <= len(goals)
		frontier, reached := &goals, behind
		if forward {
			frontier, reached = &starts, ahead
		}
		var next []graph.Def
		for _, d := range *frontier {
			for _, e := range n.hops(d, forward, least) {
				if _, ok := ahead[e.From]; ok {
					if _, ok := behind[e.To]; ok {
						return chain(ahead, e, behind)
					}
				}
				end := e.From
				if forward {
					end = e.To
				}
				if _, ok := reached[end]; !ok && (!forward || !end.Kind.IsType()) { // making a value runs none of its methods
					reached[end], next = e, append(next, end)
				}
			}
		}
		*frontier = next
	}
	return nil
}

// hops lists the calls that leave a function, or that enter it.
func (n *Navigator) hops(d graph.Def, forward bool, least graph.Certainty) (edges []graph.Edge) {
	if d.Symbol == nil {
		return nil
	}
	if forward {
		edges = n.graph.From(d, least)
	} else {
		edges = n.graph.To(d, least)
	}
	for i := range edges {
		if edges[i].From = runner(edges[i].From); forward {
			edges[i].From = d
		}
	}
	return slices.DeleteFunc(edges, func(e graph.Edge) bool { return !e.Call })
}

func chain(ahead map[graph.Def]graph.Edge, middle graph.Edge, behind map[graph.Def]graph.Edge) (edges []graph.Edge) {
	for e := middle; e.Line > 0; e = ahead[e.From] {
		edges = append(edges, e)
	}
	slices.Reverse(edges)
	for e := behind[middle.To]; e.Line > 0; e = behind[e.To] {
		edges = append(edges, e)
	}
	return edges
}

// Risk grades a change to a definition by how many others lead to it.
type Risk struct {
	Of    []Definition
	Grade string
	// Callers counts the definitions outside tests that reach it, and Direct those that do so in one step.
	Callers, Direct, Files, Tests int
	// Unsure counts the calls that match by name alone, which the grade leaves out.
	Unsure int
}

// Risk counts the callers within a depth.
func (n *Navigator) Risk(q Query, depth int) (*Risk, error) {
	defs, _, err := n.start(q)
	if err != nil {
		return nil, err
	}
	r := &Risk{Of: n.definitions(defs)}
	_, seen := steps(defs)
	files := map[*graph.File]bool{}
	n.climb(defs, depth, func(e graph.Edge, level int) {
		switch from := runner(e.From); {
		case e.Certainty == graph.ByName:
			r.Unsure++
			return
		case seen[from]:
		case inTest(from):
			r.Tests++
		default:
			r.Callers++
			if files[from.File] = true; level == 1 {
				r.Direct++
			}
		}
		seen[runner(e.From)] = true
	})
	r.Files = len(files)
	switch {
	case r.Callers <= 1:
		r.Grade = "LOW"
	case r.Callers <= 4:
		r.Grade = "MEDIUM"
	case r.Callers <= 10:
		r.Grade = "HIGH"
	default:
		r.Grade = "CRITICAL"
	}
	return r, nil
}
