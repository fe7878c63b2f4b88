package graph

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
)

// tree answers questions about the project's paths and manifests, and reads each only when asked.
type tree struct {
	source
	paths     []string
	byBase    map[string][]string
	goModules []goModule
	crates    map[string]string // the root file of each library, by name
	packages  map[string]*npmPackage
	tsconfigs map[string]*tsconfig
}

func (t *tree) sortedPaths() []string {
	if t.paths == nil {
		t.paths = slices.Collect(t.Paths())
	}
	return t.paths
}

// withBase lists the files that have a name.
func (t *tree) withBase(name string) []string {
	paths, ok := t.byBase[name]
	if !ok {
		for _, p := range t.sortedPaths() {
			if rest, ok := strings.CutSuffix(p, name); ok && (rest == "" || rest[len(rest)-1] == '/') {
				paths = append(paths, p)
			}
		}
		if t.byBase == nil {
			t.byBase = map[string][]string{}
		}
		t.byBase[name] = paths
	}
	return paths
}

func (t *tree) hasFolder(dir string) bool { return len(below(t.sortedPaths(), dir)) > 0 }

// firstFile returns the first of some paths that is indexed, or "".
func (t *tree) firstFile(paths ...string) string {
	if i := slices.IndexFunc(paths, t.Has); i >= 0 {
		return paths[i]
	}
	return ""
}

// below returns the sorted paths that are anywhere under a folder.
func below(paths []string, dir string) []string {
	if dir == "." {
		return paths
	}
	first, _ := slices.BinarySearch(paths, dir+"/")
	end, _ := slices.BinarySearch(paths, dir+"0") // '0' follows '/'
	return paths[first:end]
}

// childrenOf returns the sorted paths that are directly in a folder.
func childrenOf(paths []string, dir string) (children []string) {
	skip := len(dir) + 1
	if dir == "." {
		skip = 0
	}
	for _, p := range below(paths, dir) {
		if !strings.Contains(p[skip:], "/") {
			children = append(children, p)
		}
	}
	return children
}

// upward yields a folder and those above it, ending with ".".
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// sharedFolders counts the leading folders that two paths have in common.
func sharedFolders(a, b string) (n int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}

// closest returns the path that shares the most folders with another, and of those the shortest.
func closest(paths []string, to string) string {
	if len(paths) == 0 {
		return ""
	}
	return slices.MaxFunc(paths, func(a, b string) int {
		return cmp.Or(sharedFolders(a, to)-sharedFolders(b, to), len(b)-len(a))
	})
}
