package readers

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/graph"
)

const (
	maxNeighbors = 3
	maxEdgeNames = 3
)

// present drops the links to files that have gone. The index may be out of date, which is also why no line of it is shown.
func present(links []graph.Link, snapshot *index.Snapshot) (kept []graph.Link) {
	for i, link := range links {
		if len(kept) > maxNeighbors { // the rest are only counted
			return append(kept, links[i:]...)
		}
		if _, err := os.Lstat(filepath.Join(snapshot.Root(), link.Path)); err == nil {
			kept = append(kept, link)
		}
	}
	return kept
}

// users lists the files that use f, tests last.
func users(f *File, snapshot *index.Snapshot) []graph.Link {
	var code, tests []graph.Link
	for _, link := range graph.Of(snapshot).UsedBy(f.Path) {
		if document.TraitsOf(link.Path, nil).Has(document.Test) {
			tests = append(tests, link)
		} else {
			code = append(code, link)
		}
	}
	return present(append(code, tests...), snapshot)
}

// usedBy is a map's line of the files that use f. The snapshot may be nil.
func usedBy(f *File, snapshot *index.Snapshot) string {
	if snapshot == nil {
		return ""
	}
	var paths []string
	for _, link := range users(f, snapshot) {
		paths = append(paths, Printable(link.Path))
	}
	if len(paths) == 0 {
		return ""
	}
	return "  used by: " + list(paths, maxNeighbors) + "\n"
}

// autoContext names the files that f uses and that use it, with the definitions between them. It is empty without an index.
func (r *Reader) autoContext(f *File) (block string) {
	_ = r.Stored(func(snapshot *index.Snapshot) error { // the read does not depend on it
		if block = ""; snapshot != nil {
			block = edges("uses", present(graph.Of(snapshot).Uses(f.Path), snapshot)) + edges("used by", users(f, snapshot))
		}
		return nil
	})
	if block == "" {
		return ""
	}
	return "--- AUTO CONTEXT ---\n" + block + "---\n"
}

func edges(title string, links []graph.Link) string {
	if len(links) == 0 {
		return ""
	}
	parts := make([]string, len(links))
	for i, link := range links[:min(len(links), maxNeighbors+1)] {
		if parts[i] = Printable(link.Path); len(link.Names) > 0 {
			parts[i] += " (" + strings.Join(link.Names[:min(len(link.Names), maxEdgeNames)], ", ") + ")"
		}
	}
	return title + ": " + list(parts, maxNeighbors) + "\n"
}
