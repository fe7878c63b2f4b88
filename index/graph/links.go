package graph

import (
	"cmp"
	"maps"
	"slices"
)

// Link sums up the sure edges between two files.
type Link struct {
	Path  string   // the other file
	Names []string // the definitions that are used, most used first; none for a bare import
	Count int
}

// Uses lists the files that a file imports or uses, most used first. It is empty for a file that is not indexed.
func (g *Graph) Uses(path string) []Link {
	f := g.File(path)
	if f == nil {
		return nil
	}
	edges := g.From(f.Def(-1), Sure)
	if f.family != goFamily {
		for _, imported := range g.Imports(f) {
			edges = append(edges, Edge{To: g.File(imported).Def(-1)})
		}
	}
	return summarize(f, edges, func(e Edge) *File { return e.To.File })
}

// A method's name that is this common would cost a parse of much of the project,
// and whoever calls the method nearly always names its type or constructor too.
const commonName = 150

// UsedBy lists the files that import or use a file, those that use it most first.
func (g *Graph) UsedBy(path string) []Link {
	f := g.File(path)
	if f == nil {
		return nil
	}
	edges := g.Importers(f)
	for i := range f.Symbols {
		if d := f.Def(i); !d.Local() && (d.Owner == "" || len(g.Using(d.Name)) < commonName) {
			edges = append(edges, g.To(d, Sure)...)
		}
	}
	return summarize(f, edges, func(e Edge) *File { return e.From.File })
}

// Local reports whether d is inside a function.
func (d Def) Local() bool {
	for d.Parent >= 0 {
		if d = d.Outer(); d.Kind.Callable() {
			return true
		}
	}
	return false
}

func summarize(self *File, edges []Edge, other func(Edge) *File) []Link {
	counts := map[string]map[string]int{}
	for _, e := range edges {
		f := other(e)
		if f == self {
			continue
		}
		if counts[f.Path] == nil {
			counts[f.Path] = map[string]int{}
		}
		if e.To.Symbol != nil {
			counts[f.Path][e.To.QualifiedName()]++
		}
	}
	links := make([]Link, 0, len(counts))
	for path, names := range counts {
		link := Link{Path: path}
		link.Names = slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(names[b]-names[a], cmp.Compare(a, b)) })
		for _, n := range names {
			link.Count += n
		}
		links = append(links, link)
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Path, b.Path)) })
	return links
}
