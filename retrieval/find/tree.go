package find

import (
	"slices"
	"strings"
)

// A Node is one line of a tree.
type Node struct {
	Name  string // a folder's ends in a slash
	Depth int    // 1 at the top
	Files int    // in a folder, at any depth
}

// Tree arranges the result of Finder.Find: each folder is followed by its
// contents. Without showHidden it leaves out the names that start with a dot,
// and counts those that would be within depth.
func Tree(paths []string, depth int, showHidden bool) (nodes []Node, hidden int) {
	var open []int // the folders around the current path, as indexes of nodes
	var elements []string
	for _, p := range paths {
		trimmed, isDir := strings.CutSuffix(p, "/")
		elements = slices.AppendSeq(elements[:0], strings.SplitSeq(trimmed, "/"))
		if at := slices.IndexFunc(elements, func(name string) bool { return name[0] == '.' }); at >= 0 && !showHidden {
			if at == len(elements)-1 && at < depth {
				hidden++
			}
			continue
		}
		open = open[:min(len(open), len(elements)-1)]
		if !isDir {
			for _, i := range open {
				nodes[i].Files++
			}
		}
		if len(elements) <= depth {
			name := elements[len(elements)-1]
			if isDir {
				name, open = name+"/", append(open, len(nodes))
			}
			nodes = append(nodes, Node{Name: name, Depth: len(elements)})
		}
	}
	return nodes, hidden
}
