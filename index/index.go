// Package index keeps a project's files as immutable segments under one small
// manifest, and serves snapshots of them. Any number of processes share an
// index: readers take no lock, and whatever fails a checksum is made again.
package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/walk"
)

// Options configure an index.
type Options struct {
	// Exclude says why a listed file must stay out of the index, or returns "".
	Exclude func(path string) string
	// Progress is told of each parsed file, from several goroutines.
	Progress func(done, total int)
}

// Index is one project's index, safe for concurrent use.
type Index struct {
	root, dir string
	options   Options
	model     *embed.Model
	// turn is a mutex whose waiters can give up.
	turn    chan struct{}
	current *Snapshot
	listing *walk.Listing // what current is known to match
}

// Folder returns where below a cache folder a project's index lives.
func Folder(cache, root string) string {
	return filepath.Join(cache, "index", fmt.Sprintf("%016x", xxh3.HashString(root)))
}

// Open returns the index of root that is kept in dir. It touches neither.
func Open(root, dir string, options Options) *Index {
	model := embed.Builtin()
	return &Index{root: root, dir: dir, options: options, model: model, turn: make(chan struct{}, 1), current: newSnapshot(root, model, nil)}
}

func cores() int { return runtime.GOMAXPROCS(0) }

func (x *Index) enter(ctx context.Context) error {
	select {
	case x.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (x *Index) leave() { <-x.turn }

// Close releases the index's own snapshot.
func (x *Index) Close() {
	x.turn <- struct{}{}
	defer x.leave()
	x.publish(nil)
}

func (x *Index) publish(parts []part) {
	x.current.Release()
	x.current, x.listing = newSnapshot(x.root, x.model, parts), nil
}

// Lister returns the project's files as they are now. Returning the previous
// pointer promises that nothing has changed.
type Lister func(context.Context) (*walk.Listing, error)

// Refresh brings the index in line with the files, and returns a snapshot for the caller to release.
func (x *Index) Refresh(ctx context.Context, list Lister) (_ *Snapshot, err error) {
	if err := x.enter(ctx); err != nil {
		return nil, err
	}
	defer x.leave()
	defer Guard(&err)()

	var opening conc.WaitGroup
	if !x.intact() {
		opening.Go(x.load)
	}
	listing, err := list(ctx)
	opening.Wait()
	if err != nil {
		return nil, err
	}
	if listing != x.listing {
		if err := x.update(ctx, listing); err != nil {
			return nil, fmt.Errorf("indexing %s: %w", x.root, err)
		}
		x.listing = listing
	}
	return x.current.retain(), nil
}

// Stored returns the index as it is, which may be out of date, without
// building or waiting. It returns nil if there is none or it is being updated.
func (x *Index) Stored() *Snapshot {
	select {
	case x.turn <- struct{}{}:
		defer x.leave()
	default:
		return nil
	}
	if !x.intact() {
		x.load()
	}
	if len(x.current.parts) == 0 {
		return nil
	}
	return x.current.retain()
}

func (x *Index) intact() bool {
	for _, p := range x.current.parts {
		if !p.intact() {
			return false
		}
	}
	return len(x.current.parts) > 0
}

// load adopts the manifest on disk.
func (x *Index) load() { x.adopt(x.readManifest(), true) }

// adopt opens the entries' segments, leaving out those that are missing or
// damaged, whose files then count as new. It reports whether all opened.
func (x *Index) adopt(entries []manifestEntry, verify bool) bool {
	open := make(map[segmentID]*segment)
	for _, p := range x.current.parts {
		open[p.id] = p.segment
	}
	var failed atomic.Bool
	segments := iter.Map(entries, func(e *manifestEntry) *segment {
		if s := open[e.id]; s != nil && s.intact() {
			return s.retain()
		}
		s, err := openSegment(x.dir, e.id, verify || open[e.id] != nil)
		failed.CompareAndSwap(false, err != nil)
		return s
	})
	var parts []part
	for i, s := range segments {
		if s != nil {
			parts = append(parts, part{segment: s, stamps: entries[i].stamps})
		}
	}
	x.publish(parts)
	return !failed.Load()
}

// locked runs write as the only writer, on the latest manifest, and publishes the entries that it returns, if any.
func (x *Index) locked(ctx context.Context, write func() ([]manifestEntry, error)) error {
	if err := os.MkdirAll(x.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(x.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	x.load()
	entries, err := write()
	if err == nil && entries != nil {
		err = x.writeManifest(entries)
	}
	if err != nil {
		x.removeSegmentsBut(x.readManifest()) // give a full disk its room back
		return err
	}
	if entries != nil && !x.adopt(entries, false) {
		return fmt.Errorf("cannot open the segments just written to %s", x.dir)
	}
	return nil
}

// Clear empties the index, so that the next refresh starts over.
func (x *Index) Clear(ctx context.Context) error {
	if err := x.enter(ctx); err != nil {
		return err
	}
	defer x.leave()
	return x.locked(ctx, func() ([]manifestEntry, error) { return []manifestEntry{}, nil })
}
