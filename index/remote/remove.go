package remote

import (
	"context"
	"net/http"
)

// Remove takes a repository out: at once for searches, and then its documents.
func (c *Cluster) Remove(ctx context.Context, repo string) error {
	if err := CheckName(repo); err != nil {
		return err
	}
	if h, err := c.hold(ctx, repo); err != nil {
		return err
	} else if h.PrimaryTerm == 0 {
		return c.unknown(ctx, repo)
	}
	h, err := c.begin(ctx, repo, func(r *record) { *r = record{Repo: repo, Hidden: []string{newPushID()}} })
	if err != nil {
		return err
	}
	all, err := c.list(ctx, repo)
	if err != nil && !hasStatus(err, http.StatusNotFound) {
		return err
	}
	// Once the record is known to have been ours after the listing, no listed document is a later push's.
	next := record{Repo: repo, Hidden: []string{newPushID()}}
	if err := c.swap(ctx, &h, &next); err != nil {
		return err
	}
	if len(all) > 0 {
		var ids []string
		for _, f := range all {
			ids = append(ids, f.id)
		}
		if err := c.delete(ctx, repo, ids); err != nil {
			return err
		}
	}
	return c.swap(ctx, &h, nil)
}
