package navigate

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// MaxDepth is the most levels of callers or callees that can be asked for.
const MaxDepth = 5

// CheckDepth returns the depth to use: a default for zero.
func CheckDepth(depth, byDefault, most int) (int, error) {
	if depth < 0 || depth > most {
		return 0, fmt.Errorf("the depth is %d: use 1 to %d", depth, most)
	}
	return cmp.Or(depth, byDefault), nil
}

// Call is one line that calls or uses a definition.
type Call struct {
	File   string
	Line   int
	Caller string // empty at a file's top level
	Callee Definition
	graph.Certainty
	Depth int
	Test  bool
	// Others counts the further definitions that the call may mean.
	Others int
}

// Calls are the calls to or from some definitions, level by level with the sure ones first.
type Calls struct {
	Of    []Definition
	Calls []Call
	// Uses are the places that take a function as a value, and may call it later.
	Uses []Call
}

func (n *Navigator) call(e graph.Edge, depth int) Call {
	return Call{File: e.From.File.Path, Line: e.Line, Caller: n.name(e.From), Callee: n.definition(e.To), Certainty: e.Certainty, Depth: depth, Test: inTest(e.From)}
}

// start finds the definitions to start from. A path that holds none of them filters the answer instead.
func (n *Navigator) start(q Query) (defs []graph.Def, filter string, err error) {
	if defs = n.find(q); len(defs) > 0 {
		return defs, "", nil
	}
	defs, err = n.require(Query{Name: q.Name})
	return defs, q.Within, err
}

// Callers lists the calls of a function, or the uses of anything else, and with more depth their callers in turn.
func (n *Navigator) Callers(q Query, depth int) (*Calls, error) {
	defs, filter, err := n.start(q)
	if err != nil {
		return nil, err
	}
	result := &Calls{Of: n.definitions(defs)}
	n.climb(defs, depth, func(e graph.Edge, level int) {
		switch {
		case !isWithin(e.From.File.Path, filter):
		case e.Call || !e.To.Kind.Callable():
			result.Calls = append(result.Calls, n.call(e, level))
		case level == 1 && e.Certainty == graph.Sure:
			result.Uses = append(result.Uses, n.call(e, level))
		}
	})
	return result, nil
}

// step is a definition that a walk has reached, and the least certain edge on the way.
type step struct {
	graph.Def
	graph.Certainty
}

func steps(defs []graph.Def) ([]step, map[graph.Def]bool) {
	all, seen := make([]step, len(defs)), map[graph.Def]bool{}
	for i, d := range defs {
		all[i], seen[d] = step{Def: d}, true
	}
	return all, seen
}

// climb visits each line that leads to defs, once, level by level. A match by name alone is not followed further.
func (n *Navigator) climb(defs []graph.Def, depth int, visit func(e graph.Edge, level int)) {
	type line struct {
		file   *graph.File
		number int
	}
	visited := map[line]bool{}
	frontier, seen := steps(defs)
	for level := 1; level <= depth; level++ {
		var edges []graph.Edge
		var next []step
		for _, s := range frontier {
			for _, e := range n.graph.To(s.Def, leastAt(level)) {
				far := farFetched(n.graph, e)
				if e.Certainty = max(e.Certainty, s.Certainty); level == 1 || !far {
					edges = append(edges, e)
				}
				if e.Certainty < graph.ByName && !far && (e.Call || !e.To.Kind.Callable()) {
					next = append(next, step{runner(e.From), e.Certainty})
				}
			}
		}
		sortEdges(edges)
		for _, e := range edges {
			if at := (line{e.From.File, e.Line}); !visited[at] {
				visited[at] = true
				visit(e, level)
			}
		}
		slices.SortStableFunc(next, func(a, b step) int { return cmp.Compare(a.Certainty, b.Certainty) })
		frontier = nil
		for _, s := range next {
			if !seen[s.Def] {
				seen[s.Def], frontier = true, append(frontier, s)
			}
		}
	}
}

// A Go method's name is popular if more files than this define it.
const popularName = 12

// farFetched reports whether an edge goes through an interface such as fmt.Stringer, which a
// type satisfies without saying so, from an unrelated package. Following those reaches everything.
func farFetched(g *graph.Graph, e graph.Edge) bool {
	if e.Certainty != graph.Dispatch || e.To.File.Language != "go" || g.Spread(e.To.Name) <= popularName {
		return false
	}
	from, to := path.Dir(e.From.File.Path), path.Dir(e.To.File.Path)
	return !isWithin(from, to) && !isWithin(to, from)
}

func leastAt(level int) graph.Certainty {
	if level == 1 {
		return graph.ByName
	}
	return graph.Dispatch
}

// runner returns the definition that others call to run d: a nested function belongs to the one around it.
func runner(d graph.Def) graph.Def {
	for d.Symbol != nil && d.Local() && d.Outer().Kind != syntax.Test {
		d = d.Outer()
	}
	return d
}

// sortEdges puts sure edges first, and within each certainty the project's code before its tests.
func sortEdges(edges []graph.Edge) {
	rank := func(e graph.Edge) int {
		n := 4 * int(e.Certainty)
		if !e.Call && e.To.Kind.Callable() {
			n += 2
		}
		if inTest(e.From) {
			n++
		}
		return n
	}
	slices.SortStableFunc(edges, func(a, b graph.Edge) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.From.File.Path, b.From.File.Path), a.Line-b.Line)
	})
}
