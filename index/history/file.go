package history

import (
	"encoding/binary"
	"io"
	"os"
	"sort"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// The file is two blocks, each: size uint64 | xxh3 uint64 | size bytes.
// The first is the index, and all that a query reads. The second is the journal
// of commits, read only when HEAD has moved. A block is a run of arrays, each:
// count uint32 | elements | padding to 4 bytes, in this machine's byte order.
//
// version seeds the checksums, so that another version's file reads as damage.
// Raise it when the layout, summarize or the terms of a text change.
const version = 1

// table is a list of lists, in two flat arrays.
type table[T any] struct {
	ends  []uint32
	items []T
}

func (t *table[T]) add(items []T) {
	t.items = append(t.items, items...)
	t.ends = append(t.ends, uint32(len(t.items)))
}

func (t *table[T]) at(i int) []T {
	if i == 0 {
		return t.items[:t.ends[0]]
	}
	return t.items[t.ends[i-1]:t.ends[i]]
}

// find looks text up in a sorted table.
func find(t *table[byte], text string) (int, bool) {
	i := sort.Search(len(t.ends), func(i int) bool { return string(t.at(i)) >= text })
	return i, i < len(t.ends) && string(t.at(i)) == text
}

// block is written and read by the same calls, so that the layout is stated once.
type block struct {
	data    []byte
	reading bool
}

func array[T any](b *block, items *[]T) {
	size := int(unsafe.Sizeof(*new(T)))
	if b.reading {
		count := int(binary.NativeEndian.Uint32(b.data))
		*items = nil
		if count > 0 {
			*items = unsafe.Slice((*T)(unsafe.Pointer(&b.data[4])), count)
		}
		b.data = b.data[4+(count*size+3)&^3:]
		return
	}
	b.data = binary.NativeEndian.AppendUint32(b.data, uint32(len(*items)))
	b.data = append(b.data, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*items))), len(*items)*size)...)
	b.data = append(b.data, make([]byte, -len(b.data)&3)...)
}

func (t *table[T]) layout(b *block) {
	array(b, &t.ends)
	array(b, &t.items)
}

func (h *History) layout(b *block) {
	head := []byte(h.head)
	array(b, &head)
	h.head = string(head)
	h.paths.layout(b)
	h.stems.layout(b)
	h.postings.layout(b)
	h.commitFiles.layout(b)
	for _, items := range []*[]uint32{&h.commitLength, &h.fileLength, &h.fileCommits, &h.fileNewest} {
		array(b, items)
	}
}

// lists are a commit's entries in the journal, after its ID. Each is joined by NUL, which no path holds.
func (c *commit) lists() []*[]string { return []*[]string{&c.stems, &c.files, &c.deleted, &c.renames} }

func encode(h *History, commits []commit) (data []byte) {
	var entries table[byte]
	for _, c := range commits {
		entries.add([]byte(c.id))
		for _, list := range c.lists() {
			entries.add([]byte(strings.Join(*list, "\x00")))
		}
	}
	for _, layout := range []func(*block){h.layout, entries.layout} {
		var b block
		layout(&b)
		data = binary.NativeEndian.AppendUint64(data, uint64(len(b.data)))
		data = binary.NativeEndian.AppendUint64(data, xxh3.HashSeed(b.data, version))
		data = append(data, b.data...)
	}
	return data
}

// readBlock returns the file's block after the first skip, or nil if that or an earlier one is missing or damaged.
func readBlock(path string, skip int) *block {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	var data []byte
	for range skip + 1 {
		var header struct{ Size, Sum uint64 }
		if binary.Read(file, binary.NativeEndian, &header) != nil || header.Size == 0 || header.Size > uint64(info.Size()) {
			return nil
		}
		data = make([]byte, header.Size)
		if _, err := io.ReadFull(file, data); err != nil || xxh3.HashSeed(data, version) != header.Sum {
			return nil
		}
	}
	return &block{data: data, reading: true}
}

func openIndex(path string) *History {
	b := readBlock(path, 0)
	if b == nil {
		return nil
	}
	h := &History{}
	h.layout(b)
	h.computeNorms()
	return h
}

func openJournal(path string) map[string]commit {
	b := readBlock(path, 1)
	if b == nil {
		return nil
	}
	var entries table[byte]
	entries.layout(b)
	known := map[string]commit{}
	for i := 0; i < len(entries.ends); i++ {
		c := commit{id: string(entries.at(i))}
		for _, list := range c.lists() {
			if i++; len(entries.at(i)) > 0 {
				*list = strings.Split(string(entries.at(i)), "\x00")
			}
		}
		known[c.id] = c
	}
	return known
}
