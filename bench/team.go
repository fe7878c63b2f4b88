package bench

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/retrieval"
)

// RunTeam is Run on a team's index, which holds each query's repo at its commit. A query is
// asked of its own repo, or with everywhere of all, where the others' files count as wrong.
func RunTeam(ctx context.Context, e *engine.Engine, request retrieval.Request, queries []Query, everywhere bool) (*Report, error) {
	var results []Result
	for _, q := range queries {
		if q.Repo == "" {
			return nil, fmt.Errorf(`%s: "repo" is missing`, q.Source)
		}
		if request.Text, request.Limit = q.Text, retrieval.MaxLimit; !everywhere {
			request.Repos = []string{q.Repo}
		}
		start := time.Now()
		result, err := e.Search(ctx, "", request)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.Source, err)
		}
		a := answer{weak: result.Weak, latency: time.Since(start)}
		for _, hit := range result.Hits {
			if hit.Repo != q.Repo {
				hit.Path = hit.Repo + ":" + hit.Path
			} else if q.Repo != GoSource && !strings.HasPrefix(hit.Revision, q.Commit) {
				return nil, fmt.Errorf("%s: the labels are for %s, but the cluster has %s at %.12s", q.Source, q.Commit, q.Repo, hit.Revision)
			}
			a.hits = append(a.hits, Hit{hit.Path, hit.Start, hit.End, hit.Text})
		}
		results = append(results, score(q, a))
	}
	return newReport(results), nil
}
