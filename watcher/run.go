package watcher

import (
	"context"
	"time"
)

const (
	// A burst of events is over after this long a pause. Queries never wait for that.
	burstPause = 50 * time.Millisecond
	maxBurst   = time.Second
	// Stamps have settled once the files have been left alone this long.
	quietTime = 2500 * time.Millisecond
	// Files that never come to rest put off tidying only this many times.
	maxPostponements = 50
	// The indexer rests this many times as long as it has worked, so that a log that never stops growing cannot take a core.
	restFactor = 4
	maxRest    = 5 * time.Second
)

// Work is what the background indexer does.
type Work struct {
	// Refresh runs at the start, and after each burst of changes.
	Refresh func(context.Context)
	// Tidy runs whenever the files have come to rest, so never beside the first query.
	Tidy func(context.Context)
	// Poll asks for refreshes at intervals if events cannot be had. Otherwise only queries scan.
	Poll bool
}

// Run does the work until ctx ends. While nothing changes it is blocked, with no timer running.
func (w *Watcher) Run(ctx context.Context, work Work) {
	rest := w.refresh(ctx, work)
	changes := 0 // since the last tidying
	quiet := time.NewTimer(quietTime)
	defer quiet.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.changed:
			if w.watching() {
				w.awaitPause(ctx, rest)
				rest = w.refresh(ctx, work)
			}
			if changes++; changes <= maxPostponements {
				quiet.Reset(quietTime)
			}
		case <-quiet.C:
			changes = 0
			work.Tidy(ctx)
			if work.Poll && !w.watching() {
				quiet.Reset(quietTime + w.refresh(ctx, work))
			}
			if !w.watching() {
				w.forgetWake() // it came from this loop's own scans
			}
		}
	}
}

// refresh returns how long to rest.
func (w *Watcher) refresh(ctx context.Context, work Work) time.Duration {
	start := time.Now()
	work.Refresh(ctx)
	return min(restFactor*time.Since(start), maxRest)
}

func (w *Watcher) watching() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.scanning == nil
}

func (w *Watcher) forgetWake() {
	select {
	case <-w.changed:
	default:
	}
}

// awaitPause rests, and then waits for the end of a burst.
func (w *Watcher) awaitPause(ctx context.Context, rest time.Duration) {
	deadline := time.Now().Add(maxBurst)
	for wait := max(rest, burstPause); ; wait = burstPause {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		busy := len(w.changed) > 0
		if w.forgetWake(); !busy || time.Now().After(deadline) {
			return
		}
	}
}
