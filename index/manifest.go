package index

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"
)

// formatVersion changes with the files' layout and with whatever parsing and analysis put in them.
const formatVersion = 1

const manifestName = "manifest"

// The manifest is a list of little-endian uint64s:
//
//	checksum of the rest, seeded with the format's version and the model's fingerprint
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

func encodeManifest(entries []manifestEntry, seed uint64) []byte {
	data := make([]byte, 8)
	for _, e := range entries {
		header := []uint64{e.id.Name, e.id.Checksums[0], e.id.Checksums[1], uint64(len(e.stamps))}
		for _, word := range append(header, e.stamps...) {
			data = binary.LittleEndian.AppendUint64(data, word)
		}
	}
	binary.LittleEndian.PutUint64(data, xxh3.HashSeed(data[8:], seed))
	return data
}

// decodeManifest takes a damaged manifest, or another version's, for an empty one.
func decodeManifest(data []byte, seed uint64) []manifestEntry {
	if len(data) < 8 || binary.LittleEndian.Uint64(data) != xxh3.HashSeed(data[8:], seed) {
		return nil
	}
	words := make([]uint64, len(data)/8-1)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(data[8+8*i:])
	}
	var entries []manifestEntry
	for len(words) > 0 {
		if len(words) < 4 || words[3] > uint64(len(words)-4) {
			return nil
		}
		end := 4 + words[3]
		entries = append(entries, manifestEntry{segmentID{words[0], [2]uint64{words[1], words[2]}}, words[4:end:end]})
		words = words[end:]
	}
	return entries
}

func (x *Index) seed() uint64 { return x.model.Fingerprint() + formatVersion }

func (x *Index) readManifest() []manifestEntry {
	data, _ := os.ReadFile(filepath.Join(x.dir, manifestName)) // without one, everything is new
	return decodeManifest(data, x.seed())
}

// writeManifest publishes the entries and removes the segments that they do not name. The caller holds the lock.
func (x *Index) writeManifest(entries []manifestEntry) error {
	name := filepath.Join(x.dir, manifestName)
	if err := os.WriteFile(name+".new", encodeManifest(entries, x.seed()), 0o600); err != nil {
		return err
	}
	if err := os.Rename(name+".new", name); err != nil {
		return err
	}
	x.removeSegmentsBut(entries)
	return nil
}

func (x *Index) removeSegmentsBut(entries []manifestEntry) {
	keep := make(map[string]bool)
	for _, e := range entries {
		keep[e.id.file(x.dir, 0)], keep[e.id.file(x.dir, 1)] = true, true
	}
	files, _ := os.ReadDir(x.dir) // the next writer tries again
	for _, f := range files {
		name := filepath.Join(x.dir, f.Name())
		if ext := filepath.Ext(name); (ext == extensions[0] || ext == extensions[1]) && !keep[name] {
			_ = os.Remove(name)
		}
	}
}
