package index

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc/iter"
	"github.com/sourcegraph/conc/pool"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/walk"
)

const (
	// zapx needs about 15 times a segment's source while it builds, which bounds a worker's memory.
	maxSegmentBytes = 4 << 20
	minSegmentBytes = 128 << 10
	maxSegmentFiles = 4096
	// Some file systems keep times in steps of two seconds.
	timeResolution = 2 * time.Second
)

// plan is the difference between a snapshot and a listing.
type plan struct {
	entries []manifestEntry // the snapshot's, with the stamps of files that still match
	changed bool            // whether those stamps are news
	parse   []walk.File
}

func (x *Index) update(ctx context.Context, listing *walk.Listing) error {
	p, err := x.plan(ctx, listing)
	if err != nil || !p.changed && len(p.parse) == 0 {
		return err
	}
	planned := x.current.entries()
	err = x.locked(ctx, func() ([]manifestEntry, error) {
		// Another process may have done the work while this one waited.
		if !slices.EqualFunc(planned, x.current.entries(), manifestEntry.equal) {
			if p, err = x.plan(ctx, listing); err != nil || !p.changed && len(p.parse) == 0 {
				return nil, err
			}
		}
		built, err := x.parse(ctx, p.parse)
		return append(p.entries, built...), err
	})
	if err == nil && len(x.current.mergeable()) >= urgentMerge {
		err = x.merge(ctx)
	}
	return err
}

func (s *Snapshot) entries() []manifestEntry {
	entries := make([]manifestEntry, len(s.parts))
	for i, p := range s.parts {
		entries[i] = manifestEntry{p.id, p.stamps}
	}
	return entries
}

func (e manifestEntry) equal(other manifestEntry) bool {
	return e.id == other.id && slices.Equal(e.stamps, other.stamps)
}

func (x *Index) excluded(path string) string {
	if x.options.Exclude == nil {
		return ""
	}
	return x.options.Exclude(path)
}

func (x *Index) plan(ctx context.Context, listing *walk.Listing) (plan, error) {
	s := x.current
	p := plan{entries: s.entries()}
	stamps := make([]uint64, s.stats.FileIDs)
	type seen struct {
		id    FileID
		stamp uint64
	}
	live := make(map[string]seen, s.stats.Files)
	for i, part := range s.parts {
		p.entries[i].stamps = stamps[part.firstFile:][:len(part.files):len(part.files)]
		for file, stamp := range part.stamps {
			if stamp != dead {
				live[part.path(file)] = seen{part.firstFile + FileID(file), stamp}
			}
		}
	}
	var suspects []walk.File
	for _, f := range listing.Files {
		if x.excluded(f.Path) != "" {
			continue
		}
		if was, ok := live[f.Path]; ok && was.stamp == f.Stamp {
			stamps[was.id] = f.Stamp
		} else {
			suspects = append(suspects, f)
		}
	}
	known, err := iter.MapErr(suspects, func(f *walk.File) (_ bool, err error) {
		defer Guard(&err)()
		id, stamp, ok := s.recognize(*f)
		if ok {
			stamps[id] = stamp
		}
		return ok, ctx.Err()
	})
	if err != nil {
		return p, cmp.Or(ctx.Err(), ErrFault)
	}
	for i, f := range suspects {
		if !known[i] {
			p.parse = append(p.parse, f)
		}
	}
	p.changed = !slices.EqualFunc(p.entries, s.entries(), manifestEntry.equal)
	return p, nil
}

// recognize looks for a file's content among the live and dead versions of its path.
func (s *Snapshot) recognize(f walk.File) (id FileID, stamp uint64, ok bool) {
	var src source
	for _, p := range s.parts {
		if file, ok := p.find(f.Path); ok {
			if stamp == dead {
				src, stamp = readStamped(s.root, f)
			}
			if p.files[file].Hash == src.hash {
				return p.firstFile + FileID(file), stamp, true
			}
		}
	}
	return 0, dead, false
}

func readStamped(root string, f walk.File) (source, uint64) {
	settled := time.Since(time.Unix(0, f.Changed)) > timeResolution
	src := readSource(root, f.Path)
	if !settled || src.failed {
		return src, unsure
	}
	return src, max(f.Stamp, unsure)
}

// parse writes new segments for files, on every core.
func (x *Index) parse(ctx context.Context, files []walk.File) ([]manifestEntry, error) {
	slices.SortFunc(files, func(a, b walk.File) int { return cmp.Compare(a.Path, b.Path) })
	var done atomic.Int64
	size := func(f walk.File) int { return int(f.Size % (maxSourceBytes + 1)) }
	return build(ctx, x, batches(files, size, cores()), func(b *builder, f walk.File) {
		src, stamp := readStamped(x.root, f)
		b.addSource(f.Path, src, stamp)
		if x.options.Progress != nil {
			x.options.Progress(int(done.Add(1)), len(files))
		}
	})
}

// batches cuts items into segments. With several workers the later ones are smaller, so that all finish together.
func batches[T any](items []T, size func(T) int, workers int) [][]T {
	left := 0
	for _, item := range items {
		left += size(item)
	}
	var all [][]T
	for len(items) > 0 {
		target := min(max(left/(2*workers-1), minSegmentBytes), maxSegmentBytes)
		n, bytes := 0, 0
		for ; n < min(len(items), maxSegmentFiles) && bytes <= target; n++ {
			bytes += size(items[n])
		}
		all, items, left = append(all, items[:n]), items[n:], left-bytes
	}
	return all
}

// build writes one segment for each batch.
func build[T any](ctx context.Context, x *Index, batches [][]T, add func(*builder, T)) ([]manifestEntry, error) {
	entries := make([]manifestEntry, len(batches))
	var next atomic.Int32
	workers := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError()
	for range min(cores(), len(batches)) {
		workers.Go(func(ctx context.Context) (err error) {
			defer Guard(&err)()
			b := &builder{analyzer: document.NewAnalyzer(x.model)}
			for i := int(next.Add(1)) - 1; i < len(batches) && err == nil; i = int(next.Add(1)) - 1 {
				for _, item := range batches[i] {
					if err := ctx.Err(); err != nil {
						return err
					}
					add(b, item)
				}
				entries[i], err = b.flush(x.dir)
			}
			return err
		})
	}
	return entries, workers.Wait()
}
