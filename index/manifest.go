package index

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"
)

// The manifest is a list of uint64s, sealed with the format:
//
//	for each segment: name, two checksums, number of files, and a stamp for each file
//
// Segments hold only what follows from paths and content, so worktrees can share them.
type manifestEntry struct {
	id     segmentID
	stamps []uint64
}

// A stamp is the walk.File.Stamp that a file had when its content was last seen to match, or one of these.
const (
	dead   = 0 // replaced or removed. It comes back if the same content does.
	unsure = 1 // changed so recently that another change could leave the same stamp
)

func encodeManifest(entries []manifestEntry) []byte {
	var words []uint64
	for _, e := range entries {
		words = append(words, e.id.Name, e.id.Checksums[0], e.id.Checksums[1], uint64(len(e.stamps)))
		words = append(words, e.stamps...)
	}
	return seal(cast[byte](words), format())
}

// decodeManifest takes a damaged manifest, or another format's, for an empty one.
func decodeManifest(data []byte) []manifestEntry {
	var entries []manifestEntry
	for words := wordsOf(unseal(data, format())); len(words) > 0; {
		if len(words) < 4 || words[3] > uint64(len(words)-4) {
			return nil
		}
		end := 4 + words[3]
		entries = append(entries, manifestEntry{segmentID{words[0], [2]uint64{words[1], words[2]}}, words[4:end:end]})
		words = words[end:]
	}
	return entries
}

func readManifest(dir string) []manifestEntry { return decodeManifest(readSmall(dir, manifestName)) }

// readSmall returns nothing for a file that cannot be read: all of an index's can be made again.
func readSmall(dir, name string) []byte {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return data
}

// seal puts a checksum before data.
func seal(data []byte, seed uint64) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, xxh3.HashSeed(data, seed)), data)
}

// unseal returns what was sealed with the same seed, or nil.
func unseal(data []byte, seed uint64) []byte {
	if len(data) < 8 || binary.LittleEndian.Uint64(data) != xxh3.HashSeed(data[8:], seed) {
		return nil
	}
	return data[8:]
}

func wordsOf(data []byte) []uint64 {
	words := make([]uint64, len(data)/8)
	copy(cast[byte](words), data)
	return words
}
