package embed

import (
	"cmp"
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
	// Handicap is taken off the stem's cosine when other stems' neighbors are
	// chosen. At 1 or more, it is nobody's neighbor.
	Handicap float32
}

// Encode returns a model file, as model.go lays it out. The stems must be distinct.
func Encode(entries []Entry) ([]byte, error) {
	n := len(entries)
	if n == 0 || n > math.MaxUint16 {
		return nil, fmt.Errorf("embed: a model has 1 to %d stems, not %d", math.MaxUint16, n)
	}
	le := binary.LittleEndian
	rows := make([]Vector, n)
	slots := make([]byte, n*slotsPerStem*2)
	var directions, weights, offsets, stems []byte
	for id := range entries {
		entry := &entries[id]
		rows[id] = entry.Row.Vector()
		for _, x := range rows[id] {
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

	data := slices.Concat(make([]byte, headerSize), directions, weights, encodeNeighbors(entries, rows), slots, offsets, stems)
	copy(data, magic)
	le.PutUint64(data[8:], xxh3.Hash(data[headerSize:]))
	le.PutUint32(data[16:], uint32(n))
	return data, nil
}

func encodeNeighbors(entries []Entry, rows []Vector) (out []byte) {
	type neighbor struct {
		id            uint16
		cosine, merit float32
	}
	// Read apart from the entries, these stay in the processor's cache.
	handicaps, cosines := make([]float32, len(rows)), make([]float32, len(rows))
	for id := range entries {
		handicaps[id] = entries[id].Handicap
	}
	for id := range rows {
		Scan(&rows[id], rows, cosines)
		var nearest [neighborCount]neighbor
		for other, cosine := range cosines {
			merit := cosine - handicaps[other]
			if merit <= nearest[neighborCount-1].merit || other == id {
				continue
			}
			at := slices.IndexFunc(nearest[:], func(n neighbor) bool { return merit > n.merit })
			copy(nearest[at+1:], nearest[at:])
			nearest[at] = neighbor{uint16(other), cosine, merit}
		}
		slices.SortStableFunc(nearest[:], func(a, b neighbor) int { return cmp.Compare(b.cosine, a.cosine) })
		for _, n := range nearest {
			out = append(binary.LittleEndian.AppendUint16(out, n.id), uint8(min(n.cosine, 1)*math.MaxUint8+0.5))
		}
	}
	return out
}
