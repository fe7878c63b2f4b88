// Command graph measures the symbol graph: its call edges against go/types,
// jedi and the TypeScript compiler, and its speed against a search.
//
//	go run ./bench/graph [-v] go|python|typescript|speed DIR...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
)

var (
	verbose = flag.Bool("v", false, "list each wrong and each missing edge")
	samples = flag.Int("n", 200, "how many calls into the repository to sample, or functions to time")
	seed    = flag.Int("seed", 1, "the seed of the sample")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: graph [flags] go|python|typescript|speed DIR...")
	}
	for _, dir := range flag.Args()[1:] {
		if err := measure(context.Background(), flag.Arg(0), dir); err != nil {
			log.Fatal(err)
		}
	}
}

func measure(ctx context.Context, what, dir string) error {
	cache, err := os.MkdirTemp("", "graph-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(cache)
	e, err := engine.Open(dir, engine.Options{Dirs: config.DirsIn(cache), Watch: what == "speed"})
	if err != nil {
		return err
	}
	defer e.Close()
	switch what {
	case "speed":
		return speed(ctx, e)
	case "go":
		return withSnapshot(ctx, e, compareGo)
	case "python", "typescript":
		return withSnapshot(ctx, e, func(s *index.Snapshot) error { return compareSample(ctx, s, what) })
	}
	return errors.New("measure go, python, typescript or speed")
}

func withSnapshot(ctx context.Context, e *engine.Engine, use func(*index.Snapshot) error) error {
	return e.Use(ctx, func(ctx context.Context, env *tools.Env) error {
		return env.Project.Fresh(ctx, func(local retrieval.Local) error { return use(local.Snapshot) })
	})
}

// tally counts our edges against the true ones.
type tally struct{ right, wrong, found, truth int }

func (t tally) print(root, label string) {
	fmt.Printf("%-22s %-14s precision %.3f (%d of %d)  recall %.3f (%d of %d)\n", filepath.Base(root), label,
		float64(t.right)/float64(t.right+t.wrong), t.right, t.right+t.wrong, float64(t.found)/float64(t.truth), t.found, t.truth)
}

func explain(verdict, file string, line int, name string) {
	if *verbose {
		fmt.Printf("%s %s:%d %s\n", verdict, file, line, name)
	}
}
