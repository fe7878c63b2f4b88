package watcher

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/leanctx/lean-ctx/index/walk"
)

// A tree is a listing, and the means to learn what has changed since.
type tree struct {
	*Watcher
	events  *events
	top     os.FileInfo
	listing *walk.Listing // sorted
	// silent holds the stamps of files that change without an event here: git's
	// rules outside the watched folders, and files that have a second name.
	silent map[string]uint64
	stale  bool // the next update must walk everything
}

func (w *Watcher) newTree(ctx context.Context) (*tree, error) {
	top, err := os.Stat(w.root)
	if err != nil {
		return nil, err
	}
	if err := w.admit(w.root); err != nil {
		return nil, unwatchable{err}
	}
	t := &tree{Watcher: w, top: top}
	if t.events, err = newEvents(w.root, w.dir, w.wake); err != nil {
		return nil, err
	}
	if err := t.rescan(ctx); err != nil {
		t.events.close()
		return nil, err
	}
	return t, nil
}

// update brings the listing up to date.
func (t *tree) update(ctx context.Context) error {
	changed, err := t.events.take()
	if err != nil {
		return err
	}
	if top, err := os.Stat(t.root); err != nil || !os.SameFile(top, t.top) { // a folder above has moved
		return errLost
	}
	for i, name := range changed {
		if walk.IsRuleFile(name) {
			changed[i] = path.Dir(name)
		}
	}
	if t.stale || slices.Contains(changed, ".") || t.silentChange() {
		return t.rescan(ctx)
	}
	if len(changed) == 0 {
		return nil
	}
	found, err := t.walk(ctx, changed)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(found.Files, func(f walk.File) bool { return f.Linked }) {
		return t.rescan(ctx) // its other name has changed too
	}
	t.listing = patched(t.listing, changed, found)
	return nil
}

func (t *tree) silentChange() bool {
	for name, stamp := range t.silent {
		if f, _ := walk.Stat(name); f.Stamp != stamp { // a missing file's is zero
			return true
		}
	}
	return false
}

func (t *tree) rescan(ctx context.Context) error {
	t.silent, t.stale = map[string]uint64{}, false
	t.wake()
	listing, err := t.walk(ctx, nil)
	if err == nil {
		t.listing = listing
	}
	return err
}

// walk lists some paths, or all. Each folder is watched before it is read.
func (t *tree) walk(ctx context.Context, within []string) (*walk.Listing, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	start := time.Now()
	var mu sync.Mutex
	remember := func(name string, f walk.File) {
		mu.Lock()
		defer mu.Unlock()
		t.silent[name], t.stale = f.Stamp, t.stale || !f.SettledAt(start)
	}
	options := t.options
	options.Within = within
	options.EnterDir = func(rel string) {
		if err := t.events.watch(rel, t.admit); err != nil {
			fail(err)
		}
		folder := filepath.Join(t.root, rel)
		if _, err := os.Lstat(folder + "/.git"); err == nil || rel == "." {
			for _, name := range walk.RuleFiles(folder) {
				f, _ := walk.Stat(name)
				remember(name, f)
			}
		}
	}
	listing, err := walk.List(ctx, t.root, options)
	if err != nil {
		t.stale = true // the events that led here are spent
		if cause := context.Cause(ctx); cause != nil {
			return nil, cause
		}
		return nil, err
	}
	for _, f := range listing.Files {
		if f.Linked {
			remember(filepath.Join(t.root, f.Path), f)
		}
	}
	sortListing(listing)
	return listing, nil
}
