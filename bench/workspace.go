package bench

import (
	"context"
	"fmt"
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

	"github.com/leanctx/lean-ctx/internal/git"
)

// GoSource is the repo of queries about the src folder of the installed Go. Their commit is its version.
const GoSource = "go-src"

// Workspace lays out the tree that each query is asked of. It writes only in Scratch.
type Workspace struct {
	Repos    string // a folder of clones, each at OWNER/NAME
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
func (w Workspace) Each(ctx context.Context, queries []Query, visit func(Tree) error) error {
	return w.each(ctx, queries, func(repo string) string { return filepath.Join(w.Repos, repo) }, visit)
}

func (w Workspace) each(ctx context.Context, queries []Query, cloneOf func(repo string) string, visit func(Tree) error) (err error) {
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
	var repos []*repository
	byRepo := groupBy(queries, func(q Query) string { return q.Repo })
	for _, name := range slices.Sorted(maps.Keys(byRepo)) {
		repo := &repository{scratch: filepath.Join(w.Scratch, "repo-"+url.PathEscape(name)), clone: cloneOf(name)}
		find := repo.findCommits
		if name == GoSource {
			find = repo.findGoSource
		}
		if err := find(ctx, byRepo[name]); err != nil {
			return err
		}
		repos = append(repos, repo)
	}
	for _, repo := range repos {
		if err := repo.each(ctx, w.RootOnly, visit); err != nil {
			return err
		}
	}
	return nil
}

// repository is the plan for one repository's queries.
type repository struct {
	scratch string
	clone   string // what to check out, or "" if dir is used as it is
	dir     string
	commits []string
	queries map[string][]Query // by commit
}

func (r *repository) findCommits(ctx context.Context, queries []Query) (err error) {
	ids := map[string]string{}
	for _, q := range queries {
		if q.Repo == "" || q.Commit == "" {
			return fmt.Errorf(`%s: "repo" and "commit" are needed to pick a tree from a folder of clones`, q.Source)
		}
		if ids[q.Commit] == "" {
			if ids[q.Commit], err = git.Resolve(ctx, r.clone, q.Commit); err != nil {
				return fmt.Errorf("%s: %w", q.Source, err)
			}
		}
	}
	prefix, err := git.Prefix(ctx, r.clone)
	if err != nil {
		return err
	}
	r.dir = filepath.Join(r.scratch, "checkout", prefix)
	r.queries = groupBy(queries, func(q Query) string { return ids[q.Commit] })
	r.commits, err = git.ByDate(ctx, r.clone, slices.Sorted(maps.Keys(r.queries)))
	return err
}

func (r *repository) findGoSource(ctx context.Context, queries []Query) error {
	out, err := exec.CommandContext(ctx, "go", "env", "GOVERSION", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("%s: find Go's source: %w", queries[0].Source, err)
	}
	version, root, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	for _, q := range queries {
		if q.Commit != version {
			return fmt.Errorf("%s: the labels are for %s, but go is %s: set GOTOOLCHAIN=%[2]s", q.Source, q.Commit, version)
		}
	}
	r.clone, r.commits, r.queries = "", []string{version}, map[string][]Query{version: queries}
	r.dir, err = filepath.EvalSymlinks(filepath.Join(root, "src"))
	return err
}

func (r *repository) each(ctx context.Context, rootOnly bool, visit func(Tree) error) error {
	if err := os.MkdirAll(r.scratch, 0o700); err != nil {
		return err
	}
	// Another run with the same scratch folder would move the checkout under this one.
	lock := flock.New(filepath.Join(r.scratch, "lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	for _, commit := range r.commits {
		if r.clone != "" {
			if err := git.Checkout(ctx, r.clone, filepath.Join(r.scratch, "checkout"), commit); err != nil {
				return err
			}
		}
		if err := checkGold(r.dir, r.queries[commit]); err != nil {
			return err
		}
		byRoot := groupBy(r.queries[commit], func(q Query) string {
			if rootOnly {
				return path.Clean(q.Root)
			}
			return "."
		})
		for _, root := range slices.Sorted(maps.Keys(byRoot)) {
			index := filepath.Join(r.scratch, "index-"+url.PathEscape(root))
			if err := visit(Tree{filepath.Join(r.dir, root), index, rebase(byRoot[root], root)}); err != nil {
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

func groupBy[T any](items []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
