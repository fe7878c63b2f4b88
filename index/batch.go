package index

import (
	"context"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/sourcegraph/conc/pool"

	"github.com/leanctx/lean-ctx/index/document"
)

const (
	// A worker needs about 15 times its segment's source, so these two bound the memory of a build.
	maxSegmentBytes  = 4 << 20
	maxBuildingBytes = 12 << 20 // all workers' segments together
	minSegmentBytes  = 128 << 10
	maxSegmentFiles  = 4096
	// A build of this many segments hands its memory back before the first query maps them.
	largeBuildSegments = 24
)

// batches cuts items into segments. With several workers the later ones are smaller, so that all finish together.
func batches[T any](items []T, size func(T) int, workers int) [][]T {
	left := 0
	for _, item := range items {
		left += size(item)
	}
	var all [][]T
	for len(items) > 0 {
		target := max(min(left/(2*workers-1), maxBuildingBytes/workers, maxSegmentBytes), minSegmentBytes)
		n, bytes := 0, 0
		for ; n < min(len(items), maxSegmentFiles) && bytes <= target; n++ {
			bytes += size(items[n])
		}
		all, items, left = append(all, items[:n]), items[n:], left-bytes
	}
	return all
}

// build writes one segment for each batch. After an error it returns those that are complete.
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
				entries[i], err = b.flush(x)
			}
			return err
		})
	}
	err := workers.Wait()
	if len(batches) >= largeBuildSegments {
		debug.FreeOSMemory()
	}
	return slices.DeleteFunc(entries, func(e manifestEntry) bool { return e.stamps == nil }), err
}
