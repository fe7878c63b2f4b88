package navigate

import (
	"slices"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Related are the files one step from a file, the most closely tied first.
type Related struct{ Uses, UsedBy, Tests []graph.Link }

// Related lists what a file uses, what uses it, and its tests.
func (n *Navigator) Related(path string) (*Related, error) {
	if !n.snapshot.Has(path) {
		return nil, notIndexed(path)
	}
	r := &Related{Uses: n.graph.Uses(path)}
	for _, link := range n.graph.UsedBy(path) {
		if n.graph.File(link.Path).IsTest() {
			r.Tests = append(r.Tests, link)
		} else {
			r.UsedBy = append(r.UsedBy, link)
		}
	}
	for test := range n.snapshot.Paths() {
		if isTestOf(test, path) && !slices.ContainsFunc(r.Tests, func(l graph.Link) bool { return l.Path == test }) {
			r.Tests = append(r.Tests, graph.Link{Path: test})
		}
	}
	return r, nil
}

// Neighbors are the places one step from a definition.
type Neighbors struct {
	// Users and Tests have one entry for each definition that calls it, or uses it if Called is false.
	Users, Tests []Call
	Called       bool
	// Partial is set if the name is so common that only nearby files were looked at.
	Partial bool
	// Uses are the definitions in other files that it surely uses.
	Uses []Definition
}

// throughHelpers replaces the first few edges from tests' helpers with those from the tests that use them.
func (n *Navigator) throughHelpers(edges []graph.Edge) (replaced []graph.Edge) {
	helpers := 0
	for _, e := range edges {
		var tests []graph.Edge
		from := runner(e.From)
		isHelper := inTest(from) && !isTestCase(from)
		if isHelper && helpers < maxAlternatives {
			helpers++
			tests, _ = n.graph.ToNearby(from, graph.Sure)
			tests = slices.DeleteFunc(tests, func(t graph.Edge) bool { return !isTestCase(runner(t.From)) })
		}
		// A helper that may not call the definition, and that no test is seen to use, is no lead.
		if len(tests) == 0 && (e.Certainty == graph.Sure || !isHelper) {
			tests = []graph.Edge{e}
		}
		for _, test := range tests {
			test.Certainty = e.Certainty
			replaced = append(replaced, test)
		}
	}
	return replaced
}

// Neighbors describes the definition that a hit is part of, in bounded time. It returns nil if the hit is none.
func (n *Navigator) Neighbors(h *retrieval.Hit) *Neighbors {
	d, ok := n.definitionOf(h)
	if !ok {
		return nil
	}
	edges, complete := n.graph.ToNearby(d, graph.ByName)
	// Where anything better is known, matches by name are only noise.
	if len(edges) > 0 && (edges[0].Certainty < graph.ByName || n.graph.Spread(d.Name) > 1) {
		edges = slices.DeleteFunc(edges, func(e graph.Edge) bool { return e.Certainty == graph.ByName })
	}
	sortEdges(edges)
	near := &Neighbors{Partial: !complete}
	seen := map[graph.Def]bool{d: true}
	for _, e := range n.throughHelpers(edges) {
		if seen[e.From] || e.From.Symbol != nil && e.From.Owner == d.Name && d.Kind.IsType() {
			continue
		}
		seen[e.From] = true
		if call := n.call(e, 1); call.Test {
			near.Tests = append(near.Tests, call)
		} else {
			near.Called = near.Called || e.Call && d.Kind.Callable()
			near.Users = append(near.Users, call)
		}
	}
	for _, e := range n.graph.From(d, graph.Sure) {
		if e.To.File != d.File && !slices.ContainsFunc(near.Uses, func(u Definition) bool { return u.Name == e.To.QualifiedName() }) {
			near.Uses = append(near.Uses, n.definition(e.To))
		}
	}
	return near
}
