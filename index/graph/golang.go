package graph

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
)

type goModule struct{ path, dir string }

// modules lists the project's Go modules, deepest folders first.
func (t *tree) modules() []goModule {
	if t.goModules == nil {
		t.goModules = []goModule{}
		for _, manifest := range t.withBase("go.mod") {
			text, _ := t.Text(manifest) // if it has changed, the query is run again
			m := goModule{modfile.ModulePath(text), path.Dir(manifest)}
			if m.path == "std" {
				m.path = "."
			}
			if m.path != "" {
				t.goModules = append(t.goModules, m)
			}
		}
		slices.SortStableFunc(t.goModules, func(a, b goModule) int { return strings.Compare(b.dir+"/", a.dir+"/") })
	}
	return t.goModules
}

// within returns a path relative to a folder that holds it.
func within(dir, p string) (string, bool) {
	if dir == "." {
		return p, true
	}
	rest, ok := strings.CutPrefix(p+"/", dir+"/")
	return rest, ok
}

func (t *tree) moduleOf(dir string) (goModule, bool) {
	for above := range upward(dir) {
		if i := slices.IndexFunc(t.modules(), func(m goModule) bool { return m.dir == above }); i >= 0 {
			return t.goModules[i], true
		}
	}
	return goModule{}, false
}

// goImportPath returns a folder's import path, or as much of its end as is known.
func (t *tree) goImportPath(dir string) string {
	m, ok := t.moduleOf(dir)
	if !ok {
		return path.Join(t.Root(), dir)
	}
	rest, _ := within(m.dir, dir)
	return path.Join(m.path, rest)
}

// goFolder returns the folder of an imported package, or "".
func (t *tree) goFolder(from *File, spec string) string {
	if strings.HasPrefix(spec, ".") {
		return path.Join(from.dir, spec)
	}
	own, inModule := t.moduleOf(from.dir)
	var found []string
	for _, m := range t.modules() {
		if rest, ok := within(m.path, spec); ok && t.hasFolder(path.Join(m.dir, rest)) {
			if m == own {
				return path.Join(m.dir, rest)
			}
			found = append(found, path.Join(m.dir, rest))
		}
	}
	if vendored := path.Join(own.dir, "vendor", spec); t.hasFolder(vendored) {
		return vendored
	}
	if found != nil || inModule {
		return closest(found, from.Path)
	}
	// The module starts above the root, or there is none: the path's end is all we have.
	for rest, ok := spec, true; ok; {
		var first string
		if first, rest, ok = strings.Cut(rest, "/"); !ok && first != spec && first == path.Base(t.Root()) {
			return "."
		}
		if ok && (strings.Contains(spec[:strings.IndexByte(spec, '/')], ".") || first == path.Base(t.Root())) && t.hasFolder(rest) {
			return rest
		}
	}
	if t.hasFolder(spec) {
		return spec
	}
	return ""
}

// goFiles lists a package's files, less its tests.
func (t *tree) goFiles(dir string) []string {
	return slices.DeleteFunc(childrenOf(t.sortedPaths(), dir), func(p string) bool {
		return !strings.HasSuffix(p, ".go") || strings.HasSuffix(p, "_test.go")
	})
}

// goPackageName guesses the name that an import binds: "yaml" for gopkg.in/yaml.v3.
func goPackageName(spec string) string {
	if prefix, _, ok := gomodule.SplitPathVersion(spec); ok {
		spec = prefix
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(path.Base(spec), "go-"), "-go"), ".go")
}

// goPackageNamed finds the import of a package whose name is not that of its folder.
func (g *Graph) goPackageNamed(f *File, name string) value {
	for _, imp := range f.Imports {
		if v := g.module(f, imp.Path); imp.Alias == "" && v.form == module {
			files := g.goFiles(v.name)
			if slices.ContainsFunc(files[:min(len(files), 3)], func(p string) bool { return g.file(p).Package == name }) {
				return v
			}
		}
	}
	return value{}
}

// importable reports whether an import of its folder reaches a Go definition.
func (d Def) importable() bool {
	return d.topLevel() && d.File.Package != "main" && !strings.HasSuffix(d.File.Package, "_test")
}
