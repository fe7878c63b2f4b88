package index

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// role is how a file mentions a name.
type role uint64

const (
	defines role = iota
	uses
)

func nameKey(r role, name string) uint64 { return xxh3.HashStringSeed(name, uint64(r)) >> 32 << 32 }

// appendNames adds a file's rows of the names column.
func appendNames(names []uint64, file int, parsed *syntax.File) []uint64 {
	add := func(r role, name string) { names = append(names, nameKey(r, name)|uint64(file)) }
	for name := range parsed.DefinedNames() {
		add(defines, name)
	}
	for name := range parsed.UsedNames() {
		add(uses, name)
	}
	return names
}

func (s *Snapshot) mentioning(r role, name string, visit func(seg *segment, file int)) {
	key := nameKey(r, name)
	for _, p := range s.parts {
		i, _ := slices.BinarySearch(p.names, key)
		for ; i < len(p.names) && p.names[i]>>32 == key>>32; i++ {
			if file := int(uint32(p.names[i])); p.stamps[file] != dead {
				visit(p.segment, file)
			}
		}
	}
}

func (s *Snapshot) pathsMentioning(r role, name string) []string {
	var paths []string
	s.mentioning(r, name, func(seg *segment, file int) { paths = append(paths, seg.path(file)) })
	slices.Sort(paths)
	return paths
}

// Defining lists the files that define a name, and rarely one that does not.
func (s *Snapshot) Defining(name string) []string { return s.pathsMentioning(defines, name) }

// Using lists the files that refer to a name, and rarely one that does not.
func (s *Snapshot) Using(name string) []string { return s.pathsMentioning(uses, name) }
