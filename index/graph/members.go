package graph

import (
	"slices"

	"github.com/leanctx/lean-ctx/index/syntax"
)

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
		if last := of.defs[len(of.defs)-1:]; !v.inProject() && !of.held && last[0].Kind >= syntax.Constant { // TypeScript's types and values have separate names
			v = g.member(from, valueOf(last), name)
		}
		if !v.inProject() && isUpper(name) && of.defs[0].Kind == syntax.Enum && !of.held && from.Language != "csharp" { // one of its cases
			return of.asHeld()
		}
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
		if v = g.inNamespace(from, of.name, name); !v.inProject() { // relative to the file's own
			v = g.inNamespace(from, from.namespace+"."+of.name, name)
		}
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
			return d.Parent == part.index && d.Kind != syntax.Impl && (name != typ.Name || !d.IsConstructor())
		})...)
	}
	if defs == nil || typ.File.family == cFamily {
		defs = append(defs, keep(g.attached(typ, name), Def.detached)...)
	}
	if defs != nil {
		return valueOf(defs), true
	}
	return g.fieldOf(typ, name)
}

func (g *Graph) fieldOf(typ Def, name string) (value, bool) {
	for _, part := range g.partsOf(typ) {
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

// namesake finds the field that has a method's name, in the languages that allow it. Unless it is called, the name means the field.
func (g *Graph) namesake(v value) (value, bool) {
	if v.form == defined && v.defs[0].Kind == syntax.Method {
		if d := v.defs[0]; d.File.Language == "rust" || d.File.Language == "java" || d.File.Language == "php" {
			if owner := g.self(d); owner.isType() {
				return g.fieldOf(owner.defs[0], d.Name)
			}
		}
	}
	return value{}, false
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

// Member returns the definitions of a member that a type declares or inherits.
func (g *Graph) Member(typ Def, name string) []Def {
	defer g.enter()()
	if v := g.member(typ.File, valueOf([]Def{typ}), name); !v.held {
		return slices.Clone(v.defs)
	}
	return nil
}

// Members lists the definitions that belong to a type, wherever they are written.
func (g *Graph) Members(typ Def) []Def {
	defer g.enter()()
	return g.membersOf(typ)
}

func (g *Graph) membersOf(typ Def) (members []Def) {
	if !typ.hasMembers() {
		return nil
	}
	var files []*File
	for _, part := range g.partsOf(typ) {
		files = append(files, part.File)
	}
	if typ.File.family == goFamily {
		for _, path := range g.goFiles(typ.File.dir) {
			files = append(files, g.file(path))
		}
	}
	for _, f := range files {
		for i := range f.Symbols {
			if d := f.Def(i); d.Owner == typ.Name {
				members = append(members, d)
			}
		}
	}
	return sorted(members)
}
