package embedder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index"
)

const (
	// A search waits this long for the server, and after a failure leaves it alone for a while.
	queryPatience = 2 * time.Second
	downTime      = 30 * time.Second
	// Searches use the vectors once this share of the chunks has one.
	enough = 0.9
	// Texts are cut here. Small models read no more, and a chunk's start says most.
	maxTextBytes = 640
	// The vector of this text tells whether the server still runs the model that filled the file.
	probeText = "Retry the request after a timeout, and log the error."
	sameModel = 0.98
)

// Embedder is one server's vectors for one project. It is safe for concurrent use.
type Embedder struct {
	server Server
	ask    ask

	mu        sync.RWMutex
	store     store
	probe     vector // from the server, at probed
	probed    time.Time
	downUntil time.Time
}

// Open returns an embedder that keeps its vectors in a folder. It touches neither that nor the server.
func Open(server Server, folder string) (*Embedder, error) {
	ask, err := server.client()
	name := fmt.Sprintf("embedder-%016x", xxh3.HashString(server.Provider+" "+server.Model))
	return &Embedder{server: server, ask: ask, store: store{path: filepath.Join(folder, name)}}, err
}

// embed asks for less of a text if the server refuses it, since servers do not say what is too long.
func (e *Embedder) embed(ctx context.Context, text string) (vector, error) {
	for limit := maxTextBytes; ; limit /= 2 {
		v, err := e.ask(ctx, strings.ToValidUTF8(text[:min(len(text), limit)], ""))
		if limit = min(limit, len(text)); err == nil || ctx.Err() != nil || busy(err) || limit < 200 {
			return v, err
		}
	}
}

// connect returns the probe's vector, and whether the stored vectors are of the same model.
func (e *Embedder) connect(ctx context.Context) (probe vector, same bool, err error) {
	e.mu.RLock()
	probe, probed := e.probe, e.probed
	e.mu.RUnlock()
	if time.Since(probed) > downTime {
		if probe, err = e.ask(ctx, probeText); err != nil {
			return nil, false, err
		}
		probed = time.Now()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.probe, e.probed, e.downUntil = probe, probed, time.Time{}
	e.store.update()
	return probe, cosine(probe, e.store.vectors[probeKey]) >= sameModel, nil
}

// keysOf returns the keys of each file's chunks.
func keysOf(s *index.Snapshot) [][]key {
	type cached struct{}
	return index.Derived(s, cached{}, func() [][]key {
		keys := make([][]key, s.Stats().FileIDs)
		for id := range s.Files() {
			d := s.Document(id)
			keys[id] = make([]key, len(d.Chunks))
			for i := range d.Chunks {
				keys[id][i] = keyOf(&d, &d.Chunks[i])
			}
		}
		return keys
	})
}

// filled counts the chunks that the server has dealt with.
func (e *Embedder) filled(s *index.Snapshot) (n int) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	for _, keys := range keysOf(s) {
		for _, k := range keys {
			if _, ok := e.store.vectors[k]; ok {
				n++
			}
		}
	}
	return n
}

func suffices(filled int, s *index.Snapshot) bool {
	return filled > 0 && float64(filled) >= enough*float64(s.Stats().Chunks)
}

// Similarity says, by file and chunk, how many standard deviations nearer to a text each is than the average
// chunk: a scale that suits any model. It returns nil if the server is down or too few vectors are there.
func (e *Embedder) Similarity(ctx context.Context, s *index.Snapshot, text string) [][]float32 {
	e.mu.Lock()
	e.store.update()
	down := time.Now().Before(e.downUntil)
	e.mu.Unlock()
	if down || !suffices(e.filled(s), s) {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	var query vector
	probe, same, err := e.connect(limited)
	if same {
		query, err = e.embed(limited, text)
	}
	if err != nil && ctx.Err() == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.downUntil, e.probed = time.Now().Add(downTime), time.Time{}
	}
	if err != nil || len(query) != len(probe) {
		return nil
	}
	return standardize(e.cosines(s, query))
}

// cosines gives 0 to a chunk that has no vector.
func (e *Embedder) cosines(s *index.Snapshot, query vector) [][]float32 {
	e.mu.RLock()
	defer e.mu.RUnlock()
	all := make([][]float32, s.Stats().FileIDs)
	for id, keys := range keysOf(s) {
		all[id] = make([]float32, len(keys))
		for i, k := range keys {
			all[id][i] = cosine(query, e.store.vectors[k])
		}
	}
	return all
}

// standardize leaves zeros, which then pass for the average.
func standardize(all [][]float32) [][]float32 {
	var n, sum, squares float64
	for _, values := range all {
		for _, x := range values {
			if x != 0 {
				n, sum, squares = n+1, sum+float64(x), squares+float64(x*x)
			}
		}
	}
	mean := sum / max(n, 1)
	deviation := math.Sqrt(max(squares/max(n, 1)-mean*mean, 1e-6))
	for _, values := range all {
		for i, x := range values {
			if x != 0 {
				values[i] = float32((float64(x) - mean) / deviation)
			}
		}
	}
	return all
}

// Status asks the server, and says whether searches use it. The snapshot may be nil.
func (e *Embedder) Status(ctx context.Context, s *index.Snapshot) *index.EmbedderStatus {
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	status := &index.EmbedderStatus{Model: e.server.Model}
	_, same, err := e.connect(ctx)
	if s != nil && (same || err != nil) {
		e.mu.Lock()
		e.store.update()
		e.mu.Unlock()
		status.Chunks = e.filled(s)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		status.Unused = fmt.Sprintf("the server took over %s to answer", queryPatience)
	case err != nil:
		status.Unused = "the server is down: " + err.Error()
	case s == nil || !suffices(status.Chunks, s):
		status.Unused = "too few vectors are there: `lean-ctx index build` or the background indexer fills them"
	}
	return status
}
