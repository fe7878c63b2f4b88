// Package grep searches files for lines, as ripgrep does, and reports them in a stable order.
package grep

import (
	"context"
	"io"
	"iter"
	"runtime"
	"sync"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

// A Source is one file to search.
type Source struct {
	Path  string    // relative to Options.Dir, or absolute
	Named bool      // asked for by name: searched even if binary, and an error if missing
	Input io.Reader // if set, read in place of the file
}

// Detail is how much a search reports. Each level includes those before it.
type Detail uint8

// The levels of detail.
const (
	Counts Detail = iota
	Lines
	Spans
	Text
)

// Options says which lines to report, and in what detail.
type Options struct {
	Dir           string
	Detail        Detail
	Invert        bool
	Except        *regex.Pattern // lines that match it are not selected
	Before, After int            // lines of context
	MaxCount      int            // if set, stop a file after this many selected lines
}

// A Line is a selected line, or one of context.
type Line struct {
	Number   int
	Offset   int64  // of its first byte
	Text     []byte // the file's own bytes, line end included; UTF-16 is converted
	Selected bool
	Spans    []regex.Span
}

// A Result is the outcome for a file that has selected lines or an error.
// A large file gives several in a row, of which only the last is Done.
type Result struct {
	Source
	Lines    []Line
	Count    int   // selected lines so far
	Searched int64 // bytes so far
	Binary   bool  // then there are no Lines
	Done     bool
	Err      error

	Text       []byte // the part of the file that Lines come from: all of it, up to 4 MiB
	TextOffset int64
}

// Workers take files in batches, to hand over results less often, and run this many batches ahead at most.
const batchSize, maxAhead = 32, 16

// Search searches sources in parallel and yields the results in their order.
// It stops early when ctx ends, which the caller must check.
func Search(ctx context.Context, pattern *regex.Pattern, sources []Source, opts Options) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		ctx, cancel := context.WithCancel(ctx)
		workers := min(runtime.GOMAXPROCS(0), len(sources))
		q := &batches{rest: sources, size: min(batchSize, 1+len(sources)/(4*workers+1)), order: make(chan chan Result, maxAhead+workers)}
		var wg conc.WaitGroup
		defer wg.Wait()
		defer cancel()
		for range workers {
			wg.Go(func() {
				s := newScanner(ctx, pattern, opts)
				defer s.close()
				for q.searchNext(ctx, s) {
				}
			})
		}
		for left := len(sources); left > 0; left -= q.size {
			select {
			case <-ctx.Done():
				return
			case results := <-q.order:
				for r := range results {
					if !yield(r) {
						return
					}
				}
			}
		}
	}
}

// SearchOne searches one source in the caller's goroutine.
func SearchOne(ctx context.Context, pattern *regex.Pattern, source Source, opts Options, emit func(Result)) {
	s := newScanner(ctx, pattern, opts)
	defer s.close()
	s.search(source, emit)
}

// batches hands out sources. Each batch has a channel for its results, and order has those channels in turn.
type batches struct {
	mu    sync.Mutex
	rest  []Source
	size  int
	order chan chan Result
}

func (q *batches) searchNext(ctx context.Context, s *scanner) bool {
	results := make(chan Result, q.size)
	defer close(results)
	q.mu.Lock()
	batch := q.rest[:min(q.size, len(q.rest))]
	q.rest = q.rest[len(batch):]
	ok := len(batch) > 0 && send(ctx, q.order, results)
	q.mu.Unlock()
	for i := 0; ok && i < len(batch); i++ {
		s.search(batch[i], func(r Result) { send(ctx, results, r) })
		ok = ctx.Err() == nil
	}
	return ok
}

func send[T any](ctx context.Context, ch chan<- T, v T) bool {
	select {
	case ch <- v:
		return true
	case <-ctx.Done():
		return false
	}
}
