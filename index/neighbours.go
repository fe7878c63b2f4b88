package index

import (
	"bytes"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/walk"
)

// A label tells other processes whose index a folder is. Every format can read it:
//
//	checksum | format | sketch | root
type label struct {
	format uint64
	sketch sketch
	root   string
}

// A sketch is a one-permutation MinHash of a project's paths: the highest hash in each of 32 buckets.
type sketch [32]uint64

func sketchOf(files []walk.File) (s sketch) {
	for i := range files {
		hash := xxh3.HashString(files[i].Path)
		bucket := &s[hash%uint64(len(s))]
		*bucket = max(*bucket, hash)
	}
	return s
}

// likeness estimates the share of two projects' paths that both have.
func (s *sketch) likeness(other *sketch) float64 {
	var used, same float64
	for i, hash := range s {
		if hash|other[i] != 0 {
			used++
			if hash == other[i] {
				same++
			}
		}
	}
	return same / max(used, 1)
}

func (l label) encode() []byte {
	return seal(slices.Concat(cast[byte](append([]uint64{l.format}, l.sketch[:]...)), []byte(l.root)), 0)
}

func decodeLabel(data []byte) (l label) {
	const rootAt = 8 + 8*len(l.sketch)
	if data = unseal(data, 0); len(data) <= rootAt {
		return l
	}
	words := wordsOf(data[:rootAt])
	return label{words[0], sketch(words[1:]), string(data[rootAt:])}
}

func (x *Index) writeLabel(l label) error {
	if data := l.encode(); !bytes.Equal(data, readSmall(x.dir, labelName)) {
		return x.replace(labelName, data)
	}
	return nil
}

// neighbours yields the folders of the other indexes in the cache. A missing or damaged label is zero.
func (x *Index) neighbours() iter.Seq2[string, label] {
	return func(yield func(string, label) bool) {
		if !x.options.Shared {
			return
		}
		entries, _ := os.ReadDir(filepath.Dir(x.dir)) // no cache, no neighbours
		for _, entry := range entries {
			dir := filepath.Join(filepath.Dir(x.dir), entry.Name())
			if dir != x.dir && entry.IsDir() && !yield(dir, decodeLabel(readSmall(dir, labelName))) {
				return
			}
		}
	}
}

// borrow starts a new index from the most similar one in the cache: that of another
// worktree, clone or copy. Its segments are hard-linked, with every file dead
// until its content is found here. The caller holds the lock.
func (x *Index) borrow(ours sketch) {
	var lender string
	var entries []manifestEntry
	best := 0.4
	for dir, l := range x.neighbours() {
		if likeness := ours.likeness(&l.sketch); l.format == format() && likeness >= best {
			// Of equals, take the one that has most: another may have only just begun.
			if found := readManifest(dir); len(found) > 0 && (likeness > best || len(found) > len(entries)) {
				lender, entries, best = dir, found, likeness
			}
		}
	}
	for _, e := range entries {
		clear(e.stamps)
		for i := range extensions {
			// Where this fails the segment does not open, and its files are parsed.
			_ = os.Link(filepath.Join(lender, e.id.name(i)), filepath.Join(x.dir, e.id.name(i)))
		}
	}
	x.adopt(entries, false)
}

// An index in another format is kept this long after its last change, for servers that still run.
const otherFormatLife = 24 * time.Hour

// Prune removes the indexes of projects that are gone, and those that other versions have left.
func (x *Index) Prune() {
	for dir, l := range x.neighbours() {
		_, err := os.Stat(l.root)
		unwanted := l.root != "" && errors.Is(err, fs.ErrNotExist)
		if info, err := os.Stat(dir); err == nil && l.format != format() && time.Since(info.ModTime()) > otherFormatLife {
			unwanted = true
		}
		if !unwanted {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockName))
		if locked, _ := lock.TryLock(); locked {
			_ = os.RemoveAll(dir) // it is only a cache
			lock.Close()
		}
	}
}
