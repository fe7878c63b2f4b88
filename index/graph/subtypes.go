package graph

import (
	"slices"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// Supertypes lists the project's types that a type directly extends, implements or embeds.
func (g *Graph) Supertypes(typ Def) []Def {
	defer g.enter()()
	var defs []Def
	for _, super := range g.supertypes(valueOf([]Def{typ})) {
		if super.isType() {
			defs = append(defs, super.defs[0])
		}
	}
	if typ.File.family == goFamily && typ.Kind != syntax.Interface {
		for _, method := range g.membersOf(typ) {
			for _, other := range g.named(method.Name, goFamily) {
				if other.Parent >= 0 && typ.File.sees(other) && g.isSubtype(typ, other.Outer()) {
					defs = append(defs, other.Outer())
				}
			}
		}
	}
	return sorted(defs)
}

// Subtypes lists the types that directly extend, implement or embed a type.
func (g *Graph) Subtypes(typ Def) []Def {
	defer g.enter()()
	var defs []Def
	uses, _ := g.to(typ, Sure, false)
	for _, edge := range uses {
		if from := edge.From; from.Symbol != nil && from.hasMembers() {
			if sub := g.self(from); slices.ContainsFunc(g.supertypes(sub), func(super value) bool { return g.same(super, typ) }) {
				defs = append(defs, sub.defs[0])
			}
		}
	}
	if typ.File.family == goFamily && typ.Kind == syntax.Interface {
		if methods := g.interfaceMethods(typ); len(methods) > 0 {
			rarest := slices.MinFunc(methods, func(a, b Def) int { return len(g.definers(a.Name)) - len(g.definers(b.Name)) })
			for _, method := range g.named(rarest.Name, goFamily) {
				if sub := g.self(method); sub.isType() && method.Parent < 0 && g.isSubtype(sub.defs[0], typ) {
					defs = append(defs, sub.defs[0])
				}
			}
		}
	}
	return sorted(defs)
}

func sorted(defs []Def) []Def {
	slices.SortFunc(defs, Def.Compare)
	return slices.Compact(defs)
}

func (g *Graph) isSubtype(sub, super Def) bool {
	return g.subtypes.get(&g.evaluation, [2]Def{sub, super}, func() bool {
		if super.File.family != goFamily {
			return slices.ContainsFunc(g.lineage(valueOf([]Def{sub})), func(t value) bool { return g.same(t, super) })
		}
		if super.Kind != syntax.Interface {
			return false
		}
		for _, wanted := range g.interfaceMethods(super) {
			has := g.member(sub.File, valueOf([]Def{sub}), wanted.Name)
			if has.form == outside && mayPromote(has.name, wanted) {
				continue
			}
			if has.form != defined || has.held || !g.fits(has.defs[0], wanted) {
				return false
			}
		}
		return true
	})
}

func (g *Graph) interfaceMethods(typ Def) (methods []Def) {
	for _, t := range g.lineage(valueOf([]Def{typ})) {
		if t.isType() {
			d := t.defs[0]
			for i := d.index + 1; i < len(d.File.Symbols) && d.File.Symbols[i].Parent == d.index; i++ {
				methods = append(methods, d.File.Def(i))
			}
		}
	}
	return methods
}

// dispatches reports whether a call on a receiver, which resolves to declared, may run method instead.
func (g *Graph) dispatches(receiver, declared value, method Def) bool {
	if method.Owner == "" || !method.Kind.Callable() || method.IsConstructor() {
		return false
	}
	if method.File.family == goFamily {
		if method.Bodyless || declared.form == defined && declared.defs[0].Parent < 0 {
			return false
		}
		if declared.form == outside {
			return g.implementsStandard(method, declared.name)
		}
		// A struct that embeds an interface passes the call on to whatever implements that.
		if !receiver.isType() || receiver.defs[0].Kind != syntax.Interface {
			receiver = valueOf([]Def{declared.defs[0].Outer()})
		}
	}
	owner := g.self(method)
	return receiver.isType() && owner.isType() && g.isSubtype(owner.defs[0], receiver.defs[0])
}
