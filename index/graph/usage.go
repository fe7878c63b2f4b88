package graph

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// To lists the edges that lead to a definition, down to a certainty, sure ones first.
func (g *Graph) To(d Def, least Certainty) []Edge {
	defer g.enter()()
	edges, _ := g.to(d, least, false)
	return edges
}

// nearbyFiles bounds the work of ToNearby at about ten milliseconds with nothing parsed yet.
const nearbyFiles = 60

// ToNearby is To in bounded time: for a common name, it looks only in the closest files, and is then not complete.
func (g *Graph) ToNearby(d Def, least Certainty) (edges []Edge, complete bool) {
	defer g.enter()()
	return g.to(d, least, true)
}

func (g *Graph) to(d Def, least Certainty, nearby bool) (edges []Edge, complete bool) {
	if d.Symbol == nil || d.Kind == syntax.Test || d.Kind == syntax.Section {
		return nil, true
	}
	complete = true
	for _, name := range g.spellings(d, nearby) {
		key := usageOf(d, name)
		if nearby && len(g.users(key)) > nearbyFiles {
			key.near, complete = d.File.Path, false
		}
		for _, group := range g.usage(key) {
			if least == Sure && !slices.Contains(group.target.defs, d) || name != d.Name && !slices.Contains(group.target.defs, d) {
				continue
			}
			certainty, ok := g.link(group.meaning, d)
			if !ok || certainty > least {
				continue
			}
			for _, edge := range group.edges {
				if edge.To, edge.Certainty = d, certainty; certainty != ByName || edge.From.File.sees(d) {
					edges = append(edges, edge)
				}
			}
		}
	}
	return ordered(edges), complete
}

// spellings lists the names that a definition goes by: its own, and those that imports and exports give it.
func (g *Graph) spellings(d Def, nearby bool) []string {
	names, named := []string{d.Name}, d
	if d.IsConstructor() {
		if owner := g.self(d); owner.isType() && owner.defs[0].Name != d.Name {
			named = owner.defs[0]
			names = append(names, named.Name)
		}
	}
	if named.Name == "exports" {
		names = append(names, "default")
	}
	if d.File.family == goFamily || named.Kind == syntax.Method {
		return names
	}
	add := func(name string, v value) {
		if slices.Contains(v.defs, named) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		users := g.Using(names[i])
		if nearby {
			users = closestFiles(users, d.File.Path)
		}
		for _, user := range append(users, d.File.Path) {
			f := g.file(user)
			if f == nil || f.family != d.File.family {
				continue
			}
			for j := range f.Imports {
				if imp := &f.Imports[j]; imp.Alias != "" && (imp.Name == names[i] || imp.Name == "" && syntax.ModuleName(imp.Path) == names[i]) {
					add(imp.Alias, g.importValue(f, imp))
				}
			}
			for export := range f.list(f.Exports) {
				if f.Exprs[export.X].Name == names[i] {
					add(export.Name, g.eval(f.Def(-1).at(export.X)))
				}
			}
		}
	}
	return names
}

// usageKey selects the mentions of a name, from the files that could mean a certain kind of definition.
type usageKey struct {
	global
	// For Go, dir limits the files to a package and, if importers is set, those that import it.
	dir       string
	importers bool
	// near, if set, limits them to those closest to a path.
	near string
}

func usageOf(d Def, name string) usageKey {
	key := usageKey{global: global{name, d.File.family}}
	if d.File.family == goFamily && (d.Owner == "" || !d.Exported) {
		key.dir, key.importers = d.File.dir, d.Exported
	}
	return key
}

// mentions are the edges, as yet without a target, that share a meaning.
type mentions struct {
	meaning
	edges []Edge
}

func (g *Graph) usage(key usageKey) []mentions {
	groups, ok := g.usages[key]
	if ok {
		return groups
	}
	type identity struct {
		first, last, receiver Def
		count                 int
		name                  string
		open, extended, guess bool
	}
	seen := map[identity]int{}
	users := g.users(key)
	if key.near != "" {
		users = closestFiles(users, key.near)
	}
	for _, user := range users {
		f := g.file(user)
		if f == nil || f.family != key.family {
			continue
		}
		for _, ref := range f.refsTo(key.name) {
			from := f.DefAt(int(ref.Line))
			m := g.meaningOf(from, ref)
			id := identity{count: len(m.target.defs), name: m.target.name, open: m.open, extended: m.extended, guess: m.target.guess}
			if id.count > 0 {
				id.first, id.last = m.target.defs[0], m.target.defs[id.count-1]
			} else if !m.dynamic(f) {
				continue
			}
			if m.receiver.isType() && !m.open {
				id.receiver = m.receiver.defs[0]
			}
			i, ok := seen[id]
			if !ok {
				i, seen[id] = len(groups), len(groups)
				groups = append(groups, mentions{meaning: m})
			}
			groups[i].edges = append(groups[i].edges, Edge{From: from, Line: int(ref.Line), Name: key.name, Call: ref.Call})
		}
	}
	g.usages[key] = groups
	return groups
}

// users lists the files to look in, which for Go the index can narrow without a parse.
func (g *Graph) users(key usageKey) []string {
	paths := g.Using(key.name)
	switch {
	case key.dir == "":
		return paths
	case !key.importers:
		return childrenOf(paths, key.dir)
	}
	importers := g.Using(syntax.ModuleName(g.goImportPath(key.dir)))
	return slices.DeleteFunc(paths, func(user string) bool {
		_, imports := slices.BinarySearch(importers, user)
		return !imports && path.Dir(user) != key.dir
	})
}

func closestFiles(paths []string, to string) []string {
	if len(paths) <= nearbyFiles {
		return paths
	}
	closeness := func(p string) int {
		if p == to {
			return math.MaxInt32
		}
		return 8*sharedFolders(p, to) - strings.Count(p, "/")
	}
	slices.SortStableFunc(paths, func(a, b string) int { return closeness(b) - closeness(a) })
	return paths[:nearbyFiles]
}
