package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/leanctx/lean-ctx/index/walk"
)

// RaceUpkeep times what keeps an index fresh, in a copy of a tree. The peer of each job is a cold index of that copy.
// With several copies, it also times them as one project against one.
func RaceUpkeep(ctx context.Context, binary, tree string, runs, copies int) ([]Race, error) {
	work, err := os.MkdirTemp("", "lean-ctx-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	t := &track{ctx: ctx, tree: work + "/main", cache: work + "/cache", runs: runs}
	files, err := t.makeRepository(tree)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(files, func(a, b walk.File) int { return int(a.Size - b.Size) })

	t.race("eight cold processes at once", t.cold(indexFolder, together(8, t.program(binary, "search", speedQueries[0]))), t.cold(indexFolder, t.search(binary)))
	if t.err != nil {
		return nil, t.err
	}
	cold := func() (Lap, error) { return t.races[0].Peer, nil }
	t.race("a new worktree", func() (Lap, error) {
		worktree := *t
		if worktree.tree, err = os.MkdirTemp(work, "worktree"); err != nil {
			return Lap{}, err
		}
		defer os.RemoveAll(worktree.tree)
		return after(func() error { return t.git("worktree", "add", "--detach", worktree.tree) }, worktree.search(binary))()
	}, cold)
	t.race("a branch that changes one file in 20", after(func() error { return t.newBranch(files) }, t.search(binary)), cold)
	t.race("back to the branch before", after(func() error { return t.git("checkout", "-") }, t.search(binary)), cold)
	err = t.withServer(binary, func(s *server) {
		t.runs = runs * warmLaps
		// Nine in ten files are smaller than this one.
		t.race("an edit, then a server's query", after(func() error { return t.edit(files[len(files)*9/10]) }, s.search()), cold)
	})
	if t.runs = runs; copies > 1 && err == nil && t.err == nil {
		err = t.raceCopies(binary, work+"/copies", files, copies)
	}
	return t.races, errors.Join(t.err, err)
}

// together adds up the CPU time of n runs at once.
func together(n int, run runner) runner {
	return func() (all Lap, err error) {
		start, runs := time.Now(), pool.NewWithResults[Lap]().WithErrors()
		for range n {
			runs.Go(run)
		}
		laps, err := runs.Wait()
		for _, lap := range laps {
			all = Lap{time.Since(start), all.CPU + lap.CPU, lap.Lines, max(all.Peak, lap.Peak)}
		}
		return all, err
	}
}

func (t *track) withServer(binary string, use func(*server)) error {
	s, err := t.server(binary)
	if err != nil {
		return err
	}
	use(s)
	return s.stop()
}

func (t *track) git(args ...string) error {
	settings := []string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false", "-c", "gc.auto=0"}
	if out, err := t.command("git", append(settings, args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, out)
	}
	return nil
}

// makeRepository copies a tree's files, on top of its history if it has one.
func (t *track) makeRepository(from string) ([]walk.File, error) {
	listing, err := walk.List(t.ctx, from, walk.Options{SkipDependencies: true})
	if err != nil || len(listing.Files) == 0 {
		return nil, errors.Join(fmt.Errorf("no files in %s", from), err)
	}
	files := listing.Files
	if err := os.Mkdir(t.tree, 0o700); err != nil {
		return nil, err
	}
	start := []string{"init"}
	if _, err := os.Stat(filepath.Join(from, ".git")); err == nil {
		start = []string{"clone", "--shared", "--no-checkout", from, "."}
	}
	return files, errors.Join(t.git(start...), copyFiles(from, t.tree, files), t.git("add", "-Af"), t.git("commit", "--allow-empty", "-m", "copy"))
}

func copyFiles(from, to string, files []walk.File) error {
	for _, f := range files {
		data, err := os.ReadFile(filepath.Join(from, f.Path))
		name := filepath.Join(to, f.Path)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func (t *track) edit(f walk.File) error {
	file, err := os.OpenFile(filepath.Join(t.tree, f.Path), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, "//", time.Now().UnixNano())
	return errors.Join(err, file.Close())
}

func (t *track) newBranch(files []walk.File) error {
	err := t.git("switch", "-c", fmt.Sprint("branch", time.Now().UnixNano()))
	for i := 0; i < len(files) && err == nil; i += 20 {
		err = t.edit(files[i])
	}
	return errors.Join(err, t.git("commit", "-am", "change"))
}

func (t *track) raceCopies(binary, folder string, files []walk.File, copies int) error {
	large := &track{ctx: t.ctx, tree: folder, cache: t.cache + "-copies"}
	for i := range copies {
		if err := copyFiles(t.tree, filepath.Join(folder, "copy"+strconv.Itoa(i)), files); err != nil {
			return err
		}
	}
	if err := large.git("init"); err != nil {
		return err
	}
	name := fmt.Sprintf("%d files against %d: ", copies*len(files), len(files))
	t.race(name+"cold", large.cold(indexFolder, large.search(binary)), t.cold(indexFolder, t.search(binary)))
	var err error
	largeErr := large.withServer(binary, func(ofLarge *server) {
		err = t.withServer(binary, func(ofOne *server) {
			t.runs *= 5 * warmLaps
			t.race(name+"a server's query", ofLarge.search(), ofOne.search())
		})
	})
	return errors.Join(largeErr, err)
}
