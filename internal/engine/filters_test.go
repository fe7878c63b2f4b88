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
