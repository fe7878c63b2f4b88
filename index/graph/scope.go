package graph

import (
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// qualified is a name within a definition or a file.
type qualified struct {
	in   Def
	name string
}

// lookup finds a bare name from inside a definition.
func (g *Graph) lookup(in Def, name string) value {
	f := in.File
	if f.family == rustFamily && (name == "crate" || name == "super") {
		return g.rustRoot(in, name)
	}
	if f.Language == "zig" && name == "This" { // a file is a struct too
		if v := g.self(in); v.isType() {
			return v
		}
		return fileModule(f)
	}
	for ; in.Symbol != nil; in = in.Outer() {
		if v := g.inScope(in, name); v.inProject() || v.held {
			return v
		}
	}
	return g.names.get(&g.evaluation, qualified{in, name}, func() value { return g.inFile(f, name) })
}

// inScope finds a name that one definition adds to the scope.
func (g *Graph) inScope(in Def, name string) value {
	isType := in.Kind.IsType() || in.Kind == syntax.Impl
	if in.File.implicitSelf && (in.hasMembers() || in.detached()) {
		if v := g.member(in.File, g.self(in), name); v.inProject() || v.held {
			return v
		}
	}
	if isType {
		return value{}
	}
	return valueOf(keep(in.File.named(name), func(d Def) bool {
		return d.Parent == in.index && d.Kind != syntax.Impl && (d.Kind != syntax.Method || d.File.family != scriptFamily)
	}))
}

// detached reports whether d is a member that is written outside its type.
func (d Def) detached() bool { return d.Owner != "" && (d.Parent < 0 || d.Outer().Name != d.Owner) }

func (d Def) hasMembers() bool {
	return d.Kind.IsType() || d.Kind == syntax.Impl || d.Kind == syntax.Module
}

// topLevel reports whether d goes by its bare name in its file or package.
func (d Def) topLevel() bool {
	// Kotlin's extension functions have an owner, and are imported like any other.
	return d.Parent < 0 && (d.Owner == "" || d.File.family == jvmFamily) && d.Kind != syntax.Impl
}

// inFile finds a name at the top level of a file.
func (g *Graph) inFile(f *File, name string) value {
	own := keep(f.named(name), Def.topLevel)
	// A C prototype stands for a body elsewhere.
	if own != nil && (f.family != cFamily || slices.ContainsFunc(own, Def.hasBody)) {
		return valueOf(own)
	}
	if v := g.imported(f, name); v.form != unknown {
		return v
	}
	if v := g.inPackage(f, name); v.inProject() {
		return v
	}
	if v := g.wildcard(f, name); v.inProject() {
		return v
	}
	if v := g.inProject(f, name); v.form != unknown {
		return v
	}
	first, _, _ := strings.Cut(f.namespace, ".")
	if isUpper(name) || name == first || f.family == goFamily {
		return value{form: outside, name: name}
	}
	return value{} // perhaps a variable that the parser missed
}

func (d Def) hasBody() bool { return !d.Bodyless }

// imported returns what the file's imports bind to a name.
func (g *Graph) imported(f *File, name string) (v value) {
	for _, imp := range f.importsAs(name) {
		if f.family == pythonFamily && imp.Name == "" && imp.Alias == "" { // "import a.b" binds a
			imp = &syntax.Import{Path: name}
		}
		if v = g.importValue(f, imp); v.inProject() {
			break
		}
	}
	return v
}

func (g *Graph) wildcard(f *File, name string) value {
	if f.family == cFamily { // inProject does better, since a header holds only prototypes
		return value{}
	}
	for _, imp := range f.importsAs(syntax.Everything) {
		from := g.importValue(f, imp)
		if from.form == module && from.site.file == f {
			continue
		}
		if v := g.member(f, from, name); v.inProject() {
			return v
		}
	}
	return value{}
}

func (g *Graph) inPackage(f *File, name string) value {
	switch f.reach {
	case folder:
		return valueOf(keep(g.inFolder(f.dir, name), func(d Def) bool { return d.topLevel() && d.File.Package == f.Package && f.sees(d) }))
	case namespace:
		// C# and Scala see the namespaces around their own, and PHP sees the global one.
		for space := f.namespace; ; space = space[:max(0, strings.LastIndexByte(space, '.'))] {
			if v := g.inNamespace(f, space, name); v.inProject() || space == "" || f.Language == "java" || f.Language == "kotlin" {
				return v
			}
		}
	}
	return value{}
}

// inFolder lists a name's definitions in one folder, and parses no file outside it.
func (g *Graph) inFolder(dir, name string) (defs []Def) {
	for _, path := range childrenOf(g.definers(name), dir) {
		if f := g.file(path); f != nil && f.family == goFamily {
			defs = append(defs, f.named(name)...)
		}
	}
	return defs
}

func (g *Graph) inNamespace(from *File, space, name string) value {
	defs := keep(g.named(name, from.family), func(d Def) bool { return d.topLevel() && d.File.namespace == space })
	return valueOf(nearest(from, defs))
}

// inProject finds a name that needs no import.
func (g *Graph) inProject(f *File, name string) value {
	switch f.family {
	case goFamily:
		return g.goPackageNamed(f, name)
	case rustFamily:
		return g.rustCrate(name)
	}
	if f.reach != everything {
		return value{}
	}
	defs := keep(g.named(name, f.family), func(d Def) bool {
		return d.topLevel() && (d.Exported || d.File == f || f.family == cFamily && g.includes(f)[d.File])
	})
	defs = prefer(defs, f.sees)
	if !oneThing(defs) {
		defs = prefer(defs, func(d Def) bool { return d.hasBody() && g.includes(f)[d.File] })
	}
	v := valueOf(defs)
	// Bodies of one C function are variants for each platform if a header that is included declares it.
	v.guess = !oneThing(defs) && !slices.ContainsFunc(defs, func(d Def) bool { return d.Bodyless && g.includes(f)[d.File] })
	return v
}

// oneThing reports whether defs are overloads, prototypes or parts of a single definition.
func oneThing(defs []Def) bool {
	bodies := keep(defs, Def.hasBody)
	return !slices.ContainsFunc(bodies, func(d Def) bool { return d.File != bodies[0].File && (!d.File.reopens || !d.hasMembers()) })
}

// sees reports whether code in f could use d at all.
func (f *File) sees(d Def) bool {
	switch {
	case d.File == f:
		return true
	case d.File.family != f.family, d.File.IsTest() && !f.IsTest():
		return false
	case f.family == goFamily:
		return d.File.dir == f.dir || d.Exported && !d.File.IsTest() && d.File.Package != "main"
	}
	return true
}

// nearest keeps the definitions whose folders share the most with a file's, where a project has several modules that declare the same name.
func nearest(from *File, defs []Def) []Def {
	if len(defs) < 2 || from.reopens {
		return defs
	}
	most := 0
	for _, d := range defs {
		most = max(most, sharedFolders(from.Path, d.File.Path))
	}
	return keep(defs, func(d Def) bool { return d.Kind.Callable() || sharedFolders(from.Path, d.File.Path) == most })
}

// self returns the type that code in a definition belongs to.
func (g *Graph) self(in Def) value {
	for ; in.Symbol != nil; in = in.Outer() {
		switch {
		case in.Kind == syntax.Impl:
			if v := g.lookup(in.Outer(), in.Name); v.isType() {
				return v
			}
			return valueOf([]Def{in})
		case in.hasMembers():
			return valueOf([]Def{in})
		case in.detached():
			return g.lookup(in.Outer(), in.Owner)
		case in.Owner != "" && !in.Outer().hasMembers(): // a method of an object literal
			return valueOf([]Def{in.Outer()})
		}
	}
	if in.File.family == rustFamily { // self::name
		return fileModule(in.File)
	}
	return value{}
}
