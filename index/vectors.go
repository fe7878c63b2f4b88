package index

import (
	"sync/atomic"

	"github.com/sourcegraph/conc/pool"

	"github.com/leanctx/lean-ctx/index/embed"
)

// Below this many chunks, waking another core costs more than it saves.
const parallelScanChunks = 20_000

// BestCosines sets best[file] to the highest cosine between the query and one
// of the file's chunks, for each indexed file.
func (s *Snapshot) BestCosines(query *embed.Vector, best []float32) error {
	var next atomic.Int32
	scan := func() (err error) {
		defer Guard(&err)()
		var cosines [256]float32
		for i := int(next.Add(1)) - 1; i < len(s.parts); i = int(next.Add(1)) - 1 {
			p := &s.parts[i]
			for at := 0; at < len(p.vectors); at += len(cosines) {
				rows := p.vectors[at:min(at+len(cosines), len(p.vectors))]
				embed.Scan(query, rows, cosines[:len(rows)])
				for j, head := range p.heads[at : at+len(rows)] {
					if file := &best[p.firstFile+FileID(head.File)]; cosines[j] > *file && p.stamps[head.File] != dead {
						*file = cosines[j]
					}
				}
			}
		}
		return nil
	}
	if s.stats.ChunkIDs < parallelScanChunks {
		return scan()
	}
	workers := pool.New().WithErrors()
	for range min(cores(), s.stats.ChunkIDs/parallelScanChunks+1) {
		workers.Go(scan)
	}
	return workers.Wait()
}
