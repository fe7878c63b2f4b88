package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// lines encodes values as JSON lines.
func lines(values ...any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	for _, value := range values {
		_ = encoder.Encode(value) // plain data
	}
	return b.Bytes()
}

// found is the answer to one search.
type found struct {
	Status   int
	Error    *cause
	TimedOut bool   `json:"timed_out"`
	Shards   shards `json:"_shards"`
	Hits     struct {
		Total struct{ Value int }
		Hits  []hit
	}
	Aggregations struct {
		Files, Chunks, Tokens struct{ Value float64 }
		Nested                struct {
			Holding struct {
				Count int `json:"doc_count"`
			}
		}
	}
}

type hit struct {
	Source record `json:"_source"`
	Fields struct {
		ID, Repo, Path []string
		Chunks         []int `json:"chunk_count"`
		Tokens         []int `json:"token_count"`
	}
}

type allFound struct{ Responses []found }

func (all allFound) check() error {
	if len(all.Responses) == 0 {
		return errors.New("the answer holds no results: is this the address of OpenSearch?")
	}
	for _, f := range all.Responses {
		switch {
		case f.Error != nil:
			return failed(f.Status, *f.Error)
		case f.TimedOut:
			return transient{errors.New("a partial result: the search timed out")}
		case f.Shards.Failed > 0 || f.Shards.Successful < f.Shards.Total:
			return f.Shards.partial()
		}
	}
	return nil
}

// search runs several searches in one request, on the shards of some repositories or on all.
func (c *Cluster) search(ctx context.Context, index string, routing []string, searches ...object) ([]found, error) {
	header := object{}
	if len(routing) > 0 {
		header["routing"] = joinNames(routing)
	}
	var body []byte
	for _, search := range searches {
		body = append(body, lines(header, search)...)
	}
	all, err := call[allFound](ctx, c, request{method: http.MethodPost, path: "/" + index + "/_msearch", body: body})
	if err == nil && len(all.Responses) != len(searches) {
		err = c.explain(ctx, fmt.Errorf("%d answers to %d searches", len(all.Responses), len(searches)))
	}
	return all.Responses, err
}

// Ref names a document of the files index.
type Ref struct{ Repo, ID string }

// stored is what a document keeps for reading back.
type stored struct {
	Found  bool
	Error  *cause
	Fields struct{ Data, Text [][]byte }
}

type allStored struct{ Docs []stored }

func (all allStored) check() error {
	for _, d := range all.Docs {
		if d.Error != nil {
			return failed(http.StatusServiceUnavailable, *d.Error)
		}
	}
	return nil
}

// errChanged says that a push has replaced what a search was reading.
var errChanged = errors.New("the revision keeps changing, or its documents are missing: try again, and then push the repository again")

// get returns documents by their IDs, with some of their stored fields.
func (c *Cluster) get(ctx context.Context, refs []Ref, fields ...string) ([]stored, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	docs := make([]object, len(refs))
	for i, ref := range refs {
		docs[i] = object{"_id": ref.ID, "routing": ref.Repo, "stored_fields": fields}
	}
	// A push refreshes the index before it commits.
	all, err := call[allStored](ctx, c, request{method: http.MethodPost, path: "/" + c.files + "/_mget?realtime=false", body: object{"docs": docs}})
	missing := func(d stored) bool {
		return len(d.Fields.Data) == 0 || len(d.Fields.Data)+len(d.Fields.Text) != len(fields)
	}
	if err == nil && (len(all.Docs) != len(refs) || slices.ContainsFunc(all.Docs, missing)) {
		err = errChanged
	}
	return all.Docs, err
}

// action is one item of a bulk request.
type action struct {
	about string // for errors
	lines []byte
}

// bulk applies actions, sending again those that the cluster was too busy for. Any may be applied twice.
func (c *Cluster) bulk(ctx context.Context, actions []action) error {
	if len(actions) == 0 {
		return nil
	}
	return c.retry(ctx, true, func(ctx context.Context) (busy error) {
		var body []byte
		for _, a := range actions {
			body = append(body, a.lines...)
		}
		var answer struct {
			Items []map[string]struct {
				Status int
				Error  *cause
			}
		}
		if err := c.attempt(ctx, request{http.MethodPost, "/" + c.files + "/_bulk", body, true}, &answer); err != nil {
			return err
		}
		if len(answer.Items) != len(actions) {
			return transient{fmt.Errorf("%d answers to %d writes", len(answer.Items), len(actions))}
		}
		var left []action
		for i, item := range answer.Items {
			for _, result := range item {
				if result.Error == nil {
					continue
				}
				busy = fmt.Errorf("%s was rejected: %w", actions[i].about, failed(result.Status, *result.Error))
				if _, again := errors.AsType[transient](busy); !again {
					return busy
				}
				left = append(left, actions[i])
			}
		}
		actions = left
		return busy
	})
}

type refreshed struct {
	Shards shards `json:"_shards"`
}

// A replica that has no node counts in Total, and is no failure.
func (r refreshed) check() error {
	if r.Shards.Failed > 0 || r.Shards.Successful == 0 {
		return r.Shards.partial()
	}
	return nil
}

// refresh makes every write so far visible to searches.
func (c *Cluster) refresh(ctx context.Context, index string) error {
	_, err := call[refreshed](ctx, c, request{method: http.MethodPost, path: "/" + index + "/_refresh", write: true})
	return err
}

func term(field string, value any) object { return object{"term": object{field: value}} }

func anyOf[T any](field string, values []T) object { return object{"terms": object{field: values}} }

func allOf(filters ...object) object { return object{"bool": object{"filter": filters}} }

func noneOf(filters ...object) object { return object{"bool": object{"must_not": filters}} }
