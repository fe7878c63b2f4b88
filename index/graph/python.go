package graph

import (
	"path"
	"path/filepath"
	"strings"
)

func (g *Graph) pythonModule(from *File, spec string) value {
	dotted := strings.TrimLeft(spec, ". ")
	rest := strings.ReplaceAll(dotted, ".", "/")
	if dots := strings.Count(spec[:len(spec)-len(dotted)], "."); dots > 0 {
		return g.pythonAt(path.Join(from.dir, strings.Repeat("../", dots-1), rest))
	}
	first, _, _ := strings.Cut(rest, "/")
	var fallback value // a folder with no __init__.py yields to a real package
	for dir := range upward(from.dir) {
		// The folder of a package is not on the search path: its json.py does not hide the standard one.
		if g.Has(path.Join(dir, "__init__.py")) {
			continue
		}
		for _, root := range []string{dir, path.Join(dir, "src"), path.Join(dir, "lib")} {
			if v := g.pythonAt(path.Join(root, rest)); v.site.file != nil && v.site.file != from {
				return v
			} else if v.site.file == nil && fallback.form == unknown {
				fallback = v
			}
		}
	}
	if inner, ok := within(filepath.Base(g.Root()), rest); ok && g.Has("__init__.py") {
		return g.pythonAt(path.Clean(inner))
	}
	if root := closest(g.pythonPackages(first), from.Path); root != "" {
		return g.pythonAt(path.Join(path.Dir(root), rest))
	}
	return fallback
}

// pythonPackages lists the folders of the top-level packages that have a name, less those of tests.
func (g *Graph) pythonPackages(name string) (dirs []string) {
	for _, init := range g.withBase(name + "/__init__.py") {
		if dir := path.Dir(init); !g.Has(path.Join(dir, "../__init__.py")) && !g.file(init).IsTest() {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// pythonAt returns the package or module at a path without its extension.
func (g *Graph) pythonAt(stem string) value {
	if init := g.firstFile(path.Join(stem, "__init__.py"), path.Join(stem, "__init__.pyi")); init != "" {
		v := g.moduleAt(init)
		v.name = stem
		return v
	}
	if file := g.firstFile(stem+".py", stem+".pyi", stem+".pyx"); file != "" {
		return g.moduleAt(file)
	}
	if g.hasFolder(stem) {
		return value{form: module, name: stem}
	}
	return value{}
}

// fixture finds the function that pytest calls for a parameter: in the test's class or file, or in a conftest.py above it.
func (g *Graph) fixture(test Def, name string) value {
	scopes := []value{g.self(test), fileModule(test.File)}
	for dir := range upward(test.File.dir) {
		scopes = append(scopes, g.moduleAt(path.Join(dir, "conftest.py")))
	}
	for _, scope := range scopes {
		if v := g.member(test.File, scope, name); v.form == defined && !v.held && v.defs[0].Kind.Callable() && v.defs[0] != test {
			return v
		}
	}
	return value{}
}
