package index

import (
	"encoding/binary"
	"io"
	"slices"

	bleve "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"

	"github.com/leanctx/lean-ctx/index/document"
)

// zapx would reserve and clear room for a hundred more documents, which is most of a segment.
func init() { zap.NewSegmentBufferNumResultsBump = 0 }

// An occurrence is one token of a segment: term<<35 | chunk<<3 | what it adds to the Frequency.
type occurrence uint64

const termShift = 35

func (o occurrence) term() uint32  { return uint32(o >> termShift) }
func (o occurrence) chunk() uint32 { return uint32(o >> 3) }

// zapx numbers terms as it meets them and writes them sorted. Small documents
// of neighbouring terms keep the two orders close, and its work in the cache.
const termsPerDocument = 128

// inverter turns a segment's token column into its ".zap" file. It keeps its memory for the next.
type inverter struct {
	occurrences, spare []occurrence
	// Term i is keys[4*i:4*i+4], and has positions[starts[i]:starts[i+1]].
	keys      string
	starts    []uint32
	positions []uint64
	// zapx reads one document at a time, so they all share these.
	frequencies bleve.TokenFrequencies
	terms       [termsPerDocument]struct {
		bleve.TokenFreq
		location  bleve.TokenLocation
		locations [1]*bleve.TokenLocation
	}
}

func (v *inverter) write(out io.Writer, c *columns) error {
	v.collect(c)
	v.sortByTerm()
	v.fold()
	var documents []bleve.Document
	for first := 0; first < len(v.starts); first += termsPerDocument {
		documents = append(documents, &zapDocument{inverter: v, first: first})
	}
	built, _, err := new(zap.ZapPlugin).New(documents)
	if err != nil {
		return err
	}
	defer built.Close()
	_, err = built.(io.WriterTo).WriteTo(out)
	return err
}

// collect lists the occurrences in the order of their chunks.
func (v *inverter) collect(c *columns) {
	all := slices.Grow(v.occurrences[:0], len(c.tokens))
	for chunk, head := range c.heads {
		file, at := &c.files[head.File], occurrence(chunk)<<3
		for _, token := range slice(slice(c.tokens, file.Tokens), c.chunks[chunk].Tokens) {
			adds := once
			if token.Field() == document.Name {
				adds = inName
			}
			if token != document.Separator {
				all = append(all, occurrence(token.Term())<<termShift|at|occurrence(adds))
			}
		}
		if chunk == int(file.Chunks.Start) {
			for _, token := range slice(c.tokens, file.PathTokens) {
				all = append(all, occurrence(token.Term())<<termShift|at|occurrence(inPath))
			}
		}
	}
	v.occurrences = all
}

// sortByTerm is a radix sort, so each term's chunks stay in order.
func (v *inverter) sortByTerm() {
	const bits = 10
	from, to := v.occurrences, slices.Grow(v.spare[:0], len(v.occurrences))[:len(v.occurrences)]
	for shift := termShift; shift < 64; shift += bits {
		var next [1 << bits]int
		for _, o := range from {
			next[o>>shift%(1<<bits)]++
		}
		for digit, sum := 0, 0; digit < len(next); digit++ {
			next[digit], sum = sum, sum+next[digit]
		}
		for _, o := range from {
			at := &next[o>>shift%(1<<bits)]
			to[*at] = o
			*at++
		}
		from, to = to, from
	}
	v.occurrences, v.spare = from, to
}

// fold turns the sorted occurrences into each term's positions.
func (v *inverter) fold() {
	v.starts, v.positions = append(v.starts[:0], 0), cast[uint64](v.spare)[:0]
	var keys []byte
	for rest := v.occurrences; len(rest) > 0; {
		term, previous := rest[0].term(), uint32(0)
		for len(rest) > 0 && rest[0].term() == term {
			o, frequency := rest[0], Frequency(0)
			for ; len(rest) > 0 && rest[0]>>3 == o>>3; rest = rest[1:] {
				if adds := Frequency(rest[0] & 7); adds != once {
					frequency |= adds
				} else if frequency+once > frequency {
					frequency += once
				}
			}
			v.positions = append(v.positions, uint64(o.chunk()-previous)<<8|uint64(frequency))
			previous = o.chunk()
		}
		keys = binary.BigEndian.AppendUint32(keys, term)
		v.starts = append(v.starts, uint32(len(v.positions)))
	}
	v.keys = string(keys)
}

// zapDocument is both a document and its field of terms. zapx calls only the methods defined here.
type zapDocument struct {
	bleve.Document
	bleve.Field
	inverter *inverter
	first    int // term
}

func (d *zapDocument) AnalyzedTokenFrequencies() bleve.TokenFrequencies {
	v := d.inverter
	if clear(v.frequencies); v.frequencies == nil {
		v.frequencies = make(bleve.TokenFrequencies)
	}
	for i := d.first; i < min(d.first+termsPerDocument, len(v.starts)-1); i++ {
		t := &v.terms[i-d.first]
		t.location.ArrayPositions = v.positions[v.starts[i]:v.starts[i+1]]
		t.locations[0], t.Locations = &t.location, t.locations[:]
		t.SetFrequency(1)
		v.frequencies[v.keys[4*i:4*i+4]] = &t.TokenFreq
	}
	return v.frequencies
}

func (d *zapDocument) VisitFields(visit bleve.FieldVisitor) {
	visit(emptyID{})
	visit(d)
}

func (*zapDocument) VisitComposite(bleve.CompositeFieldVisitor) {}
func (*zapDocument) Name() string                               { return termField }
func (*zapDocument) Options() bleve.FieldIndexingOptions {
	return bleve.IndexField | bleve.IncludeTermVectors
}
func (*zapDocument) AnalyzedLength() int       { return 1 }
func (*zapDocument) NumPlainTextBytes() uint64 { return 0 }

// emptyID is the stored field that zapx demands of a document.
type emptyID struct{ bleve.Field }

func (emptyID) Name() string                                     { return "_id" }
func (emptyID) Options() bleve.FieldIndexingOptions              { return bleve.StoreField }
func (emptyID) Value() []byte                                    { return nil }
func (emptyID) EncodedFieldType() byte                           { return 't' }
func (emptyID) ArrayPositions() []uint64                         { return nil }
func (emptyID) AnalyzedLength() int                              { return 0 }
func (emptyID) AnalyzedTokenFrequencies() bleve.TokenFrequencies { return nil }
