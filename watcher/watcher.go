// Package watcher keeps the listing of a project's files current from file
// events, and runs the background indexer. Events only say where to look:
// the walk decides what is there, and in any doubt it covers the whole tree.
package watcher

import (
	"context"
	"errors"
	"sync"

	"github.com/leanctx/lean-ctx/index/walk"
)

// Watcher lists one project's files. It is safe for concurrent use.
type Watcher struct {
	root, dir string
	options   walk.Options
	// changed wakes Run.
	changed chan struct{}
	// admit refuses a folder whose events cannot be relied on.
	admit func(folder string) error

	mu       sync.Mutex
	tree     *tree // nil before the first listing, and while scanning
	scanning error // why events are not used
	notice   notice
}

// New returns the watcher of root, which keeps its own files in dir. It touches neither.
func New(root, dir string, options walk.Options) *Watcher {
	return &Watcher{root: root, dir: dir, options: options, changed: make(chan struct{}, 1), admit: reportsEvents}
}

// List returns the files as they are now, with every change that was made
// before the call. The listing is shared, and is the previous one if nothing has changed.
func (w *Watcher) List(ctx context.Context) (*walk.Listing, error) {
	if listing, err := w.follow(ctx, true); listing != nil || err != nil {
		return listing, err
	}
	w.wake() // no event will say that there is something to tidy
	return walk.List(ctx, w.root, w.options)
}

// Watched is List if that is cheap. It returns nil before the first listing and while scanning.
func (w *Watcher) Watched(ctx context.Context) *walk.Listing {
	listing, _ := w.follow(ctx, false) // the caller's own walk will meet the same error
	return listing
}

// follow returns nil if the caller has to scan.
func (w *Watcher) follow(ctx context.Context, start bool) (*walk.Listing, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.scanning != nil || w.tree == nil && !start {
		return nil, nil
	}
	err := errLost
	if w.tree != nil {
		err = w.tree.update(ctx)
	}
	if errors.Is(err, errLost) {
		w.dropTree()
		if w.tree, err = w.newTree(ctx); err == nil {
			w.notice.post(w.dir, nil)
		}
	}
	if refusal, ok := errors.AsType[unwatchable](err); ok {
		w.dropTree() // other programs need watches too
		w.scanning = refusal
		w.notice.post(w.dir, refusal)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return w.tree.listing, nil
}

func (w *Watcher) dropTree() {
	if w.tree != nil {
		w.tree.events.close()
		w.tree = nil
	}
}

func (w *Watcher) wake() { signal(w.changed) }

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Close stops watching. List still works, by scanning.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dropTree()
	w.scanning = errors.New("closed")
	w.notice.withdraw()
}
