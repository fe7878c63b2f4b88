// Package find picks files and folders by name, as fd does, and arranges them as a tree.
package find

import (
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
)

// Query selects entries of a listing. The zero value selects them all.
type Query struct {
	// Pattern is a glob if it holds *, ?, [ or {, and otherwise a substring. It is
	// matched against the name, or against the relative path if it holds a slash.
	Pattern string
	// IgnoreCase is implied by a pattern without capitals, unless CaseSensitive is set.
	IgnoreCase, CaseSensitive bool
	Files, Dirs, Symlinks     bool // if any is set, only these kinds
	Extensions                []string
}

// A Finder is a compiled Query.
type Finder struct {
	query Query
	fold  bool
	glob  *walk.Globs
}

// New fails on a malformed glob.
func New(q Query) (f *Finder, err error) {
	lower := strings.ToLower(q.Pattern)
	f = &Finder{query: q, fold: q.IgnoreCase || !q.CaseSensitive && lower == q.Pattern}
	if f.fold {
		f.query.Pattern = lower
	}
	f.query.Pattern = strings.TrimPrefix(f.query.Pattern, "./")
	f.query.Extensions = nil
	for _, ext := range q.Extensions {
		f.query.Extensions = append(f.query.Extensions, "."+strings.ToLower(strings.TrimPrefix(ext, ".")))
	}
	if strings.ContainsAny(q.Pattern, "*?[{") {
		glob := f.query.Pattern
		if strings.HasPrefix(glob, "!") { // part of a name here, not a negation
			glob = `\` + glob
		}
		f.glob, err = walk.NewGlobs([]string{glob})
	}
	return f, err
}

// Find returns the selected paths in byte order. A folder's ends in a slash.
func (f *Finder) Find(listing *walk.Listing) (paths []string) {
	q := f.query
	all := !q.Files && !q.Dirs && !q.Symlinks
	for _, file := range listing.Files {
		if (all || q.Files) && f.matches(file.Path, false) {
			paths = append(paths, file.Path)
		}
	}
	for _, dir := range listing.Dirs {
		if (all || q.Dirs) && f.matches(dir, true) {
			paths = append(paths, dir+"/")
		}
	}
	for _, s := range listing.Skipped {
		if (s.Reason == walk.Symlink && (all || q.Symlinks) || s.Reason == walk.Special && all) && f.matches(s.Path, false) {
			paths = append(paths, s.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (f *Finder) matches(rel string, isDir bool) bool {
	name := path.Base(rel)
	if exts := f.query.Extensions; exts != nil && !slices.ContainsFunc(exts, func(ext string) bool {
		return len(name) > len(ext) && strings.EqualFold(name[len(name)-len(ext):], ext)
	}) {
		return false
	}
	if !strings.Contains(f.query.Pattern, "/") {
		rel = name
	}
	if f.fold {
		rel = strings.ToLower(rel)
	}
	// Brackets and braces are also common in names, as in [id].tsx.
	return strings.Contains(rel, f.query.Pattern) || f.glob != nil && f.glob.Match(rel, isDir) == walk.Include
}
