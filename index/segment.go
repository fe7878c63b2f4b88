package index

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
	"github.com/edsrzf/mmap-go"
	"github.com/sourcegraph/conc/panics"
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/walk"
)

// A segment is two immutable files: the columns, and the postings of the same chunks.
var extensions = [2]string{".seg", ".zap"}

// segmentID names a segment and vouches for its files.
type segmentID struct {
	Name      uint64
	Checksums [2]uint64
}

func (id segmentID) name(i int) string { return fmt.Sprintf("%016x%s", id.Name, extensions[i]) }

// segment is an open segment. Snapshots share it, and the last one unmaps it.
type segment struct {
	columns
	id       segmentID
	postings segmentapi.Segment
	text     string // the labels, copied so that paths outlive the mapping
	mapped   mmap.MMap
	onDisk   [2]walk.File
	proof    uint64
	users    atomic.Int32
	parsed   sync.Map // file number to *syntax.File
}

// openSegment checks the files, as zapx trusts its input, unless they are ours or have a proof.
func openSegment(dir string, id segmentID, proofs proofs, ours bool) (opened *segment, err error) {
	s := &segment{id: id}
	s.users.Store(1)
	defer func() {
		if opened == nil {
			s.release()
		}
	}()
	defer Guard(&err)()
	for i := range s.onDisk {
		if s.onDisk[i], err = walk.Stat(filepath.Join(dir, id.name(i))); err != nil {
			return nil, err
		}
	}
	if s.mapped, err = mapFile(s.onDisk[0].Path); err != nil {
		return nil, err
	}
	if !ours {
		if s.proof = proofs.of(s); !proofs.has(s.proof) {
			if err := s.verify(); err != nil {
				return nil, err
			}
		}
	}
	if err := s.decode(s.mapped); err != nil {
		return nil, err
	}
	s.text = string(s.labels)
	postings, err := new(zap.ZapPlugin).Open(s.onDisk[1].Path)
	if err != nil {
		return nil, err
	}
	s.postings = postings
	return s, nil
}

// verify maps the files anew, so that their pages do not stay with the process.
func (s *segment) verify() (err error) {
	defer Guard(&err)()
	for i, file := range s.onDisk {
		data, err := mapFile(file.Path)
		if err != nil {
			return err
		}
		defer data.Unmap() //nolint:errcheck // read-only
		if xxh3.Hash(data) != s.id.Checksums[i] {
			return errDamaged
		}
	}
	return nil
}

func mapFile(name string) (mmap.MMap, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return mmap.Map(f, mmap.RDONLY, 0)
}

// ErrFault means that an index file was changed or removed while it was in use. A refresh mends it.
var ErrFault = errors.New("an index file changed while in use")

// Guard turns a memory fault of this goroutine into ErrFault. Use it as
// "defer Guard(&err)()" wherever a snapshot's mapped memory is read.
func Guard(err *error) func() {
	before := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(before)
		if r := recover(); r != nil {
			cause := r
			if worker, ok := r.(*panics.Recovered); ok {
				cause = worker.Value
			}
			if _, ok := cause.(interface{ Addr() uintptr }); !ok {
				panic(r)
			}
			*err = ErrFault
		}
	}
}

// intact reports whether the files are still the ones that were verified.
func (s *segment) intact() bool {
	for _, was := range s.onDisk {
		if is, err := walk.Stat(was.Path); err != nil || is.Stamp != was.Stamp {
			return false
		}
	}
	return true
}

func (s *segment) retain() *segment {
	s.users.Add(1)
	return s
}

func (s *segment) release() {
	if s.users.Add(-1) > 0 {
		return
	}
	if s.postings != nil {
		_ = s.postings.Close()
	}
	if s.mapped != nil {
		_ = s.mapped.Unmap()
	}
}

func (s *segment) label(r document.Range) string { return s.text[r.Start:r.End] }

func (s *segment) path(file int) string { return s.label(s.files[file].Path) }

func (s *segment) document(file int) document.Document {
	row := &s.files[file]
	return document.Document{
		Path:       s.label(row.Path),
		Language:   s.label(row.Language),
		Traits:     row.Traits,
		PathTokens: slice(s.tokens, row.PathTokens),
		Chunks:     slice(s.chunks, row.Chunks),
		Tokens:     slice(s.tokens, row.Tokens),
		Names:      slice(s.blobs, row.Names),
		Vectors:    slice(s.vectors, row.Chunks),
		Summary:    &s.summaries[file],
	}
}

// decodeSyntax returns nil for a skipped file.
func (s *segment) decodeSyntax(file int) *syntax.File {
	parsed, err := syntax.Decode(append([]byte(nil), slice(s.blobs, s.files[file].Syntax)...))
	if err != nil {
		return nil
	}
	return parsed
}
