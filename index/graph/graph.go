// Package graph joins the files' parses into a symbol graph: which definition
// each import, call and type use means.
//
// Nothing here is stored. Edges are resolved when a query asks for them and
// remembered for one snapshot, so indexing pays nothing and an edit can never
// leave a stale edge in another file.
package graph

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// source is what the graph needs of a snapshot.
type source interface {
	Root() string
	Paths() iter.Seq[string]
	Has(path string) bool
	Syntax(path string) *syntax.File
	Text(path string) ([]byte, error)
	Defining(name string) []string
	Using(name string) []string
}

// Graph is the symbol graph of one snapshot. It is safe for concurrent use, and valid until the snapshot's release.
type Graph struct {
	mu sync.Mutex
	tree
	evaluation
	files    map[string]*File
	defining map[string][]string
	globals  map[global][]Def
	usages   map[usageKey][]mentions

	values     table[site, value]
	names      table[qualified, value]
	members    table[qualified, value]
	parts      table[Def, []Def]
	lineages   table[Def, []value]
	subtypes   table[[2]Def, bool]
	signatures table[Def, signature]
}

// Of returns a snapshot's graph.
func Of(s *index.Snapshot) *Graph {
	type key struct{}
	return index.Derived(s, key{}, func() *Graph { return newGraph(s) })
}

func newGraph(s source) *Graph {
	return &Graph{
		source:   s,
		files:    map[string]*File{},
		defining: map[string][]string{},
		globals:  map[global][]Def{},
		usages:   map[usageKey][]mentions{},
	}
}

// enter starts a query, and returns the function that ends it.
func (g *Graph) enter() func() {
	g.mu.Lock()
	g.evaluation = evaluation{round: g.round + 1} // the last query may have panicked
	return g.mu.Unlock
}

// Def is a definition in a file. With no Symbol, it is the file's top level.
type Def struct {
	*syntax.Symbol
	File  *File
	index int
}

// Index is the definition's place in its file's Symbols, or -1 for the top level.
func (d Def) Index() int { return d.index }

// Compare orders definitions by path and position.
func (d Def) Compare(other Def) int {
	return cmp.Or(cmp.Compare(d.File.Path, other.File.Path), d.index-other.index)
}

// Outer returns the definition around d.
func (d Def) Outer() Def { return d.File.Def(d.Parent) }

// File returns an indexed file, or nil.
func (g *Graph) File(path string) *File {
	defer g.enter()()
	return g.file(path)
}

func (g *Graph) file(path string) *File {
	f, ok := g.files[path]
	if !ok {
		if parsed := g.Syntax(path); parsed != nil {
			f = newFile(path, parsed)
		}
		g.files[path] = f
	}
	return f
}

// Named returns the definitions that have a bare name, in order.
func (g *Graph) Named(name string) []Def {
	defer g.enter()()
	return slices.Clone(g.named(name, ""))
}

// Spread counts the files that define a name, without parsing them.
func (g *Graph) Spread(name string) int {
	defer g.enter()()
	return len(g.definers(name))
}

// global is a name in the languages of one family, or in all if that is "".
type global struct{ name, family string }

func (g *Graph) named(name, family string) []Def {
	defs, ok := g.globals[global{name, family}]
	if !ok {
		for _, path := range g.definers(name) {
			if f := g.file(path); f != nil && (family == "" || f.family == family) {
				defs = append(defs, f.named(name)...)
			}
		}
		g.globals[global{name, family}] = defs
	}
	return defs
}

func (g *Graph) definers(name string) []string {
	paths, ok := g.defining[name]
	if !ok {
		paths = g.Defining(name)
		g.defining[name] = paths
	}
	return paths
}

func keep(defs []Def, wanted func(Def) bool) (kept []Def) {
	for _, d := range defs {
		if wanted(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

// prefer narrows defs to the wanted ones, if there are any.
func prefer(defs []Def, wanted func(Def) bool) []Def {
	if len(defs) > 1 {
		if kept := keep(defs, wanted); kept != nil {
			return kept
		}
	}
	return defs
}
