package index

import (
	"cmp"
	"context"
	"slices"
)

// A mergePolicy says when segments are worth rewriting. Each costs every query
// about 2 µs a term and every command 0.1 ms; dead files cost room and the vector scan.
type mergePolicy struct {
	small, count int // merge once this many segments hold less source than this
	waste        int // or once the dead files are this many times the live ones
	sparse       int // or once this many segments are mostly dead, as edits of one large file leave them
}

var (
	// Until then dead files stay, so that a switch back to their branch parses nothing.
	idle = mergePolicy{small: maxSegmentBytes / 8, count: 8, waste: 1, sparse: 24}
	// A refresh merges only when queries would slow down.
	urgent = mergePolicy{small: minSegmentBytes, count: 32, waste: 4, sparse: 48}
)

// A file's row and summary take about as much room as this much source does.
const fileOverheadBytes = 512

// weight returns the bytes of source in a part's live files, and in its dead ones.
func (p *part) weight() (alive, gone int) {
	for file := range p.files {
		if size := int(p.files[file].Size) + fileOverheadBytes; p.stamps[file] != dead {
			alive += size
		} else {
			gone += size
		}
	}
	return alive, gone
}

// mergeable lists the parts to merge next: a segment's worth at most, as queries wait for it.
func (s *Snapshot) mergeable(policy mergePolicy) []*part {
	var small, sparse []*part
	var allAlive, allGone int
	for i := range s.parts {
		p := &s.parts[i]
		alive, gone := p.weight()
		allAlive, allGone = allAlive+alive, allGone+gone
		if alive+gone < policy.small {
			small = append(small, p)
		}
		if gone > alive {
			sparse = append(sparse, p)
		}
	}
	var parts []*part
	switch {
	case allGone > policy.waste*allAlive+policy.small || len(sparse) >= policy.sparse:
		parts = sparse
	case len(small) >= policy.count:
		parts = small
	}
	for i, bytes := 0, 0; i < len(parts); i++ {
		alive, _ := parts[i].weight()
		if bytes += alive; bytes > maxSegmentBytes {
			return parts[:max(i, 1)]
		}
	}
	return parts
}

// Tidy records the stamps that have settled, which spares commands reading those files. If enough
// have gathered, it joins small segments and drops dead files. Queries get their turn between its steps.
func (x *Index) Tidy(ctx context.Context) error {
	err := x.inTurn(ctx, func() error {
		if x.listing == nil {
			return nil
		}
		return x.update(ctx, x.listing, nil)
	})
	for more := true; more && err == nil; {
		err = x.inTurn(ctx, func() error {
			if more = x.current.mergeable(idle) != nil; !more {
				return nil
			}
			return x.locked(ctx, func() error { return x.merge(ctx, x.current.mergeable(idle)) })
		})
	}
	return err
}

// merge rewrites the live files of some parts. The caller holds the lock.
func (x *Index) merge(ctx context.Context, parts []*part) error {
	if parts == nil {
		return nil
	}
	type item struct {
		*part
		file int
	}
	entries := x.current.entries()
	var items []item
	for _, p := range parts {
		entries = slices.DeleteFunc(entries, func(e manifestEntry) bool { return e.id == p.id })
		for file, stamp := range p.stamps {
			if stamp != dead {
				items = append(items, item{p, file})
			}
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.path(a.file), b.path(b.file)) })
	merged, err := build(ctx, x, slices.Collect(slices.Chunk(items, maxSegmentFiles)), func(b *builder, it item) {
		b.addCopy(it.segment, it.file, it.stamps[it.file])
	})
	if err != nil {
		return err
	}
	// What was copied from a file that is being damaged must not get a good checksum.
	if x.current.damaged() {
		return ErrFault
	}
	return x.commit(append(entries, merged...))
}
