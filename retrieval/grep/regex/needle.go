package regex

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

// A needle is a literal, found by looking for its two rarest bytes at their distance.
type needle struct {
	text        []byte
	first, last int // offsets of the two bytes
	pair        pair
}

// A pair matches bytes x and y where x|mask == a and y|mask == b. The mask is 0x20 to ignore case.
type pair struct{ a, b, mask byte }

func newNeedle(literal string, fold bool) needle {
	offsets := make([]int, len(literal))
	for i := range offsets {
		offsets[i] = i
	}
	slices.SortStableFunc(offsets, func(i, j int) int { return cmp.Compare(frequency(literal[i], fold), frequency(literal[j], fold)) })
	n := needle{text: []byte(literal), first: offsets[0], last: offsets[min(1, len(offsets)-1)]}
	if fold {
		n.pair.mask = 0x20
	}
	n.pair.a, n.pair.b = literal[n.first]|n.pair.mask, literal[n.last]|n.pair.mask
	return n
}

// frequency estimates a byte's share of source code from its rank.
func frequency(c byte, fold bool) float64 {
	const commonestFirst = " et\trnaios,0cldu_pf.()xm1g=h/\"b2Sv:yTEAR{}-C3I46PNOkw8DML5'F*;[]9U7BV#\\GH><X&!W+|$qzjK%YQZ`@J?^~"
	if fold && c < 0x80 {
		c = byte(unicode.ToLower(rune(c)))
	}
	rank := strings.IndexByte(commonestFirst, c)
	if rank < 0 {
		rank = len(commonestFirst)
	}
	return 0.06 * math.Pow(0.95, float64(rank))
}

// cost estimates the time to search by a clause's literals, where running the DFA on everything is 1.
func cost(literals []string, fold bool) (total float64) {
	const scan, checkLiteral, checkLine = 0.04, 10, 60
	for _, literal := range literals {
		n, whole := newNeedle(literal, fold), 1.0
		for _, c := range n.text {
			whole *= 2 * frequency(c, fold) // neighbours are far from independent
		}
		total += scan + checkLiteral*frequency(n.text[n.first], fold)*frequency(n.text[n.last], fold) + checkLine*whole
	}
	return total
}

func cheapest(clauses [][]string, fold bool) []string {
	if clauses == nil {
		return nil
	}
	return slices.MinFunc(clauses, func(a, b []string) int { return cmp.Compare(cost(a, fold), cost(b, fold)) })
}

// chooseNeedles returns none if the DFA alone would be faster.
func chooseNeedles(clauses [][]string, fold bool) (needles []needle) {
	literals := cheapest(clauses, fold)
	if cost(literals, fold) > 1 {
		return nil
	}
	for _, literal := range literals {
		needles = append(needles, newNeedle(literal, fold))
	}
	for letter, alias := range map[string]string{"s": "\u017f", "k": "\u212a"} {
		if fold && strings.Contains(strings.Join(literals, ""), letter) {
			needles = append(needles, newNeedle(alias, false))
		}
	}
	return needles
}

// index returns the first place at or after from where the needle may be, or len(text).
func (n *needle) index(text []byte, from int) int {
	for end := len(text) - len(n.text) + 1; from < end; from++ {
		from += n.pair.index(text[from+n.first:end+n.first], text[from+n.last:end+n.last])
		if from < end && bytes.EqualFold(text[from:from+len(n.text)], n.text) {
			return from
		}
	}
	return len(text)
}

// index returns the first i where xs[i] and ys[i] match, or their length.
func (p pair) index(xs, ys []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	a, b, mask := uint64(p.a)*ones, uint64(p.b)*ones, uint64(p.mask)*ones
	i := skipMismatches(xs, ys, a, b, mask)
	for ; i+8 <= len(xs); i += 8 {
		differ := ((binary.LittleEndian.Uint64(xs[i:]) | mask) ^ a) | ((binary.LittleEndian.Uint64(ys[i:]) | mask) ^ b)
		if zero := (differ - ones) &^ differ & highs; zero != 0 {
			return i + bits.TrailingZeros64(zero)/8
		}
	}
	for i < len(xs) && (xs[i]|p.mask != p.a || ys[i]|p.mask != p.b) {
		i++
	}
	return i
}
