package embed

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"math"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A model file is read in place. For n stems it is, in little-endian order:
//
//	header     "wordvec1" | fingerprint uint64 | n uint32 | zeros up to 64 bytes
//	rows       n Vectors
//	weights    n float32s, the rows' lengths
//	slots      2n uint16s: a hash table of id+1, by xxh3 and linear probing
//	offsets    n+1 uint32s into stems
//	stems      the stems' bytes
//
// The fingerprint is the xxh3 of all that follows the header.
const (
	magic        = "wordvec1"
	headerSize   = 64
	slotsPerStem = 2
)

//go:embed model.bin
var builtin []byte

// Model is a table with a row for each stem of its vocabulary. It is safe for
// concurrent use.
type Model struct {
	fingerprint                    uint64
	rows                           []Vector
	weights, slots, offsets, stems []byte
}

// Builtin returns the model that bench/trainvectors made. It costs no more
// than reading the header.
func Builtin() *Model {
	m, err := Load(builtin)
	if err != nil {
		panic(err)
	}
	return m
}

// Load returns the model that Encode wrote to data, which it keeps. It checks
// the sizes and trusts the rest.
func Load(data []byte) (*Model, error) {
	if len(data) < headerSize || string(data[:len(magic)]) != magic {
		return nil, errors.New("embed: not a model file")
	}
	n := int(binary.LittleEndian.Uint32(data[16:]))
	m := &Model{fingerprint: binary.LittleEndian.Uint64(data[8:])}
	rest, short := data[headerSize:], false
	take := func(size int) (section []byte) {
		if short = short || size > len(rest); !short {
			section, rest = rest[:size], rest[size:]
		}
		return section
	}
	rows := take(n * Dim)
	m.weights = take(n * 4)
	m.slots = take(n * slotsPerStem * 2)
	m.offsets = take((n + 1) * 4)
	m.stems = rest
	if n == 0 || short || int(binary.LittleEndian.Uint32(m.offsets[4*n:])) != len(m.stems) {
		return nil, errors.New("embed: the model file's size does not match its header")
	}
	m.rows = unsafe.Slice((*Vector)(unsafe.Pointer(&rows[0])), n)
	return m, nil
}

// Fingerprint changes whenever the model does.
func (m *Model) Fingerprint() uint64 { return m.fingerprint }

// Len returns the number of stems. Their IDs count from zero.
func (m *Model) Len() int { return len(m.rows) }

// ID looks up a stem, as package terms makes them.
func (m *Model) ID(stem string) (id uint16, ok bool) {
	slots := uint64(len(m.rows) * slotsPerStem)
	for slot := xxh3.HashString(stem); ; slot++ {
		entry := binary.LittleEndian.Uint16(m.slots[2*(slot%slots):])
		if entry == 0 {
			return 0, false
		}
		if string(m.stem(entry-1)) == stem {
			return entry - 1, true
		}
	}
}

// Stem is the inverse of ID.
func (m *Model) Stem(id uint16) string { return string(m.stem(id)) }

func (m *Model) stem(id uint16) []byte {
	offsets := m.offsets[4*int(id):]
	return m.stems[binary.LittleEndian.Uint32(offsets):binary.LittleEndian.Uint32(offsets[4:])]
}

// Weight returns the length of a stem's row: how much the word says.
func (m *Model) Weight(id uint16) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(m.weights[4*int(id):]))
}

// Row returns the direction of a stem.
func (m *Model) Row(id uint16) *Vector { return &m.rows[id] }

// Add adds weight times a stem's row to s. The model was trained with the
// square root of the stem's count in the text as that weight.
func (m *Model) Add(s *Sum, id uint16, weight float32) {
	add(s, &m.rows[id], weight*m.Weight(id)*(1.0/unit))
}
