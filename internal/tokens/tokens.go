// Package tokens counts tokens as tiktoken's o200k_base encoding does.
package tokens

import "math"

// Count returns the number of tokens in text. It is safe for concurrent use.
func Count(text string) int {
	count := 0
	var m merger
	for text != "" {
		piece := text[:pieceLength(text)]
		text = text[len(piece):]
		if len(piece) == 1 || rank(piece) != noRank {
			count++
			continue
		}
		for len(piece) > maxMerge {
			count += m.count(piece[:maxMerge])
			piece = piece[maxMerge:]
		}
		count += m.count(piece)
	}
	return count
}

// A longer run of one kind of character is merged in parts, which bounds time
// and memory. Each cut can change the count by a token or two.
const maxMerge = 64 << 10

// A merger does byte-pair encoding: it joins the two neighbouring parts that
// make the token of the lowest rank, leftmost first, until no two make a token.
type merger struct {
	// A tournament tree. Leaf n+i holds rank<<32|i for joining the part
	// that starts at byte i to the next, and the root holds the best join.
	tree  []uint64
	parts []part // by first byte
}

type part struct{ previous, next int32 }

func (m *merger) count(piece string) int {
	n := int32(len(piece))
	if len(m.parts) <= len(piece) {
		m.tree, m.parts = make([]uint64, 2*n+64), make([]part, n+32)
	}
	tree, parts := m.tree, m.parts
	join := func(i int32) uint64 {
		if parts[i].next == n {
			return math.MaxUint64
		}
		return uint64(rank(piece[i:parts[parts[i].next].next]))<<32 | uint64(i)
	}
	set := func(i int32, value uint64) {
		i += n
		for tree[i] = value; i > 1; i /= 2 {
			tree[i/2] = min(tree[i], tree[i^1])
		}
	}

	for i := range n {
		parts[i] = part{i - 1, i + 1}
	}
	for i := range n {
		tree[n+i] = join(i)
	}
	for i := n - 1; i > 0; i-- {
		tree[i] = min(tree[2*i], tree[2*i+1])
	}
	count := len(piece)
	for ; tree[1]>>32 != noRank; count-- {
		i := int32(tree[1])
		absorbed := parts[i].next
		parts[i].next = parts[absorbed].next
		parts[parts[i].next].previous = i
		set(absorbed, math.MaxUint64)
		set(i, join(i))
		if before := parts[i].previous; before >= 0 {
			set(before, join(before))
		}
	}
	return count
}
