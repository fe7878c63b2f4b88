package engine

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/sample"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
)

var rounds = flag.Int("rounds", 12, "how often to compare an edited index with a rebuilt one")

func openAt(t *testing.T, root string, options Options) *Engine {
	if options.Dirs.Cache == "" {
		options.Dirs = config.DirsIn(t.TempDir())
	}
	e, err := Open(root, options)
	sample.Check(t, err)
	t.Cleanup(e.Close)
	return e
}

func fresh(t *testing.T, e *Engine, use func(retrieval.Local) error) {
	t.Helper()
	sample.Check(t, e.Use(t.Context(), func(ctx context.Context, env *tools.Env) error { return env.Project.Fresh(ctx, use) }))
}

// answers lists the hits of some queries with their scores, and every edge of the graph.
func answers(t *testing.T, e *Engine, queries []string) (lines []string) {
	for _, query := range queries {
		for _, mode := range []retrieval.Mode{retrieval.Hybrid, retrieval.BM25, retrieval.Dense} {
			result, err := e.Search(t.Context(), "", retrieval.Request{Text: query, Mode: mode, Limit: 30})
			sample.Check(t, err)
			for _, hit := range result.Hits {
				lines = append(lines, fmt.Sprintf("%s %q: %v %v %v", mode, query, hit.Place, hit.Score, hit.Copies))
			}
		}
	}
	fresh(t, e, func(local retrieval.Local) error {
		g := graph.Of(local.Snapshot)
		for path := range local.Paths() {
			for _, edge := range g.From(g.File(path).Def(-1), graph.ByName) {
				lines = append(lines, fmt.Sprintf("edge %s:%d %s#%d %v %v", path, edge.Line, edge.To.File.Path, edge.To.Index(), edge.Call, edge.Certainty))
			}
		}
		return nil
	})
	return lines
}

func TestAnEditedIndexAnswersAsARebuiltOne(t *testing.T) {
	p, dirs := sample.New(t, 1, 90), config.DirsIn(t.TempDir())
	server := openAt(t, p.Root, Options{Dirs: dirs, Watch: true})
	for round := range *rounds {
		for range 4 {
			p.Edit()
			fresh(t, server, func(retrieval.Local) error { return nil })
		}
		p.Edit()
		command, rebuilt := openAt(t, p.Root, Options{Dirs: dirs}), openAt(t, p.Root, Options{})
		if round%3 == 2 {
			sample.Check(t, command.Build(t.Context(), false)) // merges
		}
		queries := []string{p.Words(3), "callers of " + p.Words(1) + "_1"}
		want := answers(t, rebuilt, queries)
		if !strings.HasPrefix(want[0], "hybrid") || !strings.HasPrefix(want[len(want)-1], "edge") {
			t.Fatalf("too little to compare: %q", want)
		}
		for _, e := range []*Engine{server, command} {
			got := append(answers(t, e, queries), "the end")
			for i, line := range append(want, "the end") {
				if got[i] != line {
					t.Fatalf("round %d:\n got %s\nwant %s", round, got[i], line)
				}
			}
		}
		command.Close()
		rebuilt.Close()
	}
}

func TestAFileThatChangesDuringAQueryIsReadAgain(t *testing.T) {
	for _, watch := range []bool{false, true} {
		p := sample.New(t, 2, 1)
		var text []byte
		edit := true
		fresh(t, openAt(t, p.Root, Options{Watch: watch}), func(local retrieval.Local) error {
			if edit {
				sample.Write(t, p.Root, "go.mod", "module edited\n")
			}
			edit = false
			text, _ = local.Text("go.mod")
			return nil
		})
		if string(text) != "module edited\n" {
			t.Errorf("watch %v: %q", watch, text)
		}
	}
}

func TestFilesThatVanishDuringABuild(t *testing.T) {
	p := sample.New(t, 3, 30)
	e := openAt(t, p.Root, Options{Progress: func(int, int) {
		for name := range p.Marks {
			_ = os.Remove(filepath.Join(p.Root, name))
		}
	}})
	if result, err := e.Search(t.Context(), "", retrieval.Request{Text: p.Words(9), Filter: retrieval.Filter{Glob: "*.{go,py,md}"}}); err != nil || len(result.Hits) > 0 {
		t.Errorf("%v, %v", result, err)
	}
}

func TestEnginesShareTheWork(t *testing.T) {
	p := sample.New(t, 4, 49)
	var parsed atomic.Int32
	options := Options{Dirs: config.DirsIn(t.TempDir()), Watch: true, Progress: func(int, int) { parsed.Add(1) }}
	var engines []*Engine
	for range 8 {
		engines = append(engines, openAt(t, p.Root, options))
	}
	for want := int32(50); want < 53; want++ {
		var all conc.WaitGroup
		for _, e := range engines {
			all.Go(func() {
				if _, err := e.Search(t.Context(), "", retrieval.Request{Text: "retry"}); err != nil {
					t.Error(err)
				}
			})
		}
		if all.Wait(); parsed.Load() != want {
			t.Fatalf("parsed %d files, want %d", parsed.Load(), want)
		}
		outside := t.TempDir() // so that no indexer sees it half written
		sample.Write(t, outside, "new.md", "new")
		sample.Check(t, os.Rename(outside+"/new.md", fmt.Sprintf("%s/new%d.md", p.Root, want)))
	}
}

func TestWatchIndexesWithoutAQuery(t *testing.T) {
	p := sample.New(t, 5, 4)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var files []int
	sample.Check(t, openAt(t, p.Root, Options{Watch: true}).Watch(ctx, func(stats index.Stats, err error) {
		sample.Check(t, err)
		if files = append(files, stats.Files); len(files) == 2 {
			cancel()
		}
		sample.Write(t, p.Root, "new/folder/a.go", "package a\n")
	}))
	if !slices.Equal(files, []int{5, 6}) {
		t.Errorf("reports of %v files", files)
	}
}

func TestTheAnswerIsInTheLastOfManyFiles(t *testing.T) {
	root := t.TempDir()
	for i := range 6000 {
		sample.Write(t, root, fmt.Sprintf("d%02d/f%04d.txt", i/100, i), "giraffe\n")
	}
	for i := range 10 {
		sample.Write(t, root, fmt.Sprintf("z/z%d.py", i), fmt.Sprintf("# %s\nanimal%d = 'giraffe'\n", strings.Repeat("unrelated words ", 10*i), i))
	}
	sample.Write(t, root, "z/zz.go", "package z\n\nfunc feedOkapi() {}\n")
	e := openAt(t, root, Options{})
	if result, err := e.Search(t.Context(), "", retrieval.Request{Text: "feed the okapi"}); err != nil || result.Hits[0].Path != "z/zz.go" {
		t.Errorf("%v, %v", result, err)
	}
	for _, filter := range []retrieval.Filter{{Languages: []string{"python"}}, {Glob: "z/*.py"}} {
		if result, err := e.Search(t.Context(), "", retrieval.Request{Text: "giraffe", Filter: filter}); err != nil || len(result.Hits) != 10 {
			t.Errorf("%v: not a full page: %v, %v", filter, result, err)
		}
	}
}

func indexed(t *testing.T, e *Engine) (paths []string) {
	fresh(t, e, func(local retrieval.Local) error {
		paths = slices.Collect(local.Paths())
		return nil
	})
	return paths
}

func TestSettingsChooseFilesAtOnce(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a.go", "docs/b.md", "src/c.go", "src/docs/d.md"} {
		sample.Write(t, root, name, "text")
	}
	var chosen atomic.Pointer[config.Index]
	e := openAt(t, root, Options{Watch: true, Settings: func(string) (*config.Settings, error) {
		settings := config.Default()
		settings.Index = *chosen.Load()
		return settings, nil
	}})
	for want, settings := range map[string]config.Index{
		"a.go docs/b.md src/c.go src/docs/d.md": {},
		"a.go src/c.go":                         {Exclude: []string{"docs/"}},
		"a.go src/c.go src/docs/d.md":           {Exclude: []string{"./docs"}},
		"docs/b.md src/docs/d.md":               {Include: []string{"*.{md,rst}"}},
		"src/c.go":                              {Include: []string{"src"}, Exclude: []string{"**/*.md"}},
	} {
		chosen.Store(&settings)
		if got := strings.Join(indexed(t, e), " "); got != want {
			t.Errorf("%+v: %s", settings, got)
		}
	}
}

func TestACacheInTheProjectIsNotIndexed(t *testing.T) {
	root := sample.New(t, 6, 0).Root
	e := openAt(t, root, Options{Dirs: config.DirsIn(root + "/.cache/lean-ctx"), Watch: true})
	indexed(t, e)
	sample.Write(t, root, ".cache/lean-ctx/notes.txt", "ours")
	status, err := e.Status(t.Context())
	if sample.Check(t, err); len(indexed(t, e)) != 1 || status.Pending > 0 || len(status.Skipped) > 0 {
		t.Errorf("%+v", status)
	}
}
