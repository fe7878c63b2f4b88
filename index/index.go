// Package index keeps a project's files as immutable segments under one small
// manifest, and serves snapshots of them. Any number of processes share an
// index: readers take no lock, and whatever fails a checksum is made again.
package index

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/walk"
)

// Options configure an index.
type Options struct {
	// Exclude says why a listed file must stay out of the index, or returns "".
	Exclude func(path string) string
	// Progress is told of each parsed file, one call at a time.
	Progress func(done, total int)
	// Shared says that the folders beside the index's are other projects' indexes, to borrow from and to prune.
	Shared bool
}

// Index is one project's index, safe for concurrent use.
type Index struct {
	root, dir string
	options   Options
	model     *embed.Model
	create    func(name string) (io.WriteCloser, error)
	// missed holds the paths whose text a query found changed, whatever their stamps say.
	missed sync.Map

	// turn is a mutex whose waiters can give up. Its holder alone changes what follows.
	turn    chan struct{}
	listing *walk.Listing // what current is known to match
	swap    sync.Mutex    // lets others read current
	current *Snapshot
}

// Open returns the index of root that is kept in dir. It touches neither.
func Open(root, dir string, options Options) *Index {
	x := &Index{root: root, dir: dir, options: options, model: embed.Builtin(), create: createFile, turn: make(chan struct{}, 1)}
	x.current = newSnapshot(x, nil)
	return x
}

func cores() int { return runtime.GOMAXPROCS(0) }

// inTurn runs do while no other goroutine works on the index.
func (x *Index) inTurn(ctx context.Context, do func() error) (err error) {
	select {
	case x.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-x.turn }()
	defer Guard(&err)()
	return do()
}

// Close releases the index's own snapshot.
func (x *Index) Close() {
	x.turn <- struct{}{}
	x.publish(nil)
	<-x.turn
}

func (x *Index) publish(parts []part) {
	old, next := x.current, newSnapshot(x, parts)
	x.swap.Lock()
	x.current, x.listing = next, nil
	x.swap.Unlock()
	old.Release()
}

// Lister returns the project's files as they are now. Returning the previous
// pointer promises that nothing has changed.
type Lister func(context.Context) (*walk.Listing, error)

// Refresh brings the index in line with the files, and returns a snapshot for the caller to release.
func (x *Index) Refresh(ctx context.Context, list Lister) (snapshot *Snapshot, err error) {
	err = x.inTurn(ctx, func() error {
		var opening conc.WaitGroup
		var loadErr error
		if x.needsLoad() {
			opening.Go(func() {
				defer Guard(&loadErr)()
				x.load()
			})
		}
		listing, err := list(ctx)
		opening.Wait()
		if err != nil || loadErr != nil {
			return cmp.Or(err, loadErr)
		}
		if missed := x.takeMissed(); listing != x.listing || len(missed) > 0 {
			if err := x.update(ctx, listing, missed); err != nil {
				return err
			}
		}
		snapshot = x.current.retain()
		return nil
	})
	return snapshot, err
}

func (x *Index) needsLoad() bool { return len(x.current.parts) == 0 || !x.current.intact() }

func (x *Index) takeMissed() map[string]bool {
	paths := map[string]bool{}
	for path := range x.missed.Range {
		x.missed.Delete(path)
		paths[path.(string)] = true
	}
	return paths
}

// Stored returns the index as it is, which may be out of date, without
// building or waiting. It returns nil if there is none.
func (x *Index) Stored() *Snapshot {
	if s := x.held(); s != nil {
		return s
	}
	select {
	case x.turn <- struct{}{}:
		var fault error // leaves the result nil
		defer func() { <-x.turn }()
		defer Guard(&fault)()
		x.load()
	default:
	}
	return x.held()
}

// held returns the current snapshot, unless it is empty or its files have changed.
func (x *Index) held() *Snapshot {
	x.swap.Lock()
	s := x.current.retain()
	x.swap.Unlock()
	if len(s.parts) == 0 || !s.intact() {
		s.Release()
		return nil
	}
	return s
}

// Clear empties the index, so that the next refresh starts over.
func (x *Index) Clear(ctx context.Context) error {
	return x.inTurn(ctx, func() error {
		return x.locked(ctx, func() error { return x.commit(nil) })
	})
}
