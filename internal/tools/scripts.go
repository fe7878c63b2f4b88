package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/retrieval/find"
)

func scriptTools() []*Tool {
	where := []Param{{Name: "path", Type: String}, {Name: "paths", Type: Strings, Hidden: true}, {Name: "respect_gitignore", Type: Boolean, Hidden: true}}
	return []*Tool{{
		Name:        "ctx_search",
		Description: "Find lines by regex, as ripgrep does; (?i) ignores case. Grouped by file and enclosing symbol.",
		Params: slices.Concat(queryParams, where, []Param{
			{Name: "queries", Type: Objects, Hidden: true},
			{Name: "action", Type: String, Enum: []string{"regex"}, Hidden: true},
		}),
		Profile: Minimal,
		Run:     runGrep,
	}, {
		Name:        "ctx_glob",
		Description: "Find files by glob or part of their name.",
		Params:      slices.Concat([]Param{{Name: "pattern", Type: String, Required: true}, {Name: "max_results", Type: Integer}}, where),
		Profile:     Standard,
		Run:         runGlob,
	}, {
		Name:        "ctx_tree",
		Description: "List a folder as a tree, with file counts.",
		Params:      slices.Concat([]Param{{Name: "depth", Type: Integer}, {Name: "show_hidden", Type: Boolean}}, where),
		Profile:     Minimal,
		Run:         runTree,
	}}
}

// pathArgs returns the places that a call names, or the root.
func pathArgs(args Args) []string {
	paths := slices.Clone(args.Strings("paths"))
	if args.String("path") != "" || len(paths) == 0 {
		paths = append(paths, cmp.Or(args.String("path"), "."))
	}
	return paths
}

func ignoresNothing(env *Env, args Args) bool {
	if args.Has("respect_gitignore") {
		return !args.Bool("respect_gitignore")
	}
	return !env.Settings.Index.RespectGitignore
}

// countArg returns an argument that must be from 1 to most.
func countArg(args Args, name string, otherwise, most int) (int, error) {
	n := args.Int(name)
	if args.Has(name) && (n < 1 || n > most) {
		return 0, fmt.Errorf("%s is %d: use 1 to %d", name, n, most)
	}
	return cmp.Or(n, otherwise), nil
}

// findIn returns what finder selects in a folder, less the secret paths, and the folder as answers name it.
func findIn(ctx context.Context, env *Env, args Args, folder string, finder *find.Finder) (dir string, paths []string, notes notes, err error) {
	abs, err := env.Jail.Resolve(folder)
	if err != nil {
		return "", nil, nil, err
	}
	dir = env.Relative(abs)
	if err := CheckFolder(abs, dir); err != nil {
		return "", nil, nil, err
	}
	options := walk.Options{NamesOnly: true, NoIgnore: ignoresNothing(env, args)}
	listing := watchedBelow(ctx, env, dir, options)
	if listing == nil {
		if listing, err = walk.List(ctx, abs, options); err != nil {
			return "", nil, nil, err
		}
	}
	all := finder.Find(listing)
	prefix := strings.TrimPrefix(dir+"/", "./")
	paths = slices.DeleteFunc(all, func(p string) bool { return env.Jail.IsSecret(prefix + strings.TrimSuffix(p, "/")) })
	notes.addUnreadable(dir, listing.Skipped)
	notes.addCount(len(all)-len(paths), "secret path", "left out")
	return dir, paths, notes, nil
}

// watched returns a watcher's listing of the root, if there is one that covers a folder under the same ignore rules.
func watched(ctx context.Context, env *Env, dir string, options walk.Options) *walk.Listing {
	if options.NoIgnore != env.Settings.Index.RespectGitignore {
		if listing := env.Project.Watched(ctx); listing != nil && (dir == "." || slices.Contains(listing.Dirs, dir)) {
			return listing
		}
	}
	return nil
}

// passedOver reports whether the index leaves out something that the tools still look into.
func passedOver(skip walk.Skip) bool { return skip.Reason == walk.Dependencies || skip.Unreadable() }

// watchedBelow returns what a walk of a folder would, or nil if that takes a walk.
func watchedBelow(ctx context.Context, env *Env, dir string, options walk.Options) *walk.Listing {
	all, below := watched(ctx, env, dir, options), &walk.Listing{}
	if all == nil {
		return nil
	}
	prefix := strings.TrimPrefix(dir+"/", "./")
	for _, skip := range all.Skipped {
		if rel, ok := strings.CutPrefix(skip.Path, prefix); ok && passedOver(skip) {
			return nil
		} else if ok {
			below.Skipped = append(below.Skipped, walk.Skip{Path: rel, Reason: skip.Reason})
		}
	}
	if dir == "." {
		return all
	}
	for _, file := range filesBelow(all.Files, prefix) {
		below.Files = append(below.Files, walk.File{Path: file.Path[len(prefix):]})
	}
	for _, folder := range all.Dirs {
		if rel, ok := strings.CutPrefix(folder, prefix); ok {
			below.Dirs = append(below.Dirs, rel)
		}
	}
	return below
}

// CheckFolder says why there is no folder at a path, calling it name.
func CheckFolder(path, name string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder", name)
	}
	return nil
}

func runGlob(ctx context.Context, env *Env, args Args) (Output, error) {
	limit, err := countArg(args, "max_results", 200, 5000)
	if err != nil {
		return Output{}, err
	}
	finder, err := find.New(find.Query{Pattern: args.String("pattern"), Files: true, Dirs: true})
	if err != nil {
		return Output{}, err
	}
	var lines []string
	var all notes
	for _, folder := range pathArgs(args) {
		dir, paths, notes, err := findIn(ctx, env, args, folder, finder)
		if err != nil {
			return Output{}, err
		}
		for _, p := range paths {
			lines = append(lines, Printable(strings.TrimPrefix(dir+"/"+p, "./")))
		}
		all = append(all, notes...)
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	shown := lines[:linesThatFit(lines[:min(limit, len(lines))], env.MaxBytes)]
	all.addCount(len(lines)-len(shown), "more path", "match: narrow the pattern or raise max_results")
	if len(lines) == 0 {
		shown = []string{"No paths match."}
	}
	return Output{Text: all.after(shown)}, nil
}

// The depth of a tree by default, and at most.
const (
	TreeDepth    = 3
	MaxTreeDepth = 10
)

// Unless a depth is given, a tree is made shallower until it has no more lines than this: some 1,500 tokens.
const maxTreeLines = 250

func runTree(ctx context.Context, env *Env, args Args) (Output, error) {
	wanted, err := countArg(args, "depth", TreeDepth, MaxTreeDepth)
	if err != nil {
		return Output{}, err
	}
	finder, err := find.New(find.Query{Files: true, Dirs: true}) // not links, which may leave the root
	if err != nil {
		return Output{}, err
	}
	folders := pathArgs(args)
	var lines []string
	var all notes
	for _, folder := range folders {
		dir, paths, notes, err := findIn(ctx, env, args, folder, finder)
		if err != nil {
			return Output{}, err
		}
		depth := wanted
		nodes, hidden := find.Tree(paths, depth, args.Bool("show_hidden"))
		for !args.Has("depth") && len(nodes) > maxTreeLines && depth > 1 {
			depth--
			nodes, hidden = find.Tree(paths, depth, args.Bool("show_hidden"))
		}
		if depth < wanted {
			notes.add("shown to depth %d: give a path or a depth for more", depth)
		}
		notes.addCount(hidden, "hidden name", "left out: use show_hidden")
		if len(folders) > 1 {
			lines = append(lines, "-- "+Printable(path.Clean(dir))+" --")
		}
		lines, all = append(lines, TreeLines(nodes)...), append(all, notes...)
	}
	shown := lines[:linesThatFit(lines, env.MaxBytes)]
	all.addCount(len(lines)-len(shown), "more line", "left out: give a path or a smaller depth")
	if len(lines) == 0 {
		shown = []string{"No files."}
	}
	return Output{Text: all.after(shown)}, nil
}

// TreeLines indents nodes by their depth, and gives each folder's number of files.
func TreeLines(nodes []find.Node) []string {
	lines := make([]string, len(nodes))
	for i, n := range nodes {
		lines[i] = strings.Repeat("  ", n.Depth-1) + Printable(n.Name)
		if strings.HasSuffix(n.Name, "/") {
			lines[i] += fmt.Sprintf(" (%d)", n.Files)
		}
	}
	return lines
}
