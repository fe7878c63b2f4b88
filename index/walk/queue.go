package walk

import (
	"context"
	"sync"
)

// A queue holds the folders that wait for a worker. Workers add to it, so it
// is finished only when it is empty and none of them is busy.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	folders []folder
	busy    int
}

func newQueue(first folder) *queue {
	q := &queue{folders: []folder{first}}
	q.changed.L = &q.mu
	return q
}

// drain calls read on folders until there are none left or ctx ends.
func (q *queue) drain(ctx context.Context, read func(dir folder, next []folder) []folder) {
	var next []folder
	for dir, ok := q.take(); ok; dir, ok = q.take() {
		func() {
			next = next[:0]
			defer func() { q.finish(next) }() // after a panic too, or the others would wait for ever
			if ctx.Err() == nil {
				next = read(dir, next)
			}
		}()
	}
}

func (q *queue) take() (folder, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.folders) == 0 {
		if q.busy == 0 {
			return folder{}, false
		}
		q.changed.Wait()
	}
	last := len(q.folders) - 1
	dir := q.folders[last]
	q.folders = q.folders[:last]
	q.busy++
	return dir, true
}

func (q *queue) finish(found []folder) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.folders = append(q.folders, found...)
	q.busy--
	if len(found) > 0 || q.busy == 0 {
		q.changed.Broadcast()
	}
}
