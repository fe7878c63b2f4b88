package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/terms"
	"github.com/leanctx/lean-ctx/internal/engine"
)

// speed times the three tools side by side in a running engine, on functions drawn at random.
// The first round meets each function for the first time, and the second repeats it.
func speed(ctx context.Context, e *engine.Engine) error {
	var names []string
	if err := e.Build(ctx, false); err != nil {
		return err
	}
	if err := withSnapshot(ctx, e, func(s *index.Snapshot) error { names = randomFunctions(s); return nil }); err != nil {
		return err
	}
	for _, round := range []string{"first", "again"} {
		times := map[string][]time.Duration{}
		for _, name := range names {
			var words []string
			for _, term := range terms.AppendIdentifier(nil, strings.ReplaceAll(name, ".", "_")) {
				if !term.Joined {
					words = append(words, term.Word)
				}
			}
			question := "where is the code for " + strings.Join(words, " ")
			for _, call := range []engine.Call{
				{Tool: "ctx_semantic_search", Args: map[string]any{"query": question}},
				{Tool: "ctx_compose", Args: map[string]any{"task": question}},
				{Tool: "ctx_callgraph", Args: map[string]any{"action": "callers", "symbol": name}},
			} {
				start := time.Now()
				if _, err := e.Call(ctx, call); err != nil {
					return err
				}
				times[call.Tool] = append(times[call.Tool], time.Since(start))
			}
		}
		for _, tool := range []string{"ctx_semantic_search", "ctx_compose", "ctx_callgraph"} {
			t := times[tool]
			slices.Sort(t)
			fmt.Printf("%s  %-20s median %6.2f ms (%.1f times a search)  p95 %6.2f ms\n", round, tool,
				t[len(t)/2].Seconds()*1000, float64(t[len(t)/2])/float64(times["ctx_semantic_search"][len(t)/2]), t[len(t)*95/100].Seconds()*1000)
		}
	}
	return nil
}

// randomFunctions draws one function or method from each of some files that are not tests.
func randomFunctions(s *index.Snapshot) (names []string) {
	random := rand.New(rand.NewPCG(uint64(*seed), 0))
	paths := slices.Collect(s.Paths())
	for _, i := range random.Perm(len(paths)) {
		if f := graph.Of(s).File(paths[i]); len(names) == *samples {
			break
		} else if len(f.Symbols) > 0 && !f.IsTest() {
			if d := f.Def(random.IntN(len(f.Symbols))); d.Kind.Callable() {
				names = append(names, d.QualifiedName())
			}
		}
	}
	return names
}
