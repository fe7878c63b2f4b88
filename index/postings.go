package index

import (
	"encoding/binary"
	"fmt"
	"slices"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"

	"github.com/leanctx/lean-ctx/index/document"
)

// A segment's ".zap" file has one field, whose terms are document.Terms as four
// big-endian bytes. Each is in one document, and its positions there are its chunks:
//
//	(chunk - previous chunk)<<8 | Frequency
//
// With a document for each chunk, zapx took two fifths of a cold build.
const termField = "terms"

// Frequency says how a chunk holds a term: count<<2 | inName<<1 | inPath.
// A path's terms are posted with the file's first chunk.
type Frequency uint8

const (
	inPath Frequency = 1 << iota
	inName
	once
)

// Count is how often the term occurs, up to 63.
func (f Frequency) Count() int { return int(f / once) }

// InName reports whether the term is part of the definition's name or owner.
func (f Frequency) InName() bool { return f&inName != 0 }

// InPath reports whether the term is part of the file's path.
func (f Frequency) InPath() bool { return f&inPath != 0 }

// Posting is one chunk that holds a term.
type Posting struct {
	Chunk     ChunkID
	File      FileID
	Length    uint16 // of the chunk, in tokens
	Frequency Frequency
}

// AppendPostings appends the live chunks that hold a term, in order.
func (s *Snapshot) AppendPostings(postings []Posting, term document.Term) ([]Posting, error) {
	key := binary.BigEndian.AppendUint32(nil, uint32(term))
	var reader positionsReader
	for i := range s.parts {
		p := &s.parts[i]
		positions, err := reader.read(p.postings, key)
		if err != nil {
			return nil, fmt.Errorf("reading postings: %w", err)
		}
		postings = slices.Grow(postings, len(positions))
		var chunk ChunkID
		for _, position := range positions {
			chunk += ChunkID(position >> 8)
			if head := p.heads[chunk]; p.stamps[head.File] != dead {
				postings = append(postings, Posting{p.firstChunk + chunk, p.firstFile + FileID(head.File), head.Length, Frequency(position)})
			}
		}
	}
	return postings, nil
}

// positionsReader lets zapx reuse its memory from one segment to the next.
type positionsReader struct {
	list     segmentapi.PostingsList
	iterator segmentapi.PostingsIterator
}

// read returns a term's positions, which are valid until the next call.
func (r *positionsReader) read(segment segmentapi.Segment, key []byte) ([]uint64, error) {
	dictionary, err := segment.Dictionary(termField)
	if err == nil {
		r.list, err = dictionary.PostingsList(key, nil, r.list)
	}
	if err != nil || r.list.Count() == 0 {
		return nil, err
	}
	r.iterator = r.list.Iterator(true, false, true, r.iterator)
	posting, err := r.iterator.Next()
	if err != nil {
		return nil, err
	}
	return posting.Locations()[0].ArrayPositions(), nil
}
