package index

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
)

// columns is the content of a segment's ".seg" file. On disk come first the columns' lengths in
// bytes, as uint64s in the order of visit, and then their elements as they lie in memory. Each
// piece is padded to 64 bytes, so that vectors start on a cache line. Nothing is decoded on opening.
type columns struct {
	files     []fileRow // sorted by path
	summaries []document.Summary
	heads     []chunkHead
	chunks    []document.Chunk
	vectors   []embed.Vector
	tokens    []document.Token
	names     []uint64 // nameKey<<32 | file, sorted
	labels    []byte   // paths, languages and reasons
	blobs     []byte   // chunks' names and encoded syntax
}

type fileRow struct {
	Hash                    uint64
	Path, Language, Skipped document.Range // in labels
	Names, Syntax           document.Range // in blobs
	PathTokens, Tokens      document.Range
	Chunks                  document.Range
	Size                    uint32
	Traits                  document.Traits
	_                       uint16
}

// chunkHead is the little that scoring a posting needs, kept dense for the processor's cache.
type chunkHead struct{ File, Length uint16 }

type column interface {
	bytes() []byte
	set([]byte)
}

type columnOf[T any] struct{ slice *[]T }

func (c columnOf[T]) bytes() []byte  { return cast[byte](*c.slice) }
func (c columnOf[T]) set(raw []byte) { *c.slice = cast[T](raw) }

func field[T any](slice *[]T) column { return columnOf[T]{slice} }

// cast views a slice of one pointer-free type as another.
func cast[To, From any](from []From) []To {
	var f From
	var t To
	n := uintptr(len(from)) * unsafe.Sizeof(f) / unsafe.Sizeof(t)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&from[0])), n)
}

// visit starts with what every query reads. A fault maps up to 2 MB, so that is best kept together.
func (c *columns) visit() []column {
	return []column{
		field(&c.files), field(&c.labels), field(&c.heads), field(&c.names), field(&c.vectors),
		field(&c.summaries), field(&c.chunks), field(&c.tokens), field(&c.blobs),
	}
}

const alignment = 64

func padding(n int) int { return -n & (alignment - 1) }

// encode returns the pieces of the file, in order.
func (c *columns) encode() [][]byte {
	var lengths []byte
	pieces := make([][]byte, 2)
	for _, col := range c.visit() {
		raw := col.bytes()
		lengths = binary.LittleEndian.AppendUint64(lengths, uint64(len(raw)))
		pieces = append(pieces, raw, make([]byte, padding(len(raw))))
	}
	pieces[0], pieces[1] = lengths, make([]byte, padding(len(lengths)))
	return pieces
}

var errDamaged = errors.New("damaged index file")

func (c *columns) decode(data []byte) error {
	all := c.visit()
	header := 8*len(all) + padding(8*len(all))
	if len(data) < header || len(data)%alignment != 0 {
		return errDamaged
	}
	rest := data[header:]
	for i, col := range all {
		n := binary.LittleEndian.Uint64(data[8*i:])
		if n > uint64(len(rest)) {
			return errDamaged
		}
		col.set(rest[:n])
		rest = rest[int(n)+padding(int(n)):]
	}
	return nil
}

// reset empties the columns and keeps their memory.
func (c *columns) reset() {
	*c = columns{c.files[:0], c.summaries[:0], c.heads[:0], c.chunks[:0], c.vectors[:0], c.tokens[:0], c.names[:0], c.labels[:0], c.blobs[:0]}
}

func extend[T any](column *[]T, values ...T) document.Range {
	start := len(*column)
	*column = append(*column, values...)
	return document.Range{Start: uint32(start), End: uint32(len(*column))}
}

func slice[T any](column []T, r document.Range) []T { return column[r.Start:r.End:r.End] }
