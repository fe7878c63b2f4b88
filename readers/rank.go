package readers

import (
	"cmp"
	"slices"

	"github.com/leanctx/lean-ctx/retrieval"
)

// The ranker's weights credit meaning mostly to a hit's file. Within one file it must tell the
// definitions apart: a fit of that choice alone gave this weight, which shows 3% more gold spans.
const cosineWeight = 7

// Rank orders the places of some files by how well they suit a task, with the search ranker and no index.
func Rank(files []*File, task string) ([]retrieval.Hit, error) {
	var source retrieval.Memory
	for _, f := range files {
		source.Add(f.Path, []byte(f.Text), f.Syntax())
	}
	noText := func([]byte, int, int) string { return "" }
	result, err := retrieval.Search(&source, retrieval.Request{Text: task, Limit: retrieval.MaxLimit, Explain: true}, noText)
	if err != nil {
		return nil, err
	}
	for i := range result.Hits {
		for _, s := range result.Hits[i].Signals {
			if s.Signal == "cosine" {
				result.Hits[i].Score += s.Value * max(cosineWeight-s.Weight, 0)
			}
		}
	}
	slices.SortStableFunc(result.Hits, func(a, b retrieval.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return result.Hits, nil
}
