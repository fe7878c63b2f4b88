// Package walk lists a project's files as git would, without running git.
//
// Hidden files are listed. Symbolic links are never followed, and nothing but
// folders and git's own rule files is opened.
package walk

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"
	"golang.org/x/sys/unix"
)

// Skip is something that no ignore rule excludes and that is not listed.
type Skip struct{ Path, Reason string }

// The reasons for a Skip. Any other reason starts with "unreadable: ".
const (
	Symlink      = "symlink"
	Special      = "special file"
	Worktree     = "nested worktree"
	Dependencies = "installed dependencies"
)

const unreadable = "unreadable: "

// Unreadable reports whether an error, and not a policy, caused the skip.
func (s Skip) Unreadable() bool { return strings.HasPrefix(s.Reason, unreadable) }

// Listing is the result of a walk, in no particular order. Dirs leaves out the root.
type Listing struct {
	Files   []File
	Dirs    []string
	Skipped []Skip
}

// Options narrows or widens a walk. The zero value lists what
// `git ls-files -co --exclude-standard` does, less what .ignore files exclude.
type Options struct {
	// Within, if set, limits the walk to these files and subtrees. Each gets
	// the verdict that a whole walk would give it; a missing one yields nothing.
	Within []string
	// SkipDependencies leaves out node_modules and virtual environments.
	SkipDependencies bool
	// EnterDir is called before a folder is read, so that a watcher misses
	// nothing. The root is ".". Calls are concurrent.
	EnterDir func(rel string)
	// NoIgnore turns every ignore file off.
	NoIgnore bool
	// RulesOnly ignores even the files that git tracks, as ripgrep and fd do.
	RulesOnly bool
	// Override is asked before the ignore files are. Calls are concurrent.
	Override func(rel string, isDir bool) Verdict
	// NamesOnly fills in only each file's Path, which saves a system call a file.
	NamesOnly bool
	// MaxDepth, if set, is the most elements that a listed path has.
	MaxDepth int
}

// List walks the folder root.
func List(ctx context.Context, root string, opts Options) (*Listing, error) {
	resolved, err := realPath(root)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Open(resolved, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: root, Err: err}
	}
	defer unix.Close(fd)

	w := &walker{Options: opts, rootFD: fd, root: withSlash(resolved)}
	top := folder{path: w.root, only: newSelection(opts.Within)}
	top.scope, _ = scopeAbove(w.root)
	pending := newQueue(top)
	workers := make([]worker, min(runtime.GOMAXPROCS(0), maxWorkers))
	var wg conc.WaitGroup
	for i := range workers {
		workers[i].walker = w
		wg.Go(func() { pending.drain(ctx, workers[i].read) })
	}
	wg.Wait()
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("listing %s: %w", root, err)
	}

	all := workers[0].found
	for _, k := range workers[1:] {
		all.Files = append(all.Files, k.found.Files...)
		all.Dirs = append(all.Dirs, k.found.Dirs...)
		all.Skipped = append(all.Skipped, k.found.Skipped...)
	}
	return &all, nil
}

// More threads than this only contend for the kernel's directory locks.
const maxWorkers = 12

func realPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

func withSlash(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }

// A selection is a tree of the names to visit. Nil selects everything.
type selection map[string]selection

func newSelection(paths []string) selection {
	var all selection
	if len(paths) > 0 {
		all = selection{}
	}
	for _, p := range paths {
		if p = path.Clean(p); p == "." {
			return nil
		}
		all.add(p)
	}
	return all
}

func (s selection) add(p string) {
	name, rest, nested := strings.Cut(p, "/")
	below, seen := s[name]
	switch {
	case !nested:
		s[name] = nil
	case !seen:
		s[name] = selection{}
		s[name].add(rest)
	case below != nil:
		below.add(rest)
	}
}

// A folder is one unit of work.
type folder struct {
	path  string // absolute, with a final slash
	depth int
	scope scope // the rules of the folders above
	only  selection
}

type walker struct {
	Options
	root   string // absolute, with a final slash
	rootFD int
}

type worker struct {
	*walker
	reader dirReader
	found  Listing
}

// read lists one folder and appends its subfolders to next.
func (w *worker) read(dir folder, next []folder) []folder {
	rel := "."
	if dir.depth > 0 {
		rel = dir.path[len(w.root) : len(dir.path)-1]
	}
	whole := dir.only == nil
	if whole && w.EnterDir != nil {
		w.EnterDir(rel)
	}
	fd, err := unix.Openat(w.rootFD, rel, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		w.fail(rel, err)
		return next
	}
	defer unix.Close(fd)
	entries, err := w.reader.read(fd, dir.path)
	if err != nil {
		w.fail(rel, err)
		return next
	}

	marks := marksOf(entries, len(dir.path))
	if dir.depth > 0 {
		reason := w.reasonToSkip(dir, marks)
		switch {
		case reason != "" && whole:
			w.skip(rel, reason)
			return next
		case reason != "":
			return next
		case whole:
			w.found.Dirs = append(w.found.Dirs, rel)
		}
	}
	if dir.depth == w.MaxDepth && w.MaxDepth > 0 {
		return next
	}
	rules := dir.scope.enter(dir.path, marks)

	for _, e := range entries {
		name, rel := e.path[len(dir.path):], e.path[len(w.root):]
		only, selected := dir.only[name]
		if name == ".git" || !whole && !selected || only != nil && e.kind != kindDir {
			continue
		}
		below, keep := w.judge(rules, e, name)
		switch {
		case !keep:
		case e.kind == kindDir:
			next = append(next, folder{path: e.path + "/", depth: dir.depth + 1, scope: below, only: only})
		case e.kind == kindSymlink:
			w.skip(rel, Symlink)
		case e.kind == kindSpecial:
			w.skip(rel, Special)
		case w.NamesOnly:
			w.found.Files = append(w.found.Files, File{Path: rel})
		default:
			var st unix.Stat_t
			if err := unix.Fstatat(fd, name, &st, unix.AT_SYMLINK_NOFOLLOW); err != nil {
				w.fail(rel, err)
			} else {
				w.found.Files = append(w.found.Files, newFile(rel, &st))
			}
		}
	}
	return next
}

// judge says whether to keep an entry, and gives the scope for what is below it.
func (w *walker) judge(rules scope, e entry, name string) (below scope, keep bool) {
	isDir := e.kind == kindDir
	if w.Override != nil {
		if v := w.Override(e.path[len(w.root):], isDir); v != Undecided {
			return rules, v == Include
		}
	}
	if w.NoIgnore {
		return rules, true
	}
	if v := rules.dotIgnore.match(e.path, name, isDir); v != Undecided {
		return rules, v == Include
	}
	if !rules.trackedOnly && rules.git.match(e.path, name, isDir) != Exclude {
		return rules, true
	}
	rules.trackedOnly = true
	return rules, !w.RulesOnly && rules.repo.tracks(e.path, isDir)
}

func (w *walker) reasonToSkip(dir folder, marks mark) string {
	switch {
	case marks&hasGit != 0 && dir.scope.repo != nil && isLinkedWorktree(dir.path):
		return Worktree
	case w.SkipDependencies && (marks&hasEnvironment != 0 || slices.Contains(dependencyFolders, path.Base(dir.path))):
		return Dependencies
	}
	return ""
}

var dependencyFolders = []string{"node_modules", "bower_components", "jspm_packages", "__pypackages__"}

// InDependencies reports whether a slash-separated path lies in a folder whose name marks installed dependencies.
func InDependencies(file string) bool {
	return slices.ContainsFunc(dependencyFolders, func(name string) bool { return strings.Contains("/"+file, "/"+name+"/") })
}

func (w *worker) skip(rel, reason string) {
	w.found.Skipped = append(w.found.Skipped, Skip{rel, reason})
}

// fail records an error, unless it only shows that the entry went away during the walk.
func (w *worker) fail(rel string, err error) {
	if !vanished(err) {
		w.skip(rel, unreadable+err.Error())
	}
}
