package index

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// FileID and ChunkID number a snapshot's files and chunks. Dead ones leave gaps.
type (
	FileID  uint32
	ChunkID uint32
)

// Snapshot is a fixed view of a project's index, safe for concurrent use.
// Strings and syntax taken from it stay valid after Release; documents do not.
type Snapshot struct {
	root      string
	model     *embed.Model
	parts     []part
	stats     Stats
	users     atomic.Int32
	misses    atomic.Int64
	missed    *sync.Map // the index's
	importers []atomic.Int32
	derived   sync.Map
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
	s.importers = make([]atomic.Int32, s.stats.FileIDs)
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

func (s *Snapshot) locate(id FileID) (*part, int) {
	p := &s.parts[sort.Search(len(s.parts), func(i int) bool { return s.parts[i].firstFile > id })-1]
	return p, int(id - p.firstFile)
}

// Files yields the indexed files with their paths, in no particular order.
func (s *Snapshot) Files() iter.Seq2[FileID, string] {
	return func(yield func(FileID, string) bool) {
		for i := range s.parts {
			p := &s.parts[i]
			for file := range p.files {
				if p.indexed(file) && !yield(p.firstFile+FileID(file), p.path(file)) {
					return
				}
			}
		}
	}
}

// Paths yields the paths of the indexed files, sorted.
func (s *Snapshot) Paths() iter.Seq[string] {
	type key struct{}
	return slices.Values(Derived(s, key{}, func() []string {
		paths := make([]string, 0, s.stats.Files)
		for _, path := range s.Files() {
			paths = append(paths, path)
		}
		slices.Sort(paths)
		return paths
	}))
}

// find returns the number of a path in the segment.
func (s *segment) find(path string) (int, bool) {
	last := len(s.files) - 1
	if last < 0 || path < s.path(0) || path > s.path(last) {
		return 0, false
	}
	file := sort.Search(last, func(i int) bool { return s.path(i) >= path })
	return file, s.path(file) == path
}

// Lookup finds an indexed file.
func (s *Snapshot) Lookup(path string) (FileID, bool) {
	for i := range s.parts {
		p := &s.parts[i]
		if file, ok := p.find(path); ok && p.indexed(file) {
			return p.firstFile + FileID(file), true
		}
	}
	return 0, false
}

// Has reports whether a file is indexed.
func (s *Snapshot) Has(path string) bool {
	_, ok := s.Lookup(path)
	return ok
}

// Path returns a file's slash-separated path below the root.
func (s *Snapshot) Path(id FileID) string {
	p, file := s.locate(id)
	return p.path(file)
}

// Document returns what is indexed of a file.
func (s *Snapshot) Document(id FileID) document.Document {
	p, file := s.locate(id)
	return p.document(file)
}

// Syntax returns a file's parse, less its chunks, comments and strings, or nil. It is shared, so read-only.
func (s *Snapshot) Syntax(path string) *syntax.File {
	id, ok := s.Lookup(path)
	if !ok {
		return nil
	}
	p, file := s.locate(id)
	parsed, ok := p.parsed.Load(file)
	if !ok {
		parsed, _ = p.parsed.LoadOrStore(file, p.decodeSyntax(file))
	}
	return parsed.(*syntax.File)
}

// Holds reports whether these are the bytes that were indexed for a path.
func (s *Snapshot) Holds(path string, data []byte) bool {
	id, ok := s.Lookup(path)
	if !ok {
		return false
	}
	p, file := s.locate(id)
	return p.files[file].Hash == xxh3.Hash(data)
}

// Text returns the text that was indexed for a path. If the file no longer
// holds it, Text fails and Misses grows, so that the query can be run again.
func (s *Snapshot) Text(path string) ([]byte, error) {
	id, ok := s.Lookup(path)
	if !ok {
		return nil, fmt.Errorf("%s is not indexed: %w", path, fs.ErrNotExist)
	}
	p, file := s.locate(id)
	row, src := &p.files[file], readSource(s.root, path)
	if len(src.data) > int(row.Size) { // a log that only grows still starts with it
		src.data = src.data[:row.Size]
		src.hash = xxh3.Hash(src.data)
	}
	if src.hash != row.Hash {
		s.missed.Store(path, true)
		s.misses.Add(1)
		return nil, fmt.Errorf("%s changed during the query", path)
	}
	text, _ := textfile.Decode(src.data)
	return text, nil
}

// Misses counts the calls of Text that found another text.
func (s *Snapshot) Misses() int64 { return s.misses.Load() }

// Derived returns what build makes of a snapshot, calling it once for each key.
func Derived[T any](s *Snapshot, key any, build func() T) T {
	once, ok := s.derived.Load(key)
	if !ok {
		once, _ = s.derived.LoadOrStore(key, sync.OnceValue(build))
	}
	return once.(func() T)()
}
