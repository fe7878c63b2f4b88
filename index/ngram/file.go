package ngram

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/walk"
)

// Filters is the content of a filter file. Nil has no filters. The layout is
//
//	"ngr1" | n uint32 | n of (key uint64, end uint64) | the filters | xxh3 of all that, uint64
//
// Keys ascend. A key is a hash of a file's path and stamp, so a changed file has no filter.
type Filters struct {
	table, bits []byte
	last        atomic.Pointer[lookup]
}

const (
	magic      = "ngr1"
	headerSize = 8
	recordSize = 16
)

var le = binary.LittleEndian

func keyOf(f walk.File) uint64 { return xxh3.HashStringSeed(f.Path, f.Stamp) }

// Candidates returns the indexes of the files that may match q: all but those that are
// unchanged since their filter was made, and that it rules out. The caller must not change files afterwards.
func (fs *Filters) Candidates(files []walk.File, q Query) []int {
	all := make([]int, len(files))
	for i := range all {
		all[i] = i
	}
	if fs == nil || len(files) == 0 || len(q) == 0 {
		return all
	}
	return q.narrow(all, fs.of(files))
}

// A lookup is each file's filter.
type lookup struct {
	first   *walk.File
	filters []filter
}

// of remembers its last answer, since a server asks about the same list until a file changes.
func (fs *Filters) of(files []walk.File) []filter {
	if last := fs.last.Load(); last != nil && last.first == &files[0] && len(last.filters) >= len(files) {
		return last.filters[:len(files)]
	}
	filters, anything := make([]filter, len(files)), filter{0xff}
	for i, f := range files {
		if filters[i] = fs.find(keyOf(f)); filters[i] == nil {
			filters[i] = anything
		}
	}
	fs.last.Store(&lookup{&files[0], filters})
	return filters
}

func (fs *Filters) find(key uint64) filter {
	if fs == nil {
		return nil
	}
	i, found := sort.Find(len(fs.table)/recordSize, func(i int) int { return cmp.Compare(key, le.Uint64(fs.table[i*recordSize:])) })
	if !found {
		return nil
	}
	var start uint64
	if i > 0 {
		start = le.Uint64(fs.table[i*recordSize-8:])
	}
	end := le.Uint64(fs.table[i*recordSize+8:])
	if start >= end || end > uint64(len(fs.bits)) {
		return nil
	}
	return fs.bits[start:end]
}

// decode returns nil for a damaged file or another version.
func decode(data []byte) *Filters {
	end := len(data) - 8
	if end < headerSize || string(data[:4]) != magic || le.Uint64(data[end:]) != xxh3.Hash(data[:end]) {
		return nil
	}
	tableEnd := headerSize + int(le.Uint32(data[4:]))*recordSize
	if tableEnd > end {
		return nil
	}
	return &Filters{table: data[headerSize:tableEnd], bits: data[tableEnd:end]}
}

type record struct {
	key    uint64
	filter filter
}

func encode(records []record) []byte {
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.key, b.key) })
	data, size := le.AppendUint32([]byte(magic), uint32(len(records))), 0
	for _, r := range records {
		size += len(r.filter)
		data = le.AppendUint64(le.AppendUint64(data, r.key), uint64(size))
	}
	data = slices.Grow(data, size+8)
	for _, r := range records {
		data = append(data, r.filter...)
	}
	return le.AppendUint64(data, xxh3.Hash(data))
}
