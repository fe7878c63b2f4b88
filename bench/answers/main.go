// Command answers measures how often the first ctx_compose answer holds the
// right function's text, beside semble's top hits cut to the same tokens.
//
//	go run ./bench/answers -repos DIR [-semble VENV] QUERIES...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/compose"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

var (
	repos   = flag.String("repos", "", "a folder of clones, each at OWNER/NAME")
	venv    = flag.String("semble", "", "a virtual environment with semble 0.7.0; without it, only our side is measured")
	scratch = flag.String("scratch", "", "a folder that keeps checkouts, indexes and semble's hits for the next run")
	budget  = flag.Int("budget", compose.DefaultBudget, "the tokens of an answer")
	verbose = flag.Bool("v", false, "print each query's result, and our answer")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() == 0 || *repos == "" {
		log.Fatal("usage: answers -repos DIR [flags] QUERIES...")
	}
	if err := run(context.Background(), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// row is the results of one kind of query.
type row struct {
	queries, tokens int
	ours, semble    tally
}

type measurement struct {
	peer    *semble
	rows    map[string]*row
	skipped int
}

func run(ctx context.Context, files []string) error {
	queries, err := bench.ReadQueries(files...)
	if err != nil {
		return err
	}
	queries = slices.DeleteFunc(queries, func(q bench.Query) bool { return q.Kind == "docs" }) // no function answers them
	if *scratch == "" {
		if *scratch, err = os.MkdirTemp("", "lean-ctx-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(*scratch)
	}
	m := measurement{rows: map[string]*row{}}
	if *venv != "" {
		m.peer = &semble{python: filepath.Join(*venv, "bin/python"), folder: *scratch}
		defer m.peer.stop()
	}
	if err := (bench.Workspace{Repos: *repos, Scratch: *scratch}).Each(ctx, queries, func(tree bench.Tree) error { return m.visit(ctx, tree) }); err != nil {
		return err
	}
	m.print()
	return nil
}

func (m *measurement) visit(ctx context.Context, tree bench.Tree) error {
	e, err := engine.Open(tree.Dir, engine.Options{Dirs: config.DirsIn(*scratch), IndexDir: tree.IndexDir})
	if err != nil {
		return err
	}
	defer e.Close()
	for _, q := range tree.Queries {
		functions, err := rightFunctions(tree.Dir, q.Gold)
		if err != nil {
			return err
		}
		if len(functions) == 0 {
			m.skipped++
			continue
		}
		answer, err := e.Call(ctx, engine.Call{Tool: "ctx_compose", Args: map[string]any{"task": q.Text, "budget": *budget}})
		if err != nil {
			return fmt.Errorf("%s: %w", q.Source, err)
		}
		if m.rows[q.Kind] == nil {
			m.rows[q.Kind] = new(row)
		}
		r, spent := m.rows[q.Kind], tokens.Count(answer.Text)
		r.queries, r.tokens = r.queries+1, r.tokens+spent
		ours, theirs := r.ours.add(bodiesOf(answer.Text), functions), 0.0
		if m.peer != nil {
			hits, err := m.peer.hits(ctx, tree.Dir, q)
			if err != nil {
				return err
			}
			theirs = r.semble.add(cut(hits, spent), functions)
		}
		if *verbose {
			fmt.Printf("=== %s: ours %.2f, semble %.2f of %v\n%.200s\n\n%s", q.ID, ours, theirs, q.Gold, strings.Join(strings.Fields(q.Text), " "), answer.Text)
		}
	}
	return nil
}

func (m *measurement) print() {
	fmt.Printf("%-9s %7s %11s  %-9s %9s %9s %9s\n", "kind", "queries", "mean tokens", "", "over half", "all", "any line")
	for _, kind := range slices.Sorted(maps.Keys(m.rows)) {
		r := m.rows[kind]
		shares := func(t tally) string {
			percent := 100 / float64(r.queries)
			return fmt.Sprintf("%8.1f%% %8.1f%% %8.1f%%", float64(t.most)*percent, float64(t.all)*percent, float64(t.some)*percent)
		}
		fmt.Printf("%-9s %7d %11d  %-9s %s\n", kind, r.queries, r.tokens/r.queries, "lean-ctx", shares(r.ours))
		if m.peer != nil {
			fmt.Printf("%30s %-9s %s\n", "", "semble", shares(r.semble))
		}
	}
	if m.skipped > 0 {
		fmt.Printf("left out: %d queries whose gold lines are in no function\n", m.skipped)
	}
}
