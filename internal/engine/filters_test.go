package engine

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/index/ngram"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/sample"
)

// Each edit keeps the file's size and mtime, and the search follows with no pause.
func TestFiltersNeverHideAMatch(t *testing.T) {
	for _, watch := range []bool{false, true} {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		r, root, dirs := rand.New(rand.NewPCG(1, 1)), t.TempDir(), config.DirsIn(t.TempDir())
		words := []string{"aardvark", "bluebird", "chipmunk"}
		// The index passes over dependencies and minified files, and grep does not.
		names := []string{"a.go", "lib.md", "lib/b.py", "lib/min.js", "lib/node_modules/m/c.js", "lib0/d.txt"}
		holds := map[string]string{}
		edit := func(name string) {
			abs := filepath.Join(root, name)
			before, _ := os.Stat(abs)
			holds[name] = words[r.IntN(len(words))]
			must(os.MkdirAll(filepath.Dir(abs), 0o755))
			must(os.WriteFile(abs, []byte(holds[name]+strings.Repeat(";", 20000*strings.Count(name, "min"))), 0o644))
			if before != nil {
				must(os.Chtimes(abs, before.ModTime(), before.ModTime()))
			}
		}
		for _, name := range names {
			edit(name)
		}
		e, err := Open(root, Options{Dirs: dirs, Watch: watch})
		must(err)
		defer e.Close()
		last, err := walk.Stat(filepath.Join(root, names[len(names)-1]))
		must(err)
		for !last.SettledAt(time.Now()) {
			time.Sleep(20 * time.Millisecond)
		}
		must(e.Build(t.Context(), false))
		last.Path = names[len(names)-1]
		if cache, _ := FiltersAbove(dirs, root); cache == nil || len(cache.Current().Candidates([]walk.File{last}, ngram.NewQuery([][]string{{"not in any file"}}))) > 0 {
			t.Fatal("no filters were built")
		}

		for round := range 60 {
			word, folder := words[r.IntN(len(words))], []string{"", "lib/"}[r.IntN(2)]
			if round%4 == 3 {
				edit(names[r.IntN(len(names))])
			}
			out, err := e.Call(t.Context(), Call{Tool: "ctx_search", Args: map[string]any{"pattern": word, "path": folder}})
			must(err)
			for _, name := range names {
				if got := slices.Contains(strings.Split(out.Text, "\n"), name); got != (holds[name] == word && strings.HasPrefix(name, folder)) {
					t.Fatalf("watch %v, round %d, %s in %q of %s:\n%s", watch, round, word, folder, holds, out.Text)
				}
			}
		}
	}
}

func TestAWatchersListingGivesWhatAWalkDoes(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a.go", ".env", "lib.md", "lib/b.py", "lib/deep/c.py", "lib/x.log", "lib0/d.txt"} {
		sample.Write(t, root, name, "text\n")
	}
	sample.Write(t, root, ".ignore", "*.log\n")
	sample.Check(t, os.Symlink("b.py", filepath.Join(root, "lib/link")))
	var engines [2]*Engine
	for i := range engines {
		e, err := Open(root, Options{Dirs: config.DirsIn(t.TempDir()), Watch: i == 0})
		sample.Check(t, err)
		defer e.Close()
		sample.Check(t, e.Build(t.Context(), false))
		engines[i] = e
	}
	for _, added := range []string{"lib/new/e.py", "lib/node_modules/m/f.js"} {
		sample.Write(t, root, added, "text\n")
		for _, folder := range []string{".", "lib", "lib0"} {
			for _, call := range []Call{{Tool: "ctx_tree", Args: map[string]any{"path": folder}}, {Tool: "ctx_glob", Args: map[string]any{"path": folder, "pattern": "*"}}} {
				watched, err := engines[0].Call(t.Context(), call)
				sample.Check(t, err)
				if walked, err := engines[1].Call(t.Context(), call); err != nil || watched.Text != walked.Text {
					t.Errorf("%v gives\n%s\nand by a walk\n%s\n%v", call, watched.Text, walked.Text, err)
				}
			}
		}
	}
}
