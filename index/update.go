package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/leanctx/lean-ctx/index/walk"
)

func settled(f walk.File) bool { return f.SettledAt(time.Now()) }

// plan is the difference between a snapshot and a listing.
type plan struct {
	entries []manifestEntry // the snapshot's, with the stamps of files that still match
	changed bool            // whether those stamps are news
	parse   []walk.File
}

func (p plan) empty() bool { return !p.changed && len(p.parse) == 0 }

// update makes the current snapshot match a listing. Missed paths are read whatever their stamps say.
func (x *Index) update(ctx context.Context, listing *walk.Listing, missed map[string]bool) error {
	x.listing = nil
	if err := x.catchUp(ctx, listing, missed); err != nil {
		return fmt.Errorf("indexing %s: %w", x.root, err)
	}
	x.listing = listing
	return nil
}

func (x *Index) catchUp(ctx context.Context, listing *walk.Listing, missed map[string]bool) error {
	p, err := x.plan(ctx, listing, missed)
	if err != nil || p.empty() {
		return err
	}
	planned := x.current
	return x.locked(ctx, func() error {
		label := label{format(), sketchOf(listing.Files), x.root}
		if !Exists(x.dir) {
			x.borrow(label.sketch)
		}
		// Another process may have done the work while this one waited.
		if x.current != planned {
			if p, err = x.plan(ctx, listing, missed); err != nil || p.empty() {
				return err
			}
		}
		if err := x.writeLabel(label); err != nil {
			return err
		}
		built, err := x.parse(ctx, p.parse)
		// A build that is called off keeps its finished segments, so that the next goes on from there.
		if err == nil || ctx.Err() != nil && len(built) > 0 {
			err = cmp.Or(x.commit(append(p.entries, built...)), err)
		}
		if err != nil {
			return err
		}
		return x.merge(ctx, x.current.mergeable(urgent))
	})
}

func (s *Snapshot) entries() []manifestEntry {
	entries := make([]manifestEntry, len(s.parts))
	for i, p := range s.parts {
		entries[i] = manifestEntry{p.id, p.stamps}
	}
	return entries
}

func (x *Index) excluded(path string) string {
	if x.options.Exclude == nil {
		return ""
	}
	return x.options.Exclude(path)
}

func (x *Index) plan(ctx context.Context, listing *walk.Listing, missed map[string]bool) (plan, error) {
	s := x.current
	p := plan{entries: s.entries()}
	stamps := make([]uint64, s.stats.FileIDs)
	type seen struct {
		id    FileID
		stamp uint64
	}
	live := make(map[string]seen, s.stats.FileIDs)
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
		if was := live[f.Path]; was.stamp == f.Stamp && was.stamp > unsure && !missed[f.Path] {
			stamps[was.id] = f.Stamp
		} else {
			suspects = append(suspects, f)
		}
	}
	known, err := iter.MapErr(suspects, func(f *walk.File) (_ bool, err error) {
		defer Guard(&err)()
		if ctx.Err() != nil {
			return false, nil
		}
		id, stamp, ok := s.recognize(*f)
		if ok {
			stamps[id] = stamp
		}
		return ok, nil
	})
	if err != nil || ctx.Err() != nil {
		return p, cmp.Or(ctx.Err(), ErrFault)
	}
	for i, f := range suspects {
		if !known[i] {
			p.parse = append(p.parse, f)
		}
	}
	p.changed = !slices.EqualFunc(p.entries, s.parts, func(e manifestEntry, p part) bool { return slices.Equal(e.stamps, p.stamps) })
	return p, nil
}

// recognize looks for a file's content among the live and dead versions of its path.
func (s *Snapshot) recognize(f walk.File) (id FileID, stamp uint64, ok bool) {
	var src source
	for i := range s.parts {
		p := &s.parts[i]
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

// readStamped reads a listed file, and returns the stamp that vouches for what it read.
func readStamped(root string, f walk.File) (source, uint64) {
	sure := settled(f)
	src := readSource(root, f.Path)
	// The listing may be older than the file, if this process had to wait for the lock.
	if now, err := walk.Stat(root + "/" + f.Path); err != nil || now.Stamp != f.Stamp || !sure || src.failed {
		return src, unsure
	}
	return src, max(f.Stamp, unsure)
}

// parse writes new segments for files, on every core.
func (x *Index) parse(ctx context.Context, files []walk.File) ([]manifestEntry, error) {
	slices.SortFunc(files, func(a, b walk.File) int { return cmp.Compare(a.Path, b.Path) })
	var mu sync.Mutex
	done := 0
	size := func(f walk.File) int {
		if f.Size > MaxSourceBytes {
			return 0
		}
		return int(f.Size)
	}
	return build(ctx, x, batches(files, size, cores()), func(b *builder, f walk.File) {
		src, stamp := readStamped(x.root, f)
		b.addSource(f.Path, src, stamp)
		if x.options.Progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			x.options.Progress(done, len(files))
		}
	})
}
