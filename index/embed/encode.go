package embed

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

// Entry is one stem of a model.
type Entry struct {
	Stem string
	Row  Sum
}

// Encode returns a model file, as model.go lays it out. The stems must be distinct.
func Encode(entries []Entry) ([]byte, error) {
	n := len(entries)
	if n == 0 || n > math.MaxUint16 {
		return nil, fmt.Errorf("embed: a model has 1 to %d stems, not %d", math.MaxUint16, n)
	}
	le := binary.LittleEndian
	slots := make([]byte, n*slotsPerStem*2)
	var directions, weights, offsets, stems []byte
	for id := range entries {
		entry := &entries[id]
		for _, x := range entry.Row.Vector() {
			directions = append(directions, byte(x))
		}
		weights = le.AppendUint32(weights, math.Float32bits(entry.Row.Length()))
		offsets = le.AppendUint32(offsets, uint32(len(stems)))
		stems = append(stems, entry.Stem...)
		for slot := xxh3.HashString(entry.Stem); ; slot++ {
			if at := slots[2*(slot%uint64(n*slotsPerStem)):]; le.Uint16(at) == 0 {
				le.PutUint16(at, uint16(id+1))
				break
			}
		}
	}
	offsets = le.AppendUint32(offsets, uint32(len(stems)))

	data := slices.Concat(make([]byte, headerSize), directions, weights, slots, offsets, stems)
	copy(data, magic)
	le.PutUint64(data[8:], xxh3.Hash(data[headerSize:]))
	le.PutUint32(data[16:], uint32(n))
	return data, nil
}
