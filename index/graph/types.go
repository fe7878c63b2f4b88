package graph

import (
	"slices"

	"github.com/leanctx/lean-ctx/index/syntax"
)

func (v value) isType() bool { return v.form == defined && v.defs[0].hasMembers() }

// member finds what a name means after a dot, in the file from.
func (g *Graph) member(from *File, of value, name string) value {
	if of.form == defined && !of.isType() {
		if defs := g.attached(of.defs[0], name); defs != nil { // an object literal, a table or a prototype
			return valueOf(defs)
		}
		of = g.settle(of)
	}
	switch {
	case of.form == module:
		return g.inModule(of, name)
	case of.form == outside:
		return g.inOutside(from, of, name)
	case of.form == written:
		return g.inherited(from, of, name)
	case of.isType():
		v := g.members.get(&g.evaluation, qualified{of.defs[0], name}, func() value { return g.inherited(of.defs[0].File, of, name) })
		if v.form == unknown && isUpper(name) && from.reach == everything { // Elixir's A.B need not be inside A
			return g.inOutside(from, value{form: outside, name: of.defs[0].Name}, name)
		}
		return v
	}
	return value{}
}

// inOutside finds a member of a namespace, or one that the project adds to a type from elsewhere.
func (g *Graph) inOutside(from *File, of value, name string) value {
	if of.name == "" {
		return value{form: outside}
	}
	var v value
	if from.reach == namespace {
		v = g.inNamespace(from, of.name, name)
	}
	if owner := lastSegment(of.name); !v.inProject() && (from.reach == everything || from.family == jvmFamily) {
		v = valueOf(keep(g.named(name, from.family), func(d Def) bool {
			return d.Owner == owner && (d.detached() || d.Outer().Kind == syntax.Impl)
		}))
	}
	if !v.inProject() && from.family == cFamily && !isUpper(of.name) { // C++ namespaces are not kept apart
		v = g.inProject(from, name)
	}
	if v.inProject() {
		return v
	}
	return value{form: outside, name: of.name + "." + name}
}

// inherited finds a member of a type or of its supertypes.
func (g *Graph) inherited(from *File, of value, name string) (missing value) {
	for _, t := range g.lineage(of) {
		switch {
		case t.form == outside:
			if v := g.inOutside(from, t, name); v.inProject() {
				return v
			} else if missing.form == unknown {
				missing = v
			}
		case t.form == written && t.site.node().Op == syntax.List:
			missing = value{form: outside}
		case t.form == written:
			if v, ok := g.field(t.site, name); ok {
				return v
			}
		default:
			if v, ok := g.declared(t.defs[0], name); ok {
				return v
			}
		}
	}
	return missing
}

// declared finds a method, nested type or field that a type itself declares.
func (g *Graph) declared(typ Def, name string) (value, bool) {
	parts := g.partsOf(typ)
	var defs []Def
	for _, part := range parts {
		defs = append(defs, keep(part.File.named(name), func(d Def) bool {
			return d.Parent == part.index && d.Kind != syntax.Impl && (name != typ.Name || !d.isConstructor())
		})...)
	}
	if defs == nil || typ.File.family == cFamily {
		defs = append(defs, keep(g.attached(typ, name), Def.detached)...)
	}
	if defs != nil {
		return valueOf(defs), true
	}
	for _, part := range parts {
		if v, ok := g.field(part.at(part.Type), name); ok {
			return v, true
		}
	}
	return value{}, false
}

// attached lists the members that name their owner: Go's methods, C++'s A::f, Lua's M.f and the like.
func (g *Graph) attached(owner Def, name string) []Def {
	f := owner.File
	owned := func(d Def) bool { return d.Owner == owner.Name && d.Name != d.Owner }
	switch f.family {
	case goFamily:
		return keep(g.inFolder(f.dir, name), func(d Def) bool { return d.Owner == owner.Name && d.File.Package == f.Package })
	case cFamily, jvmFamily:
		return keep(g.named(name, f.family), func(d Def) bool { return owned(d) && d.detached() && g.same(g.self(d), owner) })
	}
	return keep(f.named(name), func(d Def) bool { return d.Parent == owner.index || owned(d) && d.detached() })
}

// field returns what a field holds: of several assignments, the first that tells.
func (g *Graph) field(list site, name string) (v value, found bool) {
	for x := range list.file.list(list.expr) {
		var held value
		switch {
		case x.Op == syntax.Field && x.Name == name:
			held = g.eval(list.at(x.X))
		case x.Op == syntax.Embed && list.file.family == goFamily && list.file.Exprs[x.X].Name == name:
			held = g.eval(list.at(x.X))
		default:
			continue
		}
		if found = true; held.form >= v.form || held.inProject() {
			v = held
		}
	}
	return v.asHeld(), found
}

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
