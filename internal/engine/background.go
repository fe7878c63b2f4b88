package engine

import (
	"context"
	"errors"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/watcher"
)

// StartIndexing starts the background indexer now, and not at the index's first use. It returns at once.
func (e *Engine) StartIndexing() {
	_ = e.Use(context.Background(), func(_ context.Context, env *tools.Env) error { // a tool's call reports broken settings
		env.Project.(*project).startIndexing()
		return nil
	})
}

// startIndexing drops errors: the next query meets them again, and has someone to tell.
func (p *project) startIndexing() {
	if !p.options.Watch {
		return
	}
	p.started.Do(func() {
		p.background.Go(func() {
			if _, err := p.open(); err == nil {
				defer p.watcher.Close()
				p.watch(p.stopped, false, func(index.Stats, error) {})
			}
		})
	})
}

// stopIndexing ends the background indexer for good. Queries go on, by scanning.
func (p *project) stopIndexing() {
	p.started.Do(func() {})
	p.stop()
}

// Watch keeps the root's index fresh until ctx ends, and reports on each refresh that changes it
// or fails. It needs Options.Watch, and takes the place of StartIndexing.
func (e *Engine) Watch(ctx context.Context, report func(index.Stats, error)) error {
	return e.useIndex(ctx, func(ctx context.Context, p *project, _ *index.Index) error {
		p.started.Do(func() {}) // this call is the background indexer
		p.watch(ctx, true, report)
		return nil
	})
}

// watch runs the background indexer of an open project.
func (p *project) watch(ctx context.Context, poll bool, report func(index.Stats, error)) {
	attempt := func(job func(context.Context) error) func(context.Context) {
		return func(ctx context.Context) {
			if err := contained(func() error { return job(ctx) }); err != nil && ctx.Err() == nil {
				report(index.Stats{}, err)
			}
		}
	}
	var last index.Stats
	p.watcher.Run(ctx, watcher.Work{
		Poll: poll,
		Tidy: attempt(p.tidy),
		Refresh: attempt(func(ctx context.Context) error {
			return p.Fresh(ctx, func(local retrieval.Local) error {
				if stats := local.Stats(); stats != last {
					last = stats
					report(stats, nil)
				}
				return nil
			})
		}),
	})
}

// tidy does the work on an open project that no query should wait for. One job's failure does not stop the next.
func (p *project) tidy(ctx context.Context) error {
	x := p.opened.Load()
	p.pruned.Do(x.Prune)
	p.fillSoon()
	return errors.Join(
		x.Tidy(ctx),
		p.updateFilters(ctx, p.Watched(ctx)),
	)
}
