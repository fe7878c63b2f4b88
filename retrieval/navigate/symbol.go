package navigate

import (
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval"
)

// MaxBodies is the most definitions that come with their text.
const MaxBodies = 5

// Symbol is a definition, with its details if it is one of few.
type Symbol struct {
	Definition
	Text string `json:"content,omitempty"`
	// Decorators are the lines just above Text that annotate it.
	Decorators []string `json:"decorators,omitempty"`
	// Members are a type's methods and nested types.
	Members []Definition `json:"-"`
	// Supertypes are all that a type inherits from, the nearest first.
	Supertypes []Definition `json:"supertypes,omitempty"`
	Subtypes   []Definition `json:"subtypes,omitempty"`
}

// Symbols returns the definitions of a name, or if there are none, those whose names contain it.
func (n *Navigator) Symbols(q Query) ([]Symbol, error) {
	defs := n.find(q)
	if len(defs) == 0 {
		defs = n.containing(q)
	}
	if len(defs) == 0 {
		return nil, n.notFound(q)
	}
	symbols := make([]Symbol, len(defs))
	for i, d := range defs {
		s := &symbols[i]
		if s.Definition = n.definition(d); len(defs) > MaxBodies {
			continue
		}
		if s.Text, s.Decorators = n.quote(s.Place), n.decorators(s.Place); d.Kind.IsType() {
			s.Members = n.definitions(members(d))
			s.Supertypes, s.Subtypes = n.definitions(n.ancestors(d)), n.definitions(bestFirst(n.graph.Subtypes(d)))
		}
	}
	return symbols, nil
}

// decorators returns the one-line decorators, annotations or attributes above a definition.
func (n *Navigator) decorators(p retrieval.Place) (lines []string) {
	// Ruby's @ begins a variable.
	for line := p.Start - 1; line > 0 && syntax.Language(p.Path) != "ruby"; line-- {
		text := n.quote(retrieval.Place{Path: p.Path, Start: line, End: line})
		if code := strings.TrimSpace(text); !strings.HasPrefix(code, "@") && !strings.HasPrefix(code, "#[") || strings.HasSuffix(code, ";") || strings.HasSuffix(code, "}") {
			break
		}
		lines = append(lines, text)
	}
	slices.Reverse(lines)
	return lines
}

func members(d graph.Def) (defs []graph.Def) {
	for i, s := range d.File.Symbols {
		if member := d.File.Def(i); (s.Kind.Callable() || s.Kind.IsType()) && member.Outer() == d {
			defs = append(defs, member)
		}
	}
	return defs
}

func (n *Navigator) ancestors(d graph.Def) []graph.Def {
	all := []graph.Def{d}
	for i := 0; i < len(all); i++ {
		for _, super := range bestFirst(n.graph.Supertypes(all[i])) {
			if !slices.Contains(all, super) {
				all = append(all, super)
			}
		}
	}
	return all[1:]
}

// definitionOf returns the definition that a hit is part of.
func (n *Navigator) definitionOf(h *retrieval.Hit) (graph.Def, bool) {
	f := n.graph.File(h.Path)
	if f == nil {
		return graph.Def{}, false
	}
	i := slices.IndexFunc(f.Symbols, func(s syntax.Symbol) bool {
		return s.Lines.First <= h.End && h.Start <= s.Lines.Last && s.QualifiedName() == h.Symbol
	})
	if i < 0 {
		return graph.Def{}, false
	}
	return f.Def(i), true
}

// Function widens a hit that is part of a function to all of it. It fails for any other hit.
func (n *Navigator) Function(h retrieval.Hit) (retrieval.Hit, bool) {
	d, ok := n.definitionOf(&h)
	if !ok || !d.Kind.Callable() || h.Start <= d.Lines.First && d.Lines.Last <= h.End {
		return h, false
	}
	h.Place = n.definition(d).Place
	h.Text = n.quote(h.Place)
	return h, h.Text != ""
}
