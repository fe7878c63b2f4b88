package index

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	bleve "github.com/blevesearch/bleve_index_api"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"

	"github.com/leanctx/lean-ctx/index/document"
)

// A segment's ".zap" file has one document for each chunk and one field, whose
// terms are document.Terms as four big-endian bytes. A posting's frequency is a Frequency.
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
	var list segmentapi.PostingsList
	var iterator segmentapi.PostingsIterator
	for _, p := range s.parts {
		dictionary, err := p.postings.Dictionary(termField)
		if err == nil {
			list, err = dictionary.PostingsList(key, nil, list)
		}
		if err != nil {
			return nil, fmt.Errorf("reading postings: %w", err)
		}
		if list.Count() == 0 {
			continue
		}
		iterator = list.Iterator(true, false, false, iterator)
		for {
			posting, err := iterator.Next()
			if err != nil {
				return nil, fmt.Errorf("reading postings: %w", err)
			}
			if posting == nil {
				break
			}
			chunk := posting.Number()
			if head := p.heads[chunk]; p.stamps[head.File] != dead {
				postings = append(postings, Posting{p.firstChunk + ChunkID(chunk), p.firstFile + FileID(head.File), head.Length, Frequency(posting.Frequency())})
			}
		}
	}
	return postings, nil
}

// postingsWriter feeds zapx from a segment's token column.
type postingsWriter struct {
	// Terms are numbered within the segment, so that counting them needs no map.
	numbers map[document.Term]uint32
	keys    []string
	counts  []Frequency // by number; all zero between chunks
	entries []entry
	// zapx reads one chunk's frequencies at a time, so a few maps and 256 values serve all.
	maps        [33]bleve.TokenFrequencies
	id          emptyID
	frequencies [256]bleve.TokenFreq
}

type entry struct {
	number    uint32
	frequency Frequency
}

func (w *postingsWriter) write(out io.Writer, c *columns) error {
	if w.numbers == nil {
		w.numbers = make(map[document.Term]uint32)
		for f := range w.frequencies {
			w.frequencies[f].SetFrequency(f)
		}
	}
	clear(w.numbers)
	w.keys, w.counts, w.entries = w.keys[:0], w.counts[:0], w.entries[:0]

	chunks := make([]zapChunk, len(c.chunks))
	documents := make([]bleve.Document, len(c.chunks))
	for i := range chunks {
		chunks[i] = zapChunk{writer: w, entries: w.count(c, i)}
		documents[i] = &chunks[i]
	}
	built, _, err := new(zap.ZapPlugin).New(documents)
	if err != nil {
		return err
	}
	defer built.Close()
	_, err = built.(io.WriterTo).WriteTo(out)
	return err
}

// count appends a chunk's distinct terms to the entries.
func (w *postingsWriter) count(c *columns, chunk int) document.Range {
	start := len(w.entries)
	frequencyOf := func(token document.Token) *Frequency {
		number, ok := w.numbers[token.Term()]
		if !ok {
			number = uint32(len(w.keys))
			w.numbers[token.Term()] = number
			w.keys = append(w.keys, string(binary.BigEndian.AppendUint32(nil, uint32(token.Term()))))
			w.counts = append(w.counts, 0)
		}
		if w.counts[number] == 0 {
			w.entries = append(w.entries, entry{number: number})
		}
		return &w.counts[number]
	}
	file := &c.files[c.heads[chunk].File]
	for _, token := range slice(slice(c.tokens, file.Tokens), c.chunks[chunk].Tokens) {
		if token == document.Separator {
			continue
		}
		f := frequencyOf(token)
		if token.Field() == document.Name {
			*f |= inName
		} else if *f+once > *f {
			*f += once
		}
	}
	if chunk == int(file.Chunks.Start) {
		for _, token := range slice(c.tokens, file.PathTokens) {
			*frequencyOf(token) |= inPath
		}
	}
	for i := start; i < len(w.entries); i++ {
		e := &w.entries[i]
		e.frequency, w.counts[e.number] = w.counts[e.number], 0
	}
	return document.Range{Start: uint32(start), End: uint32(len(w.entries))}
}

// zapChunk is a chunk as zapx wants it: both a document and its field of
// terms. zapx calls only the methods defined here.
type zapChunk struct {
	bleve.Document
	bleve.Field
	writer  *postingsWriter
	entries document.Range
}

func (c *zapChunk) VisitFields(visit bleve.FieldVisitor) {
	visit(&c.writer.id)
	visit(c)
}

func (c *zapChunk) VisitComposite(bleve.CompositeFieldVisitor) {}
func (c *zapChunk) Name() string                               { return termField }
func (c *zapChunk) Options() bleve.FieldIndexingOptions        { return bleve.IndexField }
func (c *zapChunk) AnalyzedLength() int                        { return 1 }
func (c *zapChunk) NumPlainTextBytes() uint64                  { return 0 }

func (c *zapChunk) AnalyzedTokenFrequencies() bleve.TokenFrequencies {
	w := c.writer
	// Clearing and walking a map cost as much as its largest content did, so sizes do not share one.
	reused := &w.maps[bits.Len(uint(c.entries.Len()))]
	if *reused == nil {
		*reused = make(bleve.TokenFrequencies)
	}
	clear(*reused)
	for _, e := range slice(w.entries, c.entries) {
		(*reused)[w.keys[e.number]] = &w.frequencies[e.frequency]
	}
	return *reused
}

// emptyID is the stored field that zapx demands of a document. A chunk's number is its identity.
type emptyID struct{ bleve.Field }

func (*emptyID) Name() string                                     { return "_id" }
func (*emptyID) Options() bleve.FieldIndexingOptions              { return bleve.StoreField }
func (*emptyID) Value() []byte                                    { return nil }
func (*emptyID) EncodedFieldType() byte                           { return 't' }
func (*emptyID) ArrayPositions() []uint64                         { return nil }
func (*emptyID) AnalyzedLength() int                              { return 0 }
func (*emptyID) AnalyzedTokenFrequencies() bleve.TokenFrequencies { return nil }
