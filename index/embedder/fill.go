package embedder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/sourcegraph/conc/pool"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/document"
)

const (
	// This many texts are asked for, four at a time, and then saved.
	batchTexts, askers = 64, 4
	// A server may have to load its model first.
	fillPatience = 2 * time.Minute
)

// Quote returns some lines of a file's text, with secrets redacted.
type Quote func(text []byte, lines document.Lines) string

type wanted struct {
	key  key
	text string
}

// ErrServer wraps the failures of the server, which searches outlast.
var ErrServer = errors.New("the embedding server failed")

// Fill asks the server for the vectors that the snapshot's chunks lack. It keeps what it has got if it fails.
// One process fills at a time. progress, if set, is told of the files that are done.
func (e *Embedder) Fill(ctx context.Context, s *index.Snapshot, quote Quote, progress func(done, total int)) error {
	e.mu.RLock()
	lock := flock.New(e.store.path + ".lock")
	e.mu.RUnlock()
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return err
	}
	defer lock.Close()
	files, err := e.plan(ctx, s)
	if err != nil {
		return err
	}
	var batch []wanted
	for i, id := range files {
		batch = append(batch, e.missing(s, id, quote)...)
		if len(batch) >= batchTexts || i == len(files)-1 {
			for some := range slices.Chunk(batch, 2*batchTexts) {
				if err := e.fetch(ctx, some); err != nil {
					return err
				}
			}
			batch = nil
		}
		if progress != nil {
			progress(i+1, len(files))
		}
	}
	return nil
}

// plan drops the vectors of another model, or those of dead chunks once they are many, and lists the files that lack some.
func (e *Embedder) plan(ctx context.Context, s *index.Snapshot) (files []index.FileID, err error) {
	probe, same, err := e.check(ctx)
	if err != nil {
		return nil, err
	}
	keys := keysOf(s)
	e.mu.Lock()
	defer e.mu.Unlock()
	if !same {
		err = e.store.replace(probe, nil)
	} else if len(e.store.vectors) > 2*s.Stats().Chunks+1000 { // the slack keeps those of a branch that was just left
		live := map[key]bool{}
		for _, k := range slices.Concat(keys...) {
			live[k] = true
		}
		err = e.store.replace(e.store.vectors[probeKey], live)
	}
	for id := range s.Files() {
		if slices.ContainsFunc(keys[id], func(k key) bool { return e.store.vectors[k] == nil }) {
			files = append(files, id)
		}
	}
	return files, err
}

// check is connect, with a new probe.
func (e *Embedder) check(ctx context.Context) (probe vector, same bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, fillPatience)
	defer cancel()
	e.mu.Lock()
	e.probed = time.Time{}
	e.mu.Unlock()
	if probe, same, err = e.connect(ctx); err != nil {
		err = fmt.Errorf("%w: %w", ErrServer, err)
	}
	return probe, same, err
}

// missing returns the texts of a file's chunks that have no vector.
func (e *Embedder) missing(s *index.Snapshot, id index.FileID, quote Quote) (all []wanted) {
	d := s.Document(id)
	text, err := s.Text(d.Path)
	if err != nil { // it has changed, so another fill will follow
		return nil
	}
	e.mu.RLock()
	defer e.mu.RUnlock()
	for i, k := range keysOf(s)[id] {
		if e.store.vectors[k] == nil {
			all = append(all, wanted{k, d.Path + "\n" + strings.Join(strings.Fields(quote(text, d.Chunks[i].Lines)), " ")})
		}
	}
	return all
}

// fetch asks for a batch and saves the answers. It stops at the first failure of the server.
func (e *Embedder) fetch(ctx context.Context, batch []wanted) error {
	vectors := make([]vector, len(batch))
	asking := pool.New().WithMaxGoroutines(askers).WithContext(ctx).WithCancelOnError().WithFirstError()
	for i, w := range batch {
		asking.Go(func(ctx context.Context) (err error) {
			vectors[i], err = e.insist(ctx, w.text)
			return err
		})
	}
	failure := asking.Wait()
	e.mu.Lock()
	defer e.mu.Unlock()
	var records []byte
	for i, v := range vectors {
		if len(v) == e.store.dim && len(v) > 0 {
			records = appendRecord(records, batch[i].key, v)
		} else if failure == nil {
			failure = fmt.Errorf("%w: its vectors differ in length", ErrServer)
		}
	}
	return cmp.Or(failure, e.store.add(records))
}

// insist returns zeros for a text that the server refuses twice, while it answers the probe between and after.
// It waits for a server that is busy, since what it returns is kept for good.
func (e *Embedder) insist(ctx context.Context, text string) (vector, error) {
	ctx, cancel := context.WithTimeout(ctx, fillPatience)
	defer cancel()
	for refusals, pause := 0, 100*time.Millisecond; ; {
		v, err := e.embed(ctx, text)
		if err == nil {
			return v, nil
		}
		if busy(err) {
			select {
			case <-time.After(pause):
				pause *= 2
				continue
			case <-ctx.Done():
				return nil, fmt.Errorf("%w: %w", ErrServer, err)
			}
		}
		probe, _, err := e.check(ctx)
		if refusals++; err != nil || refusals == 2 {
			return make(vector, len(probe)), err
		}
	}
}
