package index

import (
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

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
