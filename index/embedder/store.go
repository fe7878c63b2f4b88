package embedder

import (
	"encoding/binary"
	"io"
	"os"
	"unsafe"

	"github.com/google/renameio/v2"
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/document"
)

// A file of vectors is: dim uint16 | records, each of: key uint64 | dim int8 | checksum uint32.
// It is appended to, or replaced whole. Key 0 is the probe's, and zeros stand for a text that the server refused.
const headerBytes, keyBytes, sumBytes = 2, 8, 4

type key uint64

const probeKey key = 0

// keyOf hashes a chunk's path and terms. So a query needs no text, and moved lines keep their vectors.
func keyOf(d *document.Document, c *document.Chunk) key {
	tokens := d.TokensOf(c)
	return key(xxh3.HashSeed(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(tokens))), 4*len(tokens)), xxh3.HashString(d.Path)) | 1)
}

func appendRecord(data []byte, k key, v vector) []byte {
	start := len(data)
	data = append(binary.LittleEndian.AppendUint64(data, uint64(k)), v...)
	return binary.LittleEndian.AppendUint32(data, uint32(xxh3.Hash(data[start:])))
}

// store is what has been read of the file.
type store struct {
	path    string
	vectors map[key]vector
	file    os.FileInfo
	dim     int
	// end follows the last whole record.
	end int64
}

// update reads what is new in the file. What is missing or damaged counts as not yet asked for.
func (s *store) update() {
	f, err := os.Open(s.path)
	if err != nil {
		*s = store{path: s.path}
		return
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return
	}
	if s.file == nil || !os.SameFile(s.file, info) || info.Size() < s.end || !s.beginsAlike(f) {
		var header [headerBytes]byte
		_, _ = f.ReadAt(header[:], 0) // a short file has no records
		*s = store{s.path, map[key]vector{}, info, int(binary.LittleEndian.Uint16(header[:])), headerBytes}
	}
	size := keyBytes + s.dim + sumBytes
	data := make([]byte, max(info.Size()-s.end, 0))
	n, _ := f.ReadAt(data, s.end)
	for data = data[:n]; len(data) >= size; data, s.end = data[size:], s.end+int64(size) {
		if body := data[:size-sumBytes]; binary.LittleEndian.Uint32(data[len(body):]) == uint32(xxh3.Hash(body)) {
			s.vectors[key(binary.LittleEndian.Uint64(body))] = body[keyBytes:]
		}
	}
}

// beginsAlike tells another model's file, which may have been given the old one's inode, by its probe.
func (s *store) beginsAlike(f io.ReaderAt) bool {
	probe := make([]byte, s.dim)
	_, err := f.ReadAt(probe, headerBytes+keyBytes)
	return err == nil && string(probe) == string(s.vectors[probeKey])
}

// replace starts the file again, with the vectors of some keys. The caller holds the file's lock.
func (s *store) replace(probe vector, keep map[key]bool) error {
	data := appendRecord(binary.LittleEndian.AppendUint16(nil, uint16(len(probe))), probeKey, probe)
	for k := range keep {
		if v, ok := s.vectors[k]; ok {
			data = appendRecord(data, k, v)
		}
	}
	err := renameio.WriteFile(s.path, data, 0o600)
	s.file = nil
	s.update()
	return err
}

// add writes records, over any that a crash has cut short. The caller holds the file's lock.
func (s *store) add(records []byte) error {
	f, err := os.OpenFile(s.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer s.update()
	defer f.Close()
	_, err = f.WriteAt(records, s.end)
	return err
}
