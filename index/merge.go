package index

import (
	"cmp"
	"context"
	"slices"
)

const (
	// Each segment costs every query about 2 µs a term, and every command 0.1 ms.
	idleMerge   = 8
	urgentMerge = 32
)

// mergeable lists the parts that are small, or mostly dead.
func (s *Snapshot) mergeable() []*part {
	var parts []*part
	for i := range s.parts {
		p := &s.parts[i]
		live, all, files := 0, 0, 0
		for file, row := range p.files {
			all += int(row.Size)
			if p.stamps[file] != dead {
				live += int(row.Size)
				files++
			}
		}
		if live < minSegmentBytes && files < maxSegmentFiles/2 || live < all/2 {
			parts = append(parts, p)
		}
	}
	return parts
}

// Merge joins small segments and drops dead files, if enough have gathered.
// A refresh does so only when they would slow queries down.
func (x *Index) Merge(ctx context.Context) (err error) {
	if err := x.enter(ctx); err != nil {
		return err
	}
	defer x.leave()
	defer Guard(&err)()
	if len(x.current.mergeable()) < idleMerge {
		return nil
	}
	return x.merge(ctx)
}

func (x *Index) merge(ctx context.Context) error {
	type item struct {
		*part
		file int
	}
	return x.locked(ctx, func() ([]manifestEntry, error) {
		entries := x.current.entries()
		var items []item
		for _, p := range x.current.mergeable() {
			entries = slices.DeleteFunc(entries, func(e manifestEntry) bool { return e.id == p.id })
			for file, stamp := range p.stamps {
				if stamp != dead {
					items = append(items, item{p, file})
				}
			}
		}
		slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.path(a.file), b.path(b.file)) })
		size := func(it item) int { return int(it.files[it.file].Size) }
		merged, err := build(ctx, x, batches(items, size, 1), func(b *builder, it item) {
			b.addCopy(it.segment, it.file, it.stamps[it.file])
		})
		return append(entries, merged...), err
	})
}
