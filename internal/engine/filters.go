package engine

import (
	"context"

	"github.com/leanctx/lean-ctx/index/ngram"
	"github.com/leanctx/lean-ctx/index/walk"
)

func (p *project) Filters() *ngram.Filters {
	if _, err := p.open(); err != nil {
		return nil
	}
	return p.filters.Current()
}

// updateFilters builds grep's filters for the root's whole listing, which it makes if given nil.
// No query waits for it. Files changed in the last ngram.SettleTime are left for a later call.
func (p *project) updateFilters(ctx context.Context, listing *walk.Listing) (err error) {
	if _, err = p.open(); err == nil && listing == nil {
		listing, err = p.list(ctx)
	}
	if err != nil {
		return err
	}
	return p.filters.Update(ctx, p.root, listing.Files)
}
