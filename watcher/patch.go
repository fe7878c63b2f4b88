package watcher

import (
	"slices"
	"sort"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
)

func filePath(f walk.File) string { return f.Path }
func skipPath(s walk.Skip) string { return s.Path }
func dirPath(dir string) string   { return dir }

func sortListing(l *walk.Listing) {
	sortBy(l.Files, filePath)
	sortBy(l.Skipped, skipPath)
	slices.Sort(l.Dirs)
}

func sortBy[T any](items []T, path func(T) string) {
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(path(a), path(b)) })
}

// patched replaces what a listing holds at and below some paths with what was
// found there. It returns the old listing itself if neither has anything there.
func patched(old *walk.Listing, paths []string, found *walk.Listing) *walk.Listing {
	files, newFiles := patch(old.Files, paths, found.Files, filePath)
	dirs, newDirs := patch(old.Dirs, paths, found.Dirs, dirPath)
	skipped, newSkipped := patch(old.Skipped, paths, found.Skipped, skipPath)
	if !newFiles && !newDirs && !newSkipped {
		return old
	}
	return &walk.Listing{Files: files, Dirs: dirs, Skipped: skipped}
}

func patch[T any](old []T, paths []string, found []T, path func(T) string) (_ []T, touched bool) {
	from := func(p string) int { return sort.Search(len(old), func(i int) bool { return path(old[i]) >= p }) }
	var drop []int
	for _, p := range paths {
		for _, span := range [][2]string{{p, p + "\x00"}, {p + "/", p + "0"}} { // '0' follows '/'
			for i, end := from(span[0]), from(span[1]); i < end; i++ {
				drop = append(drop, i)
			}
		}
	}
	if len(drop)+len(found) == 0 {
		return old, false
	}
	slices.Sort(drop)
	drop = slices.Compact(drop)
	merged := make([]T, 0, len(old)-len(drop)+len(found))
	for i, item := range old {
		if len(drop) > 0 && drop[0] == i {
			drop = drop[1:]
			continue
		}
		for len(found) > 0 && path(found[0]) < path(item) {
			merged, found = append(merged, found[0]), found[1:]
		}
		merged = append(merged, item)
	}
	return append(merged, found...), true
}
