package bench

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/internal/git"
)

// GoSource is the repo of queries about the src folder of the installed Go. Their commit is its version.
const GoSource = "go-src"

// Workspace lays out the tree that each query is asked of. It writes only in Scratch.
type Workspace struct {
	// Repos is a folder of clones, each at OWNER/NAME. A query that names a repo is asked of that clone, at its commit.
	Repos string
	// Project takes the other queries: at their commit if they name one and no repo, and otherwise as it stands.
	Project  string
	Scratch  string // keeps checkouts and indexes between runs; a temporary folder if empty
	RootOnly bool   // give each query only its Root
}

// Tree is a folder to index, and the queries to ask of it.
type Tree struct {
	Dir      string
	IndexDir string  // the same for each commit of Dir, so that its index is updated and not rebuilt
	Queries  []Query // with gold paths relative to Dir
}

// Each visits the tree of every repository and commit that queries name, each
// repository's commits oldest first. A tree is valid until visit returns.
func (w Workspace) Each(ctx context.Context, queries []Query, visit func(Tree) error) (err error) {
	if w.Scratch == "" {
		if w.Scratch, err = os.MkdirTemp("", "lean-ctx-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(w.Scratch)
	}
	if w.Scratch, err = filepath.Abs(w.Scratch); err != nil {
		return err
	}
	// Find every commit first, so that a long run does not fail near its end.
	var plans []*plan
	bySource := groupBy(queries, w.sourceOf)
	for _, from := range slices.SortedFunc(maps.Keys(bySource), func(a, b source) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.dir, b.dir))
	}) {
		p, err := w.plan(ctx, from, bySource[from])
		if err != nil {
			return err
		}
		plans = append(plans, p)
	}
	for _, p := range plans {
		if err := p.each(ctx, w.RootOnly, visit); err != nil {
			return err
		}
	}
	return nil
}

// source is where a query's tree comes from.
type source struct {
	kind sourceKind
	dir  string
}

type sourceKind int

const (
	workingTree sourceKind = iota
	clone
	installedGo
)

func (w Workspace) sourceOf(q Query) source {
	switch {
	case w.Repos != "" && q.Repo == GoSource:
		return source{kind: installedGo}
	case w.Repos != "" && q.Repo != "":
		return source{clone, filepath.Join(w.Repos, q.Repo)}
	case q.Repo == "" && q.Commit != "":
		return source{clone, w.Project}
	}
	return source{workingTree, w.Project}
}

// plan is the visits to one source.
type plan struct {
	source
	scratch string
	tree    string // the source itself, or its checkout
	commits []string
	queries map[string][]Query // by commit
}

func (w Workspace) plan(ctx context.Context, from source, queries []Query) (p *plan, err error) {
	if from.kind == installedGo {
		if from.dir, err = goSourceDir(ctx, queries); err != nil {
			return nil, err
		}
	}
	if from.dir, err = filepath.Abs(from.dir); err != nil {
		return nil, err
	}
	scratch := filepath.Join(w.Scratch, fmt.Sprintf("%s-%x", filepath.Base(from.dir), xxh3.HashString(from.dir)+uint64(from.kind)))
	if from.kind != clone {
		return &plan{from, scratch, from.dir, []string{""}, map[string][]Query{"": queries}}, nil
	}
	ids := map[string]string{}
	for _, q := range queries {
		if q.Commit == "" {
			return nil, fmt.Errorf(`%s: "commit" is missing`, q.Source)
		}
		if ids[q.Commit] == "" {
			if ids[q.Commit], err = git.Resolve(ctx, from.dir, q.Commit); err != nil {
				return nil, fmt.Errorf("%s: %w", q.Source, err)
			}
		}
	}
	prefix, err := git.Prefix(ctx, from.dir)
	if err != nil {
		return nil, err
	}
	byCommit := groupBy(queries, func(q Query) string { return ids[q.Commit] })
	commits, err := git.ByDate(ctx, from.dir, slices.Sorted(maps.Keys(byCommit)))
	return &plan{from, scratch, filepath.Join(scratch, "checkout", prefix), commits, byCommit}, err
}

// goSourceDir finds the src folder of the Go release that the queries name. The go command fetches one that it lacks.
func goSourceDir(ctx context.Context, queries []Query) (string, error) {
	release := queries[0].Commit
	for _, q := range queries {
		if !version.IsValid(q.Commit) || q.Commit != release {
			return "", fmt.Errorf("%s: the commit is %q: give all go-src queries one Go release, such as go1.26.8", q.Source, q.Commit)
		}
	}
	cmd := exec.CommandContext(ctx, "go", "env", "GOROOT")
	// Inside a module, its go.mod may refuse an older release.
	cmd.Dir, cmd.Env = string(filepath.Separator), append(os.Environ(), "GOTOOLCHAIN="+release)
	root, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: find the source of %s: %w", queries[0].Source, release, err)
	}
	return filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(root)), "src"))
}

func (p *plan) each(ctx context.Context, rootOnly bool, visit func(Tree) error) error {
	if err := os.MkdirAll(p.scratch, 0o700); err != nil {
		return err
	}
	// Another run with the same scratch folder would move the checkout under this one.
	lock := flock.New(filepath.Join(p.scratch, "lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	for _, commit := range p.commits {
		if p.kind == clone {
			if err := git.Checkout(ctx, p.dir, filepath.Join(p.scratch, "checkout"), commit); err != nil {
				return err
			}
		}
		if err := checkGold(p.tree, p.queries[commit]); err != nil {
			return err
		}
		byRoot := groupBy(p.queries[commit], func(q Query) string {
			if rootOnly {
				return path.Clean(q.Root)
			}
			return "."
		})
		for _, root := range slices.Sorted(maps.Keys(byRoot)) {
			index := filepath.Join(p.scratch, "index-"+url.PathEscape(root))
			if err := visit(Tree{filepath.Join(p.tree, root), index, rebase(byRoot[root], root)}); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkGold makes sure that no label is out of reach, which would pass for a miss.
func checkGold(dir string, queries []Query) error {
	for _, q := range queries {
		for _, gold := range q.Gold {
			if info, err := os.Stat(filepath.Join(dir, gold.Path)); err != nil || info.IsDir() {
				return fmt.Errorf("%s: the gold path %s is not a file in %s", q.Source, gold.Path, dir)
			}
		}
	}
	return nil
}

// rebase makes gold paths relative to root. Those outside it stay, and count as missed.
func rebase(queries []Query, root string) []Query {
	for i := range queries {
		gold := slices.Clone(queries[i].Gold)
		for j := range gold {
			gold[j].Path, _ = filepath.Rel(root, gold[j].Path) // both are relative and clean
		}
		queries[i].Gold = gold
	}
	return queries
}

func groupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
