package readers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
)

// A store keeps entries by caller and key. It may lose any of them, which only costs a full read.
type store interface {
	get(caller, key string) (Entry, bool)
	put(caller, key string, e Entry)
	all(caller string) []Entry
	forget(caller string)
}

const (
	maxMemoryBytes = 64 << 20
	entryBytes     = 256 // besides its text
	entryLifetime  = 24 * time.Hour
)

// memoryStore drops the oldest half of its entries when it is full.
type memoryStore struct {
	entries     map[[2]string]memoryEntry
	bytes, puts int
}

type memoryEntry struct {
	Entry
	put int
}

func (m *memoryStore) get(caller, key string) (Entry, bool) {
	e, ok := m.entries[[2]string{caller, key}]
	return e.Entry, ok
}

func (m *memoryStore) put(caller, key string, e Entry) {
	m.remove([2]string{caller, key})
	m.puts++
	m.entries[[2]string{caller, key}] = memoryEntry{e, m.puts}
	if m.bytes += len(e.text) + entryBytes; m.bytes <= maxMemoryBytes {
		return
	}
	var ids [][2]string
	for id := range m.entries {
		ids = append(ids, id)
	}
	slices.SortFunc(ids, func(a, b [2]string) int { return cmp.Compare(m.entries[a].put, m.entries[b].put) })
	for ; m.bytes > maxMemoryBytes/2; ids = ids[1:] {
		m.remove(ids[0])
	}
}

func (m *memoryStore) remove(id [2]string) {
	if e, ok := m.entries[id]; ok {
		m.bytes -= len(e.text) + entryBytes
		delete(m.entries, id)
	}
}

func (m *memoryStore) all(caller string) (entries []Entry) {
	for id, e := range m.entries {
		if id[0] == caller {
			entries = append(entries, e.Entry)
		}
	}
	return entries
}

func (m *memoryStore) forget(caller string) {
	for id := range m.entries {
		if id[0] == caller {
			m.remove(id)
		}
	}
}

// diskStore keeps each entry in a file of mode 0600: a checksum, a line of JSON, and the redacted text.
type diskStore struct {
	root string
	dir  func() (string, error)
}

func (d diskStore) prefix(caller string) string {
	return fmt.Sprintf("%016x-", xxh3.HashString(d.root+"\x00"+caller))
}

func (d diskStore) path(caller, key string) (string, error) {
	dir, err := d.dir()
	return filepath.Join(dir, fmt.Sprintf("%s%016x", d.prefix(caller), xxh3.HashString(key))), err
}

func checksum(text string) string { return fmt.Sprintf("%016x", xxh3.HashString(text)) }

func (d diskStore) get(caller, key string) (Entry, bool) {
	path, err := d.path(caller, key)
	if err != nil {
		return Entry{}, false
	}
	return readEntry(path)
}

func readEntry(path string) (e Entry, ok bool) {
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > entryLifetime {
		return e, false
	}
	data, _ := os.ReadFile(path) // what cannot be read fails the checksum
	sum, rest, _ := strings.Cut(string(data), "\n")
	fields, text, _ := strings.Cut(rest, "\n")
	if sum != checksum(rest) || json.Unmarshal([]byte(fields), &e) != nil {
		return Entry{}, false
	}
	e.text = text
	return e, true
}

func (d diskStore) put(caller, key string, e Entry) {
	path, err := d.path(caller, key)
	if err != nil {
		return
	}
	fields, _ := json.Marshal(e) // plain data
	rest := string(fields) + "\n" + e.text
	if replaceFile(path, []byte(checksum(rest)+"\n"+rest)) != nil {
		os.Remove(path) // an older entry would be taken for what the caller holds
	}
	if rand.N(16) == 0 { // a sweep costs more than a read
		handles.Sweep(filepath.Dir(path))
	}
}

func (d diskStore) paths(caller string) (paths []string) {
	dir, _ := d.dir() // without it there are none
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if strings.HasPrefix(file.Name(), d.prefix(caller)) {
			paths = append(paths, filepath.Join(dir, file.Name()))
		}
	}
	return paths
}

func (d diskStore) all(caller string) (entries []Entry) {
	for _, path := range d.paths(caller) {
		if e, ok := readEntry(path); ok {
			entries = append(entries, e)
		}
	}
	return entries
}

func (d diskStore) forget(caller string) {
	for _, path := range d.paths(caller) {
		os.Remove(path)
	}
}

// replaceFile does without fsync, which would cost more than the read that it records.
func replaceFile(path string, data []byte) error {
	temp := fmt.Sprintf("%s.%x", filepath.Join(filepath.Dir(path), "new"), rand.Uint64())
	err := os.WriteFile(temp, data, 0o600)
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		os.Remove(temp)
	}
	return err
}

func writable(dir string) func() (string, error) {
	return sync.OnceValues(func() (string, error) { return config.Writable(dir) })
}
