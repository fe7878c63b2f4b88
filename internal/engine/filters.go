package engine

import (
	"context"
	"path/filepath"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/ngram"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/config"
)

func (p *project) Filters() *ngram.Filters {
	if _, err := p.open(); err != nil {
		return nil
	}
	filters := p.filters.Current()
	if filters != nil {
		p.startIndexing() // a project that has an index is worth watching, which spares each later search a walk
	}
	return filters
}

// updateFilters builds grep's filters for the root's whole listing, which it makes if given nil.
// No query waits for it. Files that have only just changed are left for a later call.
func (p *project) updateFilters(ctx context.Context, listing *walk.Listing) (err error) {
	if _, err = p.open(); err == nil && listing == nil {
		listing, err = p.list(ctx)
	}
	if err != nil {
		return err
	}
	return p.filters.Update(ctx, p.root, listing.Files)
}

// FiltersAbove finds the filters of the project that a folder is in, and the folder's place there.
// It needs no engine, and creates nothing.
func FiltersAbove(dirs config.Dirs, folder string) (cache *ngram.Cache, within string) {
	abs, _ := filepath.Abs(folder)
	abs, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return nil, ""
	}
	for root := abs; root != filepath.Dir(root); root = filepath.Dir(root) {
		if cache := ngram.NewCache(index.Folder(dirs.Cache, root)); cache.Exists() {
			return cache, (abs + "/")[len(root)+1:]
		}
	}
	return nil, ""
}
