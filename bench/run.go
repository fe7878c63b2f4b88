package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Run asks each query through the engine that users call, with the mode, filter and signals of request.
func Run(ctx context.Context, w Workspace, options engine.Options, request retrieval.Request, queries []Query) (*Report, error) {
	var results []Result
	err := w.Each(ctx, queries, func(tree Tree) error {
		options.IndexDir = tree.IndexDir
		e, err := engine.Open(tree.Dir, options)
		if err != nil {
			return err
		}
		defer e.Close()
		if err := e.FillEmbedder(ctx); err != nil {
			return err
		}
		// Ten distinct files take many more than ten hits. This pass also builds the index, which is not timed.
		deep := make([]answer, len(tree.Queries))
		for i, q := range tree.Queries {
			if deep[i], err = search(ctx, e, request, q, retrieval.MaxLimit); err != nil {
				return err
			}
		}
		for i, q := range tree.Queries {
			usual, err := search(ctx, e, request, q, retrieval.DefaultLimit)
			if err != nil {
				return err
			}
			results = append(results, score(q, answer{deep[i].hits, usual.weak, usual.latency}))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return newReport(results), nil
}

func search(ctx context.Context, e *engine.Engine, request retrieval.Request, q Query, limit int) (answer, error) {
	request.Text, request.Limit, request.Repos = q.Text, limit, []string{tools.ThisProject}
	start := time.Now()
	result, err := e.Search(ctx, "", request)
	if err != nil {
		return answer{}, fmt.Errorf("%s: %w", q.Source, err)
	}
	a := answer{weak: result.Weak, latency: time.Since(start)}
	for _, hit := range result.Hits {
		a.hits = append(a.hits, Hit{hit.Path, hit.Start, hit.End, hit.Text})
	}
	return a, nil
}
