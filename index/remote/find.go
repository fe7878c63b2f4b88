package remote

import (
	"context"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
)

// Term is one weighted term of a query.
type Term struct {
	ID     document.Term
	Weight float32
}

// Lookup asks for the files that suit some terms, or else a vector, best.
type Lookup struct {
	Terms  []Term
	Vector *embed.Vector
	Limit  int
	Filter
}

// Filter narrows a lookup. Its zero value admits every file of the view.
type Filter struct {
	Repo string
	// Within is a folder or file. Wildcard matches the whole path, and its * also matches slashes.
	Within, Wildcard string
	// A file must have one of each of these that is given. Names are as MentionNames gives them.
	Languages, Paths, Defines, Names []string
	NoTests                          bool
	Role                             *document.Role
}

// Match is a file that a lookup found.
type Match struct {
	Ref
	Path string
}

func (f *Filter) query(visible object) object {
	all := []object{visible}
	add := func(wanted bool, filter object) {
		if wanted {
			all = append(all, filter)
		}
	}
	add(f.Repo != "", term("repo", f.Repo))
	add(f.Within != "", object{"bool": object{"should": []object{term("path", f.Within), {"prefix": object{"path": f.Within + "/"}}}}})
	add(strings.Trim(f.Wildcard, "*") != "", object{"wildcard": object{"path": f.Wildcard}})
	add(len(f.Languages) > 0, anyOf("language", f.Languages))
	add(len(f.Paths) > 0, anyOf("path", f.Paths))
	add(len(f.Defines) > 0, anyOf("defines", f.Defines))
	add(len(f.Names) > 0, anyOf("name", f.Names))
	add(f.NoTests, noneOf(term("test", true)))
	add(f.Role != nil, term("role", f.Role))
	return allOf(all...)
}

func bestChunk(query object) object {
	return object{"nested": object{"path": "chunks", "score_mode": "max", "query": query}}
}

func (l *Lookup) query(visible object) object {
	filter := l.Filter.query(visible)
	if l.Vector != nil {
		return bestChunk(object{"knn": object{"chunks.vector": object{"vector": l.Vector, "k": l.Limit, "filter": filter}}})
	}
	if len(l.Terms) == 0 {
		return filter
	}
	bm25 := func(field string) object {
		var each []object
		for _, t := range l.Terms {
			each = append(each, term(field, object{"value": termWord(t.ID), "boost": t.Weight}))
		}
		return object{"bool": object{"should": each}}
	}
	needed := 1
	if len(l.Defines)+len(l.Names) > 0 { // the terms only order these
		needed = 0
	}
	return object{"bool": object{"filter": filter, "should": []object{bm25("terms"), bestChunk(bm25("chunks.terms"))}, "minimum_should_match": needed}}
}

// Find runs lookups in one request, and returns the matches of each, best first.
func (v *View) Find(ctx context.Context, lookups []Lookup) ([][]Match, error) {
	if len(lookups) == 0 {
		return nil, nil
	}
	visible := v.visible()
	searches := make([]object, len(lookups))
	for i, l := range lookups {
		searches[i] = object{
			"size": l.Limit, "query": l.query(visible), "track_total_hits": false,
			"stored_fields": "_none_", "docvalue_fields": []string{"id", "repo", "path"},
		}
	}
	answers, err := v.cluster.search(ctx, v.cluster.files, v.names, searches...)
	if err != nil {
		return nil, err
	}
	matches := make([][]Match, len(answers))
	for i, answer := range answers {
		for _, h := range answer.Hits.Hits {
			matches[i] = append(matches[i], Match{Ref{first(h.Fields.Repo), first(h.Fields.ID)}, first(h.Fields.Path)})
		}
	}
	return matches, nil
}

// The chunks that hold a term are counted in this many files of each shard, and estimated for the rest.
const sampledFiles = 1000

// Holding counts the files and the chunks of the view that hold each term.
func (v *View) Holding(ctx context.Context, terms []Term) ([]Totals, error) {
	if len(terms) == 0 {
		return nil, nil
	}
	visible := v.visible()
	var searches []object
	for _, t := range terms {
		files := allOf(visible, term("terms", termWord(t.ID)))
		chunks := object{"nested": object{"path": "chunks"}, "aggs": object{"holding": object{"filter": term("chunks.terms", termWord(t.ID))}}}
		searches = append(searches, object{"size": 0, "query": files, "track_total_hits": true, "terminate_after": sampledFiles, "aggs": object{"nested": chunks}})
		if v.Files > sampledFiles {
			searches = append(searches, object{"size": 0, "query": files, "track_total_hits": true})
		}
	}
	answers, err := v.cluster.search(ctx, v.cluster.files, v.names, searches...)
	if err != nil {
		return nil, err
	}
	counts, each := make([]Totals, len(terms)), len(searches)/len(terms)
	for i := range counts {
		sample, files := &answers[i*each], min(answers[(i+1)*each-1].Hits.Total.Value, v.Files)
		chunks := sample.Aggregations.Nested.Holding.Count * files / max(sample.Hits.Total.Value, 1)
		counts[i] = Totals{Files: files, Chunks: min(max(chunks, files), v.Chunks)}
	}
	return counts, nil
}
