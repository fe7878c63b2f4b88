package leanctx

import (
	"context"

	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Search lists the lines that match a regular expression, in a folder or, if dir is empty, everywhere.
func (e *Engine) Search(ctx context.Context, pattern, dir string) (string, error) {
	return e.text(ctx, "ctx_search", map[string]any{"pattern": pattern, "path": dir})
}

// Symbol finds definitions by name, with their bodies if there are few.
func (e *Engine) Symbol(ctx context.Context, name string) (string, error) {
	return e.text(ctx, "ctx_symbol", map[string]any{"name": name})
}

// ComposeOptions adjust Compose.
type ComposeOptions struct {
	Path   string   // a folder to search in place of the whole project
	Budget int      // the most tokens to return; 0 means 1,500
	Repos  []string // as in SearchOptions
}

// Compose answers a question, a task or a pasted error with ranked places, the best code, its callers and its tests.
func (e *Engine) Compose(ctx context.Context, task string, options ComposeOptions) (string, error) {
	args := map[string]any{"task": task, "path": options.Path, "repos": options.Repos}
	if options.Budget != 0 {
		args["budget"] = options.Budget
	}
	return e.text(ctx, "ctx_compose", args)
}

// SearchMode chooses what SemanticSearch goes by. The zero value is Hybrid.
type SearchMode string

// The modes of search.
const (
	Hybrid SearchMode = "hybrid" // every signal
	BM25   SearchMode = "bm25"   // every signal but the word vectors
	Dense  SearchMode = "dense"  // the vectors alone
)

// SearchOptions adjust SemanticSearch.
type SearchOptions struct {
	Path      string // a folder or file to search in place of the whole project
	Limit     int    // at most 100; 0 means 10
	Mode      SearchMode
	Languages []string // names or extensions, such as "python" or "py"
	Glob      string   // as for ripgrep's -g
	Repos     []string // of a team's index, if the settings name one; empty means all, and "." this project
}

// SearchResult is the answer of SemanticSearch.
type SearchResult struct {
	Hits []Hit
	// Weak is set when nothing matches well, so that the hits are guesses.
	Weak bool
}

// Place is a range of lines, counted from 1, both ends included.
type Place struct {
	// Repo and Revision, a commit, are set for a place in a team's index.
	Repo, Revision string
	// Path is slash-separated and relative to the root.
	Path       string
	Start, End int
}

// Hit is one definition, or the best part of a long one.
type Hit struct {
	Place
	Symbol, Kind string
	// Score compares the hits of one search only.
	Score float64
	// Text holds the hit's lines, with secrets redacted.
	Text string
	// Copies are near-identical places that are not listed again.
	Copies []Place
}

// SemanticSearch ranks definitions by how well they answer a query. It sees every change made before it began.
func (e *Engine) SemanticSearch(ctx context.Context, query string, options SearchOptions) (SearchResult, error) {
	found, err := e.inner.Search(ctx, options.Path, retrieval.Request{
		Text:   query,
		Mode:   retrieval.Mode(options.Mode),
		Limit:  options.Limit,
		Repos:  options.Repos,
		Filter: retrieval.Filter{Languages: options.Languages, Glob: options.Glob},
	})
	if err != nil {
		return SearchResult{}, err
	}
	place := func(p retrieval.Place) Place { return Place{p.Repo, p.Revision, p.Path, p.Start, p.End} }
	result := SearchResult{Weak: found.Weak}
	call := savings.Call{Tool: "ctx_semantic_search", Request: query}
	for _, h := range found.Hits {
		call.Text += h.Text
		hit := Hit{Place: place(h.Place), Symbol: h.Symbol, Kind: h.Kind, Score: float64(h.Score), Text: h.Text}
		for _, p := range h.Copies {
			hit.Copies = append(hit.Copies, place(p))
		}
		result.Hits = append(result.Hits, hit)
	}
	e.inner.Record(ctx, call)
	return result, nil
}
