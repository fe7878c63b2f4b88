package graph

import (
	"io/fs"
	"iter"
	"maps"
	"slices"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// OfFile returns the graph of one file that stands alone, for which no index is needed.
func OfFile(path string, parsed *syntax.File) *Graph {
	return newGraph(overlay{noFiles{}, map[string]*syntax.File{path: parsed}})
}

// With returns the graph that there would be if some files had other parses, such as those before a change.
func (g *Graph) With(files map[string]*syntax.File) *Graph { return newGraph(overlay{g.source, files}) }

type overlay struct {
	source
	files map[string]*syntax.File
}

func (o overlay) Has(path string) bool { return o.files[path] != nil || o.source.Has(path) }

func (o overlay) Syntax(path string) *syntax.File {
	if parsed := o.files[path]; parsed != nil {
		return parsed
	}
	return o.source.Syntax(path)
}

func (o overlay) Paths() iter.Seq[string] {
	return slices.Values(o.added(slices.Collect(o.source.Paths())))
}

// These two may list files that do not have the name.
func (o overlay) Defining(name string) []string { return o.added(o.source.Defining(name)) }
func (o overlay) Using(name string) []string    { return o.added(o.source.Using(name)) }

func (o overlay) added(paths []string) []string {
	paths = slices.AppendSeq(paths, maps.Keys(o.files))
	slices.Sort(paths)
	return slices.Compact(paths)
}

type noFiles struct{}

func (noFiles) Root() string                { return "" }
func (noFiles) Paths() iter.Seq[string]     { return func(func(string) bool) {} }
func (noFiles) Has(string) bool             { return false }
func (noFiles) Syntax(string) *syntax.File  { return nil }
func (noFiles) Text(string) ([]byte, error) { return nil, fs.ErrNotExist }
func (noFiles) Defining(string) []string    { return nil }
func (noFiles) Using(string) []string       { return nil }
