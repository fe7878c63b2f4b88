package remote

import (
	"context"
	"slices"
)

// present is a document that the cluster holds.
type present struct {
	id, path       string
	chunks, tokens int
}

// list returns all of a repository's documents, whichever push wrote them.
func (c *Cluster) list(ctx context.Context, repo string) ([]present, error) {
	if err := c.refresh(ctx, c.files); err != nil {
		return nil, err
	}
	const page = 5000
	search := object{
		"size": page, "query": term("repo", repo), "sort": "id", "stored_fields": "_none_",
		"docvalue_fields": []string{"id", "path", "chunk_count", "token_count"},
	}
	var all []present
	for {
		answers, err := c.search(ctx, c.files, []string{repo}, search)
		if err != nil {
			return nil, err
		}
		for _, h := range answers[0].Hits.Hits {
			f := &h.Fields
			all = append(all, present{first(f.ID), first(f.Path), first(f.Chunks), first(f.Tokens)})
		}
		if len(answers[0].Hits.Hits) < page {
			return all, nil
		}
		search["search_after"] = []string{all[len(all)-1].id}
	}
}

func first[T any](values []T) (value T) {
	if len(values) > 0 {
		return values[0]
	}
	return value
}

func (c *Cluster) delete(ctx context.Context, repo string, ids []string) error {
	for some := range slices.Chunk(ids, 2000) {
		actions := make([]action, len(some))
		for i, id := range some {
			actions[i] = action{"deleting " + id, lines(object{"delete": object{"_id": id, "routing": repo}})}
		}
		if err := c.bulk(ctx, actions); err != nil {
			return err
		}
	}
	return c.refresh(ctx, c.files)
}
