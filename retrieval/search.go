// Package retrieval answers questions with ranked places in the code.
package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// Mode chooses what a search goes by.
type Mode string

// The modes of search.
const (
	Hybrid Mode = "hybrid" // every signal; the default
	BM25   Mode = "bm25"   // every signal but the word vectors
	Dense  Mode = "dense"  // the chunks' vectors alone
)

// Limits of a request.
const (
	DefaultLimit  = 10
	MaxLimit      = 100
	MaxQueryBytes = 1 << 20
)

// Request is a search.
type Request struct {
	Text string
	// Like, in place of Text, asks for code like the definition at this place.
	Like   *Location
	Mode   Mode
	Limit  int
	Filter Filter
	// Repos names repositories of a team's index. Empty means all of them, if there is such an index.
	Repos []string
	// Explain asks for each hit's signals.
	Explain bool
	// Without names signals to switch off.
	Without []string
}

// Location is a line of an indexed file.
type Location struct {
	Path string
	Line int
}

// Result is the answer to a request.
type Result struct {
	Query   *rank.Query
	Request Request
	// Root is set if paths are relative to another folder than the caller's project.
	Root string
	Hits []Hit
	// Weak is set when nothing matches well, so that the hits are guesses.
	Weak bool

	corpus rank.Corpus
}

// Source is a store of documents that a search can draw on.
type Source interface {
	Model() *embed.Model
	// Nominate returns the files worth scoring, in a stable order.
	Nominate(*rank.Query, Request) (rank.Corpus, []rank.Candidate, error)
	// TextOf returns a candidate's text as it was indexed.
	TextOf(*rank.Candidate) ([]byte, error)
}

// TextOf implements Source.
func (l Local) TextOf(c *rank.Candidate) ([]byte, error) { return l.Text(c.Path) }

// Checked returns the request with its defaults, or what is wrong with it.
func (r Request) Checked() (Request, error) {
	r.Mode, r.Limit = cmp.Or(r.Mode, Hybrid), cmp.Or(r.Limit, DefaultLimit)
	switch {
	case r.Like == nil && strings.TrimSpace(r.Text) == "":
		return r, errors.New("the query is empty: say what to look for")
	case len(r.Text) > MaxQueryBytes:
		return r, errors.New("the query is over 1 MiB: send the part that matters")
	case r.Mode != Hybrid && r.Mode != BM25 && r.Mode != Dense:
		return r, fmt.Errorf("unknown mode %q: use hybrid, bm25 or dense", r.Mode)
	case r.Limit < 1 || r.Limit > MaxLimit:
		return r, fmt.Errorf("top_k is %d: use 1 to %d", r.Limit, MaxLimit)
	}
	_, err := rank.SignalsNamed(r.Without...)
	if err == nil {
		r.Filter, err = r.Filter.checked()
	}
	return r, err
}

func (r Request) weights(q *rank.Query) *rank.Weights {
	names := r.Without
	switch r.Mode {
	case Dense:
		return rank.DenseWeights()
	case BM25:
		names = append([]string{"vectors"}, names...)
	}
	without, _ := rank.SignalsNamed(names...) // checked before
	return rank.Builtin().Weights(q, without...)
}

var featureBuffers = sync.Pool{New: func() any { return new(rank.Features) }}

// Search runs both stages and quotes the hits. redact is given a file's text and a range of its bytes.
func Search(source Source, request Request, redact Redact) (*Result, error) {
	request, err := request.Checked()
	if err != nil {
		return nil, err
	}
	var q *rank.Query
	if request.Like != nil {
		if q, err = queryLike(source, *request.Like); err != nil {
			return nil, err
		}
	} else {
		q = rank.Parse(source.Model(), request.Text)
	}
	corpus, candidates, err := source.Nominate(q, request)
	if err != nil {
		return nil, err
	}

	features := featureBuffers.Get().(*rank.Features)
	defer featureBuffers.Put(features)
	features.Extract(q, corpus, candidates)
	weights := request.weights(q)
	ranked := features.Order(candidates, weights, request.Limit, func(p rank.Place) bool {
		c := &candidates[p.File]
		return request.Like == nil || c.Path != request.Like.Path || !c.Chunks[p.Chunk].Lines.Contains(request.Like.Line)
	})

	result := &Result{Query: q, Request: request, corpus: corpus, Hits: make([]Hit, 0, len(ranked))}
	result.Weak = len(ranked) == 0 || request.Like == nil && rank.Builtin().Weak(features.Evidence(q, ranked))
	quoter := quoter{source: source, candidates: candidates, redact: redact}
	for _, r := range ranked {
		if hit, ok := quoter.hit(r); ok {
			if request.Explain {
				hit.Signals = features.Explain(&candidates[r.File], r, weights)
			}
			result.Hits = append(result.Hits, hit)
		}
	}
	return result, nil
}

// queryLike makes a query of the words of the chunk at a place.
func queryLike(source Source, at Location) (*rank.Query, error) {
	local, ok := source.(Local)
	if !ok {
		return nil, errors.New("find_related works on the project's own index only")
	}
	id, ok := local.Lookup(at.Path)
	if !ok {
		return nil, fmt.Errorf("%s is not in the index; `lean-ctx index status` names what is skipped", at.Path)
	}
	text, err := local.Text(at.Path)
	if err != nil {
		return nil, err
	}
	for _, chunk := range local.Document(id).Chunks {
		if at.Line >= 1 && at.Line <= int(chunk.Lines.Last) {
			start, end := byteRange(text, chunk.Lines)
			q := rank.Parse(local.Model(), strings.ReplaceAll(string(text[start:end]), "\n", " "))
			q.Mentions, q.Wants = rank.Mentions{}, rank.Wants{}
			return q, nil
		}
	}
	return nil, fmt.Errorf("%s has no code at line %d", at.Path, at.Line)
}
