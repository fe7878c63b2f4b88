package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers"
)

// coverage reads each gold file with its query as the task. A span is covered if over half of its lines are printed.
func coverage(ctx context.Context, repos string, files []string) error {
	queries, err := bench.ReadQueries(files...)
	if err != nil {
		return err
	}
	var spans, covered, answered, whole, shown int
	err = bench.Workspace{Repos: repos}.Each(ctx, queries, func(tree bench.Tree) error {
		for _, q := range tree.Queries {
			before := covered
			for _, gold := range q.Gold {
				f, err := open(tree.Dir, gold.Path)
				if err != nil {
					return err
				}
				view, err := readers.TaskOf(f, q.Text, readers.Options{})
				if err != nil {
					return err
				}
				if spans++; 2*linesShown(view, gold) > gold.End-gold.Start+1 {
					covered++
				}
				whole, shown = whole+f.Tokens(), shown+tokens.Count(view)
			}
			answered += min(covered-before, 1)
		}
		return nil
	})
	if err == nil {
		fmt.Printf("spans covered: %d of %d (%.1f%%)\n", covered, spans, 100*float64(covered)/float64(spans))
		fmt.Printf("queries with one covered: %d of %d (%.1f%%)\n", answered, len(queries), 100*float64(answered)/float64(len(queries)))
		fmt.Printf("tokens saved: %.1f%%\n", 100-100*float64(shown)/float64(whole))
	}
	return err
}

func linesShown(view string, gold bench.Gold) (count int) {
	for line := range strings.Lines(view) {
		number, _, _ := strings.Cut(line, " ")
		if n, err := strconv.Atoi(number); err == nil && gold.Start <= n && n <= gold.End {
			count++
		}
	}
	return count
}
