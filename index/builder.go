package index

import (
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// builder gathers files, in the order of their paths, into one segment after another.
type builder struct {
	columns
	stamps   []uint64
	analyzer *document.Analyzer
	inverter inverter
}

// addSource parses a file and adds it, or the reason why it is left out.
func (b *builder) addSource(path string, src source, stamp uint64) {
	row := fileRow{Hash: src.hash, Size: uint32(len(src.data))}
	var text []byte
	if src.skipped == "" {
		text, src.skipped = Indexable(path, src.data)
	}
	if src.skipped != "" {
		b.add(row, src.skipped, &document.Document{Path: path, Summary: new(document.Summary)}, nil, stamp)
		return
	}
	parsed := syntax.Parse(path, text)
	b.add(row, "", b.analyzer.Analyze(path, text, parsed), parsed, stamp)
}

// addCopy adds a file as another segment holds it.
func (b *builder) addCopy(from *segment, file int, stamp uint64) {
	row, d := from.files[file], from.document(file)
	b.add(fileRow{Hash: row.Hash, Size: row.Size}, from.label(row.Skipped), &d, from.decodeSyntax(file), stamp)
}

func (b *builder) add(row fileRow, skipped string, d *document.Document, parsed *syntax.File, stamp uint64) {
	file := len(b.files)
	row.Traits = d.Traits
	row.Path = extend(&b.labels, []byte(d.Path)...)
	row.Language = extend(&b.labels, []byte(d.Language)...)
	row.Skipped = extend(&b.labels, []byte(skipped)...)
	row.PathTokens = extend(&b.tokens, d.PathTokens...)
	row.Tokens = extend(&b.tokens, d.Tokens...)
	row.Chunks = extend(&b.chunks, d.Chunks...)
	row.Names = extend(&b.blobs, d.Names...)
	if parsed != nil {
		b.blobs = parsed.Encode(b.blobs)
		row.Syntax = document.Range{Start: row.Names.End, End: uint32(len(b.blobs))}
		b.names = appendNames(b.names, file, parsed)
	}
	for _, c := range d.Chunks {
		b.heads = append(b.heads, chunkHead{uint16(file), uint16(min(c.Tokens.Len(), math.MaxUint16))})
	}
	b.vectors = append(b.vectors, d.Vectors...)
	b.summaries = append(b.summaries, *d.Summary)
	b.files = append(b.files, row)
	b.stamps = append(b.stamps, stamp)
}

// flush writes the segment and starts the next.
func (b *builder) flush(x *Index) (manifestEntry, error) {
	defer b.reset()
	slices.Sort(b.names)
	b.names = slices.Compact(b.names)
	entry := manifestEntry{id: segmentID{Name: rand.Uint64()}, stamps: b.stamps}
	b.stamps = nil
	fills := [2]func(io.Writer) error{
		writePieces(b.encode()...),
		func(w io.Writer) error { return b.inverter.write(w, &b.columns) },
	}
	for i, fill := range fills {
		var err error
		if entry.id.Checksums[i], err = x.write(entry.id.name(i), fill); err != nil {
			return manifestEntry{}, err
		}
	}
	return entry, nil
}
