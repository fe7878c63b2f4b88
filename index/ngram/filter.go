// Package ngram keeps a small filter of each file's 4-byte sequences, with
// which grep skips the files that cannot hold a pattern's literal text.
package ngram

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// Three bytes say too little in a large source file, which holds most of the common trigrams.
const gramBytes = 4

// A filter is a Bloom filter with one hash function. Its length is a power of two.
type filter []byte

// hash ignores the case of ASCII letters.
func hash(gram []byte) uint32 {
	return uint32(uint64(binary.LittleEndian.Uint32(gram)|0x20202020) * 0x9e3779b97f4a7c15 >> 32)
}

func (f filter) bit(h uint32) int { return int(f[h>>3&uint32(len(f)-1)] >> (h & 7) & 1) }

// The share of bits that may be set. At 45%, eight letters pass 2% of the files that lack them.
const maxFill = 0.45

func newFilter(data []byte) filter {
	utf16 := len(data) > 0 && data[0] >= 0xfe
	if !utf16 && bytes.IndexByte(data[:min(len(data), 1024)], 0) >= 0 {
		return filter{0} // binary, which grep skips
	}
	// These are searched as other bytes than they hold: after decoding, or as s and k.
	if !utf8.Valid(data) || bytes.Contains(data, []byte("\u017f")) || bytes.Contains(data, []byte("\u212a")) {
		return filter{0xff}
	}
	f := make(filter, max(8, 1<<bits.Len(uint(len(data)/4))))
	for mask := uint32(len(f) - 1); len(data) >= gramBytes; data = data[1:] {
		h := hash(data)
		f[h>>3&mask] |= 1 << (h & 7)
	}
	for len(f) > 8 && f.fillIfHalved() <= maxFill {
		half := len(f) / 2
		for i, b := range f[half:] {
			f[i] |= b
		}
		f = f[:half]
	}
	return slices.Clone(f)
}

func (f filter) fillIfHalved() float64 {
	half, set := len(f)/2, 0
	for i := 0; i < half; i += 8 {
		set += bits.OnesCount64(binary.LittleEndian.Uint64(f[i:]) | binary.LittleEndian.Uint64(f[half+i:]))
	}
	return float64(set) / float64(8*half)
}

// A Query is what a file must hold to match: for each clause, all the grams of one of its literals.
type Query [][][]uint32

// NewQuery takes clauses of alternative literals. It is empty if they are too short to rule out any file.
func NewQuery(clauses [][]string) (q Query) {
	for _, literals := range clauses {
		if slices.ContainsFunc(literals, func(s string) bool { return len(s) < gramBytes }) {
			continue
		}
		clause := make([][]uint32, len(literals))
		for i, literal := range literals {
			for rest := []byte(literal); len(rest) >= gramBytes; rest = rest[1:] {
				clause[i] = append(clause[i], hash(rest))
			}
		}
		q = append(q, clause)
	}
	return q
}

// narrow returns those of the ascending indexes whose filters pass.
func (q Query) narrow(indexes []int, filters []filter) []int {
	for _, clause := range q {
		var passed []int
		for _, grams := range clause {
			passed = append(passed, holding(grams, slices.Clone(indexes), filters)...)
		}
		slices.Sort(passed)
		indexes = slices.Compact(passed)
	}
	return indexes
}

// holding tests one gram at a time and without a branch, so that the cache misses overlap.
func holding(grams []uint32, indexes []int, filters []filter) []int {
	for _, h := range grams {
		kept := 0
		for _, i := range indexes {
			indexes[kept] = i
			kept += filters[i].bit(h)
		}
		indexes = indexes[:kept]
	}
	return indexes
}
