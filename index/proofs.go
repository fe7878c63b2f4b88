package index

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// proofs spare each command the checksums of the whole index, which are half the
// time of a search in a large one. A proof says that a segment's files passed
// since the machine last started, with the stamps that they still have. So a
// command trusts exactly what a running server does: any write changes a stamp,
// and what was never synced is lost only in a crash.
//
// The file is a bare list of proofs. Damage to it matches nothing, so writers take no lock.
type proofs struct {
	boot  string
	known []uint64
}

func readProofs(dir string) proofs { return proofs{bootID(), wordsOf(readSmall(dir, verifiedName))} }

// of returns 0 if the segment's stamps cannot vouch for it.
func (p proofs) of(s *segment) uint64 {
	if p.boot == "" || !settled(s.onDisk[0]) || !settled(s.onDisk[1]) {
		return 0
	}
	facts := []uint64{s.id.Checksums[0], s.id.Checksums[1], s.onDisk[0].Stamp, s.onDisk[1].Stamp}
	return xxh3.HashSeed(cast[byte](facts), xxh3.HashString(p.boot))
}

func (p proofs) has(proof uint64) bool { return proof != 0 && slices.Contains(p.known, proof) }

// save records the parts' proofs if one is new.
func (p proofs) save(x *Index, parts []part) {
	var all []uint64
	news := false
	for _, part := range parts {
		all = append(all, part.proof)
		news = news || part.proof != 0 && !p.has(part.proof)
	}
	if news {
		_, _ = x.write(verifiedName, writePieces(cast[byte](all))) // without it, the next command checks again
	}
}
