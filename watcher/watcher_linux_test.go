package watcher

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/sample"
)

func watch(t *testing.T, root string) *Watcher {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	w := New(root, t.TempDir(), walk.Options{SkipDependencies: true})
	w.admit = func(string) error { return nil } // whatever file system the tests run on
	t.Cleanup(w.Close)
	return w
}

// agree checks the watcher's listing against a plain walk.
func agree(t *testing.T, w *Watcher, step string) *walk.Listing {
	t.Helper()
	listing, err := w.List(t.Context())
	sample.Check(t, err)
	want, err := walk.List(t.Context(), w.root, w.options)
	sample.Check(t, err)
	got := &walk.Listing{Files: slices.Clone(listing.Files), Dirs: slices.Clone(listing.Dirs), Skipped: slices.Clone(listing.Skipped)}
	sortListing(want)
	if !w.watching() {
		sortListing(got)
	}
	if !slices.Equal(got.Files, want.Files) || !slices.Equal(got.Dirs, want.Dirs) || !slices.Equal(got.Skipped, want.Skipped) {
		t.Fatalf("after %s:\n got %v\nwant %v", step, got, want)
	}
	return listing
}

func TestRandomEdits(t *testing.T) {
	p := sample.New(t, 1, 20)
	w := watch(t, p.Root)
	for round := range 150 {
		agree(t, w, fmt.Sprint("round ", round))
		for range 1 + round%3 {
			p.Edit()
		}
	}
	if state, _ := Describe(w.dir); state != "watching" {
		t.Errorf("the watcher is %s", state)
	}
	w.Close()
	if state, _ := Describe(w.dir); state != "off" {
		t.Errorf("a closed watcher is %s", state)
	}
}

func TestEditsWhileListing(t *testing.T) {
	p := sample.New(t, 2, 20)
	w := watch(t, p.Root)
	for range 10 {
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan struct{})
		go func() {
			defer close(done)
			for ctx.Err() == nil {
				_, _ = w.List(ctx)
			}
		}()
		for range 20 {
			p.Edit()
		}
		cancel()
		<-done
		agree(t, w, "a burst")
	}
}

func TestRulesLinksAndFolders(t *testing.T) {
	root := filepath.Join(sample.New(t, 3, 0).Root, "parent/project")
	sample.Write(t, root, "a/b/x.go", "")
	w := watch(t, root)
	for _, step := range []string{
		"git init -q; echo > a/y.log",
		"echo '*.log' > .gitignore",
		"git add -f a/y.log",
		"echo b > a/.gitignore",
		"mkdir a/b/new; echo > a/b/new/z.go",
		"rm a/.gitignore",
		"echo 1 >> a/b/new/z.go",
		"echo x.go >> .git/info/exclude",
		"mkdir -p ~/.config/git; echo z.go > ~/.config/git/ignore",
		"echo y.log > ../.ignore",
		"git init -q sub; echo > sub/s.go",
		"echo s.go >> sub/.git/info/exclude",
		"mkdir -p node_modules/m env/lib; echo > node_modules/m/m.js; echo > env/lib/e.py",
		"echo > env/pyvenv.cfg",
		"rm env/pyvenv.cfg",
		"mkfifo a/pipe; ln -s . a/loop; echo > \"$(printf 'caf\\351')\"",
		"echo > one; ln one a/two",
		"echo 1 >> a/two",
		"mv a/two ..",
		"echo 2 >> ../two",
		"mv env ../out",
		"echo 1 >> ../out/lib/e.py; mv ../out in",
		"echo 2 >> in/lib/e.py",
		"mkdir empty",
		"mv -T in empty",
		"echo 3 >> empty/lib/e.py",
		"rm -r empty; mkdir -p empty/lib",
		"echo > empty/lib/f.py",
		"rm -r empty; echo > empty",
		"cd ../..; mv parent moved; mkdir -p parent/project; echo > parent/project/new.go",
		"cd ..; rm -r project; mkdir project",
		"echo > newer.go",
	} {
		agree(t, w, "no change")
		for w.tree.stale { // or the next listing would be a whole walk, whatever the events say
			time.Sleep(20 * time.Millisecond)
			agree(t, w, "a pause")
		}
		cmd := exec.Command("sh", "-ec", step)
		cmd.Dir = root
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step, err, out)
		}
		agree(t, w, step)
	}
}

func TestIgnoredChangesKeepTheListing(t *testing.T) {
	p := sample.New(t, 4, 5)
	sample.Write(t, p.Root, ".gitignore", "*.log\n")
	w := watch(t, p.Root)
	if w.Watched(t.Context()) != nil {
		t.Error("Watched started a walk")
	}
	before := agree(t, w, "the start")
	sample.Write(t, p.Root, "build.log", "")
	sample.Check(t, os.RemoveAll(w.dir))
	if w.Watched(t.Context()) != before {
		t.Error("the listing was made again")
	}
}

func TestOverflow(t *testing.T) {
	limit, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	n, _ := strconv.Atoi(strings.TrimSpace(string(limit)))
	if n == 0 || n > 100_000 {
		t.Skip("the queue is too long to fill")
	}
	p := sample.New(t, 5, 5)
	sample.Write(t, p.Root, "other", "")
	w := watch(t, p.Root)
	agree(t, w, "the start")
	w.tree.events.mu.Lock() // stalls the reader
	for i := range n + 5000 {
		sample.Check(t, os.Chmod(filepath.Join(p.Root, []string{"go.mod", "other"}[i%2]), 0o600))
	}
	sample.Write(t, p.Root, "unannounced.go", "")
	w.tree.events.mu.Unlock()
	agree(t, w, "an overflow")
	p.Edit()
	agree(t, w, "an edit")
}

func TestOutOfWatches(t *testing.T) {
	p := sample.New(t, 6, 5)
	w := watch(t, p.Root)
	w.admit = func(folder string) error {
		if filepath.Base(folder) == "late" {
			return syscall.ENOSPC
		}
		return nil
	}
	agree(t, w, "the start")
	for _, name := range []string{"late/a.go", "late/b.go"} {
		sample.Write(t, p.Root, name, "")
		agree(t, w, name)
	}
	if state, reason := Describe(w.dir); state != "scanning" || !strings.Contains(reason, "max_user_watches") || w.Watched(t.Context()) != nil {
		t.Errorf("the watcher is %s: %s", state, reason)
	}
}

func TestRunFoldsBurstsAndThenRests(t *testing.T) {
	p := sample.New(t, 7, 5)
	w := watch(t, p.Root)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	const burst = 200
	var sizes []int
	w.Run(ctx, Work{
		Refresh: func(context.Context) {
			if sizes = append(sizes, len(agree(t, w, "a burst").Files)); len(sizes) == 1 {
				for range burst {
					p.Add()
				}
			}
		},
		Tidy: func(context.Context) { cancel() },
	})
	if len(sizes) > 4 || sizes[len(sizes)-1] != sizes[0]+burst {
		t.Errorf("refreshes saw %v files", sizes)
	}
}
