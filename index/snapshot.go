package index

import (
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/leanctx/lean-ctx/index/embed"
)

// FileID and ChunkID number a snapshot's files and chunks. Dead ones leave gaps.
type (
	FileID  uint32
	ChunkID uint32
)

// Snapshot is a fixed view of a project's index, safe for concurrent use.
// Strings and syntax taken from it stay valid after Release; documents do not.
type Snapshot struct {
	root    string
	model   *embed.Model
	parts   []part
	stats   Stats
	users   atomic.Int32
	misses  atomic.Int64
	missed  *sync.Map // the index's
	derived sync.Map
}

// part is a segment as one snapshot sees it.
type part struct {
	*segment
	stamps     []uint64
	firstFile  FileID
	firstChunk ChunkID
}

// Stats describe the live, indexed files of a snapshot.
type Stats struct {
	Files, Chunks, Tokens int
	// FileIDs and ChunkIDs bound the IDs.
	FileIDs, ChunkIDs int
}

// newSnapshot takes over one use of each part's segment.
func newSnapshot(x *Index, parts []part) *Snapshot {
	s := &Snapshot{root: x.root, model: x.model, missed: &x.missed, parts: parts}
	s.users.Store(1)
	for i := range parts {
		p := &parts[i]
		p.firstFile, p.firstChunk = FileID(s.stats.FileIDs), ChunkID(s.stats.ChunkIDs)
		s.stats.FileIDs += len(p.files)
		s.stats.ChunkIDs += len(p.chunks)
		for file := range p.files {
			if p.indexed(file) {
				s.stats.Files++
				s.stats.Chunks += p.files[file].Chunks.Len()
				s.stats.Tokens += p.files[file].Tokens.Len()
			}
		}
	}
	return s
}

func (p *part) indexed(file int) bool {
	return p.stamps[file] != dead && p.files[file].Skipped.Len() == 0
}

func (s *Snapshot) retain() *Snapshot {
	s.users.Add(1)
	return s
}

// Release ends the caller's use of the snapshot.
func (s *Snapshot) Release() {
	if s.users.Add(-1) == 0 {
		release(s.parts)
	}
}

func release(parts []part) {
	for _, p := range parts {
		p.release()
	}
}

func (s *Snapshot) intact() bool {
	return !slices.ContainsFunc(s.parts, func(p part) bool { return !p.intact() })
}

// Use runs a query. It returns ErrFault if the index's files were damaged meanwhile,
// whatever the query made of them: a fault, a panic, an error or an answer.
func (s *Snapshot) Use(query func() error) (err error) {
	defer func() {
		if s.damaged() {
			_ = recover()
			err = ErrFault
		}
	}()
	defer Guard(&err)()
	return query()
}

// damaged is milder than intact: a file that a merge has removed, or that a new worktree has linked, is as good as before.
func (s *Snapshot) damaged() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool {
		if p.intact() {
			return false
		}
		err := p.verify()
		return err != nil && !errors.Is(err, fs.ErrNotExist)
	})
}

// Root is the project's folder.
func (s *Snapshot) Root() string { return s.root }

// Model is the word-vector model that made the terms and vectors.
func (s *Snapshot) Model() *embed.Model { return s.model }

// Stats returns the snapshot's totals.
func (s *Snapshot) Stats() Stats { return s.stats }

// Derived returns what build makes of a snapshot, calling it once for each key.
func Derived[T any](s *Snapshot, key any, build func() T) T {
	once, ok := s.derived.Load(key)
	if !ok {
		once, _ = s.derived.LoadOrStore(key, sync.OnceValue(build))
	}
	return once.(func() T)()
}
