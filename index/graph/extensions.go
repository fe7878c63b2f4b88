package graph

import (
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// extensions lists the C# extension methods for a type or its supertypes.
func (g *Graph) extensions(of value, name string) []Def {
	types := append([]value{of}, g.lineage(of)...)
	return keep(g.named(name, "csharp"), func(d Def) bool {
		_, extended, _ := strings.Cut(d.Signature, "(this ")
		extended = extended[:max(0, strings.IndexAny(extended, " <?"))]
		return extended != "" && slices.ContainsFunc(types, func(t value) bool {
			return t.isType() && t.defs[0].Name == extended || t.form == outside && lastSegment(t.name) == extended
		})
	})
}

// isExtension reports whether d may be called as a method of a type that is defined outside the project.
func (g *Graph) isExtension(d Def) bool {
	switch d.File.Language {
	case "csharp":
		return strings.Contains(d.Signature, "(this ")
	case "kotlin":
		return d.detached()
	case "rust", "swift":
		return d.Parent >= 0 && (d.Outer().Kind == syntax.Trait && d.hasBody() || d.Outer().Kind == syntax.Impl && g.self(d).defs[0].Kind == syntax.Impl)
	}
	return false
}
