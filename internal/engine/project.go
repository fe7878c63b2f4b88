package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/index/ngram"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/watcher"
)

// A query whose files change under it is run again this often, and then leaves those files out.
const maxAttempts = 4

// project is one folder's index and history.
type project struct {
	root     string
	settings config.Index
	options  Options
	// open settles where the index lives, and sets the fields down to watcher.
	open    func() (*index.Index, error)
	opened  atomic.Pointer[index.Index]
	folder  string
	walking walk.Options
	filters *ngram.Cache
	watcher *watcher.Watcher
	history atomic.Pointer[history.History]
	// embedding is nil unless the settings name a server.
	embedding atomic.Pointer[embedding]

	started, pruned sync.Once
	stopped         context.Context
	stop            context.CancelFunc
	background      conc.WaitGroup
}

func newProject(root string, settings config.Index, options Options) *project {
	p := &project{root: root, settings: settings, options: options}
	p.stopped, p.stop = context.WithCancel(context.Background())
	p.open = sync.OnceValues(func() (*index.Index, error) {
		if !jail.CanBeRoot(root) {
			return nil, fmt.Errorf("%s is not a project, so it is not indexed: name a project's folder", root)
		}
		exclude, err := exclusions(root, settings)
		if err != nil {
			return nil, err
		}
		if p.folder, err = indexFolder(root, options); err != nil {
			return nil, err
		}
		p.walking = walkOptions(root, settings, p.folder, options.Dirs.Cache, options.Dirs.Data)
		p.filters, p.watcher = ngram.NewCache(p.folder), watcher.New(root, p.folder, p.walking)
		p.opened.Store(index.Open(root, p.folder, index.Options{Exclude: exclude, Progress: options.Progress, Shared: options.IndexDir == ""}))
		return p.opened.Load(), nil
	})
	return p
}

func indexFolder(root string, options Options) (string, error) {
	if options.IndexDir != "" {
		return config.Writable(options.IndexDir)
	}
	all, name := filepath.Split(index.Folder(options.Dirs.Cache, root))
	all, err := config.Writable(all)
	return filepath.Join(all, name), err
}

func (p *project) close() {
	p.stopIndexing()
	p.background.Wait()
	if x := p.opened.Load(); x != nil {
		p.watcher.Close()
		x.Close()
	}
}

// list lists the files of an open project.
func (p *project) list(ctx context.Context) (*walk.Listing, error) {
	if p.options.Watch {
		return p.watcher.List(ctx)
	}
	return walk.List(ctx, p.root, p.walking)
}

// refresh brings the index and the history up to date, side by side.
func (p *project) refresh(ctx context.Context) (retrieval.Local, error) {
	x, err := p.open()
	if err != nil {
		return retrieval.Local{}, err
	}
	var local retrieval.Local
	var historyErr error
	var reading conc.WaitGroup
	reading.Go(func() { local.History, historyErr = p.loadHistory(ctx) })
	snapshot, err := x.Refresh(ctx, p.list)
	reading.Wait()
	if local.Snapshot = snapshot; err == nil && historyErr != nil {
		snapshot.Release()
	}
	return local, cmp.Or(err, historyErr)
}

func (p *project) loadHistory(ctx context.Context) (*history.History, error) {
	previous := p.history.Load()
	if previous == nil {
		if main := walk.MainWorktree(p.root); main != "" {
			history.Borrow(index.Folder(p.options.Dirs.Cache, main), p.folder)
		}
	}
	h, err := history.Load(ctx, p.root, p.folder, previous)
	if err == nil {
		p.history.Store(h)
	}
	return h, err
}

func (p *project) Fresh(ctx context.Context, use func(retrieval.Local) error) error {
	p.startIndexing()
	for attempt := 1; ; attempt++ {
		local, err := p.refresh(ctx)
		changed := false
		if err == nil {
			misses := local.Misses()
			err = guarded(local.Snapshot, func() error { return use(local) })
			changed = local.Misses() != misses
		}
		if !changed && !errors.Is(err, index.ErrFault) || attempt == maxAttempts {
			return err
		}
	}
}

// guarded runs use, and then releases the snapshot.
func guarded(snapshot *index.Snapshot, use func() error) error {
	defer snapshot.Release()
	return snapshot.Use(use)
}

func (p *project) Stored(use func(*index.Snapshot) error) error {
	if x, err := p.open(); err == nil {
		if snapshot := x.Stored(); snapshot != nil {
			if err := guarded(snapshot, func() error { return use(snapshot) }); !errors.Is(err, index.ErrFault) {
				return err
			}
		}
	}
	return use(nil)
}

func (p *project) Watched(ctx context.Context) *walk.Listing {
	if p.opened.Load() == nil {
		return nil
	}
	return p.watcher.Watched(ctx)
}

// Build brings the root's index up to date, from nothing if full is set.
func (e *Engine) Build(ctx context.Context, full bool) error {
	return e.useIndex(ctx, func(ctx context.Context, p *project, x *index.Index) error {
		if full {
			if err := x.Clear(ctx); err != nil {
				return err
			}
		}
		if err := p.Fresh(ctx, func(retrieval.Local) error { return nil }); err != nil {
			return err
		}
		return p.tidy(ctx)
	})
}

// Status describes the root's index.
func (e *Engine) Status(ctx context.Context) (status *index.Status, err error) {
	err = e.useIndex(ctx, func(ctx context.Context, p *project, x *index.Index) error {
		listing, err := p.list(ctx)
		if err == nil {
			status, err = x.Status(ctx, listing)
		}
		if err == nil {
			status.Watcher, status.WatcherReason = watcher.Describe(p.folder)
			status.Embedder, err = p.embedderStatus(ctx)
		}
		return err
	})
	return status, err
}

func (e *Engine) useIndex(ctx context.Context, use func(context.Context, *project, *index.Index) error) error {
	return e.Use(ctx, func(ctx context.Context, env *tools.Env) error {
		p := env.Project.(*project)
		x, err := p.open()
		if err != nil {
			return err
		}
		return use(ctx, p, x)
	})
}
