package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// Imports lists the project's files that a file imports. A Go import stands for all of a package's files but its tests.
func (g *Graph) Imports(f *File) []string {
	defer g.enter()()
	var paths []string
	for i := range f.Imports {
		paths = append(paths, g.importedFiles(f, &f.Imports[i])...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(p string) bool { return p == f.Path })
}

// Importers lists the imports of a file, as edges to its top level. Of Go's, only blank
// imports count: the others are of a whole package, and their uses say which file is meant.
func (g *Graph) Importers(f *File) (edges []Edge) {
	defer g.enter()()
	var users []string
	for _, name := range g.importNames(f) {
		users = append(users, g.Using(name)...)
	}
	slices.Sort(users)
	for _, user := range slices.Compact(users) {
		from := g.file(user)
		if from == nil || from == f {
			continue
		}
		for i := range from.Imports {
			imp := &from.Imports[i]
			if (from.family != goFamily || imp.Alias == "_") && slices.Contains(g.importedFiles(from, imp), f.Path) {
				edges = append(edges, Edge{From: from.Def(-1), To: f.Def(-1), Line: imp.Line})
				break
			}
		}
	}
	return edges
}

// importNames lists the names under which the index may have filed an import of f.
func (g *Graph) importNames(f *File) []string {
	if f.family == goFamily {
		if f.named("init") == nil {
			return nil
		}
		return []string{syntax.ModuleName(g.goImportPath(f.dir))}
	}
	stem := syntax.ModuleName("/" + f.Path)
	names := []string{stem, syntax.ModuleName(path.Base(f.Path))}
	if slices.Contains([]string{"index", "__init__", "mod", "init", "lib"}, stem) {
		names = append(names, path.Base(f.dir), path.Base(path.Dir(f.dir)))
	}
	if f.reach != nothing || f.family == rustFamily { // these import a definition by its name
		for i := range f.Symbols {
			if f.Symbols[i].Parent < 0 {
				names = append(names, f.Symbols[i].Name)
			}
		}
	}
	return names
}

func (g *Graph) importedFiles(f *File, imp *syntax.Import) (paths []string) {
	values := []value{g.importValue(f, imp)}
	if values[0].form != module { // a name may be defined further on than the file that it is taken from
		values = append(values, g.importSource(f, imp))
	}
	for _, v := range values {
		switch {
		case v.form == defined:
			for _, d := range v.defs {
				paths = append(paths, d.File.Path)
			}
		case v.form == module && v.site.file != nil:
			paths = append(paths, v.site.file.Path)
		case v.form == module && f.family == goFamily:
			return g.goFiles(v.name)
		case v.form == outside && (f.Language == "haskell" || f.Language == "elm"):
			paths = append(paths, g.fileEndingIn(f, strings.ReplaceAll(imp.Path, ".", "/")+path.Ext(f.Path)))
		}
	}
	return slices.DeleteFunc(paths, func(p string) bool { return p == "" })
}

// importValue returns what an import binds, or for a wildcard what it opens.
func (g *Graph) importValue(f *File, imp *syntax.Import) value {
	from := g.importSource(f, imp)
	switch {
	case imp.Name == "" || imp.Name == syntax.Everything:
		return from
	case from.form == module && from.site.file == f: // "from . import x" in a package's own file
		return g.submodule(from, imp.Name)
	}
	return g.member(f, from, imp.Name)
}

// importSource returns what an import's path names.
func (g *Graph) importSource(f *File, imp *syntax.Import) value {
	switch {
	case f.family == rustFamily:
		return g.rustPath(f, imp)
	case f.reach != namespace && f.Language != "elixir":
		return g.module(f, imp.Path)
	}
	parts := segments(imp.Path)
	if len(parts) == 0 {
		return value{}
	}
	v := g.inProject(f, parts[0])
	if f.reach == namespace {
		v = g.inNamespace(f, "", parts[0])
	}
	if !v.inProject() && f.Language == "scala" && isUpper(parts[0]) { // an import may start from an object in view
		v = g.lookup(f.DefAt(imp.Line), parts[0])
	}
	if !v.inProject() {
		v = value{form: outside, name: parts[0]}
	}
	for _, part := range parts[1:] {
		v = g.member(f, v, part)
	}
	return v
}

// module resolves the path of a file or folder.
func (g *Graph) module(from *File, spec string) value {
	v := g.names.get(&g.evaluation, qualified{from.Def(-1), " " + spec}, func() value {
		switch from.family {
		case goFamily:
			return value{form: module, name: g.goFolder(from, spec)}
		case pythonFamily:
			return g.pythonModule(from, spec)
		case scriptFamily:
			return g.moduleAt(g.scriptFile(from, spec))
		case luaFamily:
			stem := strings.ReplaceAll(spec, ".", "/")
			return g.moduleAt(g.fileEndingIn(from, stem+".lua", stem+"/init.lua"))
		}
		// A shell script's path often starts with a variable.
		if i := strings.LastIndexAny(spec, "$)}"); i >= 0 {
			_, spec, _ = strings.Cut(spec[i:], "/")
		}
		return g.moduleAt(g.fileEndingIn(from, spec, spec+path.Ext(from.Path)))
	})
	if v.site.file == nil && v.name == "" {
		return value{form: outside, name: spec}
	}
	return v
}

func (g *Graph) moduleAt(path string) value {
	if path == "" || !g.Has(path) {
		return value{}
	}
	return fileModule(g.file(path))
}

func fileModule(f *File) value {
	if f == nil {
		return value{}
	}
	return value{form: module, site: site{file: f}}
}

// fileEndingIn finds a file that is named from the importer's folder, or from a search path that we do not know.
func (g *Graph) fileEndingIn(from *File, suffixes ...string) string {
	for _, suffix := range suffixes {
		if beside := path.Join(from.dir, suffix); beside != from.Path && g.Has(beside) {
			return beside
		}
	}
	var found []string
	for _, suffix := range suffixes {
		for _, p := range g.withBase(path.Base(suffix)) {
			if p != from.Path && strings.HasSuffix("/"+p, "/"+path.Clean(suffix)) {
				found = append(found, p)
			}
		}
	}
	return closest(found, from.Path)
}

func (g *Graph) inModule(m value, name string) value {
	f := m.site.file
	if f == nil {
		if defs := keep(g.inFolder(m.name, name), Def.importable); defs != nil {
			return valueOf(defs)
		}
		return g.submodule(m, name)
	}
	switch f.family {
	case scriptFamily:
		return g.scriptExport(f, name)
	case luaFamily: // the table that the file returns
		return valueOf(prefer(keep(f.named(name), func(d Def) bool { return d.Owner != "" || d.Parent < 0 }), func(d Def) bool { return d.Owner != "" }))
	case pythonFamily, rustFamily:
		if v := g.lookup(f.Def(-1), name); v.inProject() || f.importsAs(name) != nil {
			return v
		}
		return g.submodule(m, name)
	}
	return valueOf(keep(f.named(name), Def.topLevel))
}

func (g *Graph) submodule(m value, name string) value {
	switch f := m.site.file; {
	case f != nil && f.family == rustFamily:
		return g.rustChild(f, name)
	case m.name != "":
		return g.pythonAt(path.Join(m.name, name))
	}
	return value{}
}

// includes returns a file with those that it brings in whole, directly or not.
func (g *Graph) includes(f *File) map[*File]bool {
	if f.included == nil {
		included := map[*File]bool{f: true}
		for queue := []*File{f}; len(queue) > 0; queue = queue[1:] {
			for _, imp := range queue[0].importsAs(syntax.Everything) {
				if next := g.module(queue[0], imp.Path).site.file; next != nil && !included[next] {
					included[next], queue = true, append(queue, next)
				}
			}
		}
		f.included = included
	}
	return f.included
}
