package tokens

import (
	_ "embed"
	"math"

	"github.com/zeebo/xxh3"
)

// table is the o200k_base vocabulary (OpenAI's tiktoken, MIT licence) as a hash
// table that is used where it lies: building a map would cost each command 13 ms.
//
//	slots    slotCount uint32: 0, or 14 bits of the token's hash above its rank+1
//	offsets  tokenCount+1 uint32: where each token starts in the text, by rank
//	text     the tokens' bytes
//
//go:generate go test -run TestTable -update
//go:embed o200k.bin
var table string

const (
	tokenCount = 199998
	slotCount  = 5 << 16
	rankMask   = 1<<18 - 1
	textStart  = 4 * (slotCount + tokenCount + 1)
	noRank     = math.MaxUint32
)

func rank(token string) uint32 {
	slot, check := hash(token)
	for ; word(slot) != 0; slot = (slot + 1) % slotCount {
		if entry := word(slot); entry&^rankMask == check {
			r := entry&rankMask - 1
			if table[textStart+word(slotCount+r):textStart+word(slotCount+r+1)] == token {
				return r
			}
		}
	}
	return noRank
}

func hash(token string) (slot, check uint32) {
	h := xxh3.HashString(token)
	return uint32(h >> 32 * slotCount >> 32), uint32(h) &^ rankMask
}

func word(i uint32) uint32 {
	b := table[4*i : 4*i+4]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}
