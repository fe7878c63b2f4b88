package graph

import (
	"cmp"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// rustPath resolves the path of a use or mod declaration.
func (g *Graph) rustPath(f *File, imp *syntax.Import) value {
	parts, in := segments(imp.Path), f.DefAt(imp.Line)
	if len(parts) == 0 {
		return value{}
	}
	var v value
	switch first := parts[0]; {
	case first == "self" && len(parts) == 2 && g.rustChild(f, parts[1]).inProject():
		return g.rustChild(f, parts[1])
	case first == "self":
		v = rustModule(in)
	case first == f.boundName(imp): // use log::log
		v = g.rustCrate(first)
	default:
		v = g.lookup(in, first)
	}
	if !v.inProject() {
		v = value{form: outside, name: parts[0]}
	}
	for _, part := range parts[1:] {
		if part == "super" && v.site.file != nil {
			v = g.rustRoot(v.site.file.Def(-1), part)
		} else {
			v = g.member(f, v, part)
		}
	}
	return v
}

// rustModule returns the module that holds a definition.
func rustModule(in Def) value {
	for ; in.Symbol != nil; in = in.Outer() {
		if in.Kind == syntax.Module {
			return valueOf([]Def{in})
		}
	}
	return fileModule(in.File)
}

// rustRoot resolves "crate" or "super".
func (g *Graph) rustRoot(in Def, name string) value {
	f := in.File
	if inline := rustModule(in); name == "super" && inline.form == defined {
		return rustModule(inline.defs[0].Outer())
	}
	start := f.dir
	if path.Base(f.Path) == "mod.rs" {
		start = path.Dir(start)
	}
	for dir := range upward(start) {
		candidates := []string{path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
		if path.Base(f.Path) == "main.rs" {
			candidates[0] = f.Path
		}
		if name == "super" {
			candidates = append(candidates, path.Join(dir, "mod.rs"), dir+".rs")
		}
		if root := g.firstFile(candidates...); root != "" {
			return g.moduleAt(root)
		}
		if g.Has(path.Join(dir, "Cargo.toml")) {
			break
		}
	}
	return fileModule(f) // a test, an example or a binary
}

func (g *Graph) rustChild(f *File, name string) value {
	inner := path.Join(f.dir, document.Stem(f.Path), name)
	beside := path.Join(f.dir, name)
	if child := g.firstFile(inner+".rs", inner+"/mod.rs"); child != "" {
		return g.moduleAt(child)
	}
	if child := g.firstFile(beside+".rs", beside+"/mod.rs"); child != f.Path && f.declaresModule(name) {
		return g.moduleAt(child)
	}
	return value{}
}

func (f *File) declaresModule(name string) bool {
	for _, imp := range f.importsAs(name) {
		if imp.Path == "self::"+name {
			return true
		}
	}
	return false
}

// rustCrate finds one of the project's libraries.
func (g *Graph) rustCrate(name string) value {
	if g.crates == nil {
		g.crates = map[string]string{}
		for _, manifest := range g.withBase("Cargo.toml") {
			var cargo struct {
				Package struct{ Name string }
				Lib     struct{ Name, Path string }
			}
			if text, err := g.Text(manifest); err == nil && toml.Unmarshal(text, &cargo) == nil {
				crate := strings.ReplaceAll(cmp.Or(cargo.Lib.Name, cargo.Package.Name), "-", "_")
				g.crates[crate] = path.Join(path.Dir(manifest), cmp.Or(cargo.Lib.Path, "src/lib.rs"))
			}
		}
	}
	return g.moduleAt(g.crates[name])
}
