package retrieval

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/embedder"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

const (
	// What one standard deviation of an embedding server's similarity adds to a chunk's score.
	embedderWeight = 0.5
	// This many files are nominated by it.
	byEmbedder = 10
)

// withEmbedder is a project's index with the similarity of each file's chunks to one query.
type withEmbedder struct {
	Local
	similarity [][]float32
}

// With returns the source for a request, with an embedding server's judgement added if that is to be had. e may be nil.
func (l Local) With(ctx context.Context, e *embedder.Embedder, request Request, redact func(string) string) Source {
	// A lone name is better found by its spelling.
	if e != nil && request.Mode == Hybrid && request.Like == nil && len(strings.Fields(request.Text)) > 1 {
		if similarity := e.Similarity(ctx, l.Snapshot, redact(request.Text)); similarity != nil {
			return withEmbedder{l, similarity}
		}
	}
	return l
}

// Nominate adds the files that the server's model finds nearest.
func (w withEmbedder) Nominate(q *rank.Query, request Request) (rank.Corpus, []rank.Candidate, error) {
	corpus, candidates, err := w.Local.Nominate(q, request)
	if err != nil {
		return corpus, nil, err
	}
	best := make([]float32, len(w.similarity))
	for id, chunks := range w.similarity {
		if len(chunks) > 0 {
			best[id] = slices.Max(chunks)
		}
	}
	commits := w.History.Match(historyTerms(q))
	for _, id := range w.top(best, byEmbedder, func(id index.FileID) bool { return request.Filter.admits(new(w.Document(id))) }) {
		path := w.Path(id)
		at, found := slices.BinarySearchFunc(candidates, path, func(c rank.Candidate, path string) int { return cmp.Compare(c.Path, path) })
		if !found {
			candidates = slices.Insert(candidates, at, rank.Candidate{Document: w.Document(id), History: commits.Of(path)})
		}
	}
	for i := range candidates {
		id, _ := w.Lookup(candidates[i].Path)
		for _, similarity := range w.similarity[id] {
			candidates[i].Embedder = append(candidates[i].Embedder, embedderWeight*similarity)
		}
	}
	return corpus, candidates, nil
}
