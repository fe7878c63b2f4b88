package graph

import (
	"slices"

	"github.com/leanctx/lean-ctx/index/syntax"
)

func (v value) isType() bool { return v.form == defined && v.defs[0].hasMembers() }

// partsOf lists all the declarations of a type, in order: companions, partial classes, impl blocks and extensions.
func (g *Graph) partsOf(typ Def) []Def {
	parts := g.parts.get(&g.evaluation, typ, func() []Def {
		f := typ.File
		candidates := f.named(typ.Name)
		if f.family == goFamily {
			candidates = g.inFolder(f.dir, typ.Name)
		} else if f.reopens || f.family == rustFamily || f.Language == "swift" {
			candidates = g.named(typ.Name, f.family)
		}
		return keep(candidates, func(d Def) bool {
			switch {
			case d == typ:
				return true
			case d.Kind == syntax.Impl && typ.Kind != syntax.Impl:
				return slices.Contains(g.lookup(d.Outer(), d.Name).defs, typ)
			case !d.hasMembers() || (d.Kind == syntax.Impl) != (typ.Kind == syntax.Impl):
				return false
			}
			return d.File == f && d.Parent == typ.Parent || (f.reopens || f.Language == "swift" && d.Kind == syntax.Impl) && d.Owner == typ.Owner && d.File.namespace == f.namespace
		})
	})
	if parts == nil {
		return []Def{typ}
	}
	return parts
}

func (g *Graph) same(v value, typ Def) bool {
	return v.form == defined && slices.Contains(g.partsOf(typ), v.defs[0])
}

// supertypes lists what a type extends, implements, embeds or is another name for, in the order written.
func (g *Graph) supertypes(v value) (supers []value) {
	add := func(list site) {
		first := len(supers)
		for x := range list.file.list(list.expr) {
			if x.Op == syntax.Embed {
				supers = append(supers, g.settle(g.eval(list.at(x.X))))
			}
		}
		slices.Reverse(supers[first:])
	}
	if v.form == written {
		add(v.site)
	} else if v.isType() {
		for _, part := range g.partsOf(v.defs[0]) {
			list := part.Outer().at(part.Type)
			if op := list.node().Op; op == syntax.Field || op == syntax.Embed {
				add(list)
			} else if op != syntax.Unknown {
				supers = append(supers, g.settle(g.eval(list)))
			}
		}
	}
	return slices.DeleteFunc(supers, func(s value) bool { return s.form != outside && s.form != written && !s.isType() })
}

// No real type has this many supertypes, and the lists would grow with the square of it.
const maxLineage = 200

// lineage lists a type and all its supertypes in the order in which members are looked for.
func (g *Graph) lineage(v value) []value {
	switch {
	case v.form == written:
		return g.linearize(v, v.site.file)
	case !v.isType():
		return nil
	}
	types := g.lineages.get(&g.evaluation, v.defs[0], func() []value { return g.linearize(valueOf(v.defs[:1]), v.defs[0].File) })
	if types == nil {
		return []value{v}
	}
	return types
}

// linearize goes level by level for Go, where the shallowest member wins.
// Elsewhere it goes depth first, with a shared base after all that extend it.
func (g *Graph) linearize(v value, in *File) []value {
	types := []value{v}
	if in.family == goFamily {
		for i := 0; i < len(types) && len(types) < maxLineage; i++ {
			for _, super := range g.supertypes(types[i]) {
				if !slices.ContainsFunc(types, super.equal) {
					types = append(types, super)
				}
			}
		}
		return types
	}
	for _, super := range g.supertypes(v) {
		above := []value{super}
		if super.isType() {
			above = g.lineage(super)
		}
		for _, t := range above {
			if !t.equal(v) && len(types) < maxLineage {
				types = append(slices.DeleteFunc(types, t.equal), t)
			}
		}
	}
	return types
}

func (v value) equal(other value) bool {
	return v.form == other.form && v.site == other.site && v.name == other.name && (v.form != defined || v.defs[0] == other.defs[0])
}
