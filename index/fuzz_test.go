package index

import (
	"bytes"
	"slices"
	"testing"
)

// The targets seal what they are given, since a checksum would stop the fuzzer at the door.

func FuzzManifest(f *testing.F) {
	f.Add(encodeManifest([]manifestEntry{{segmentID{1, [2]uint64{2, 3}}, []uint64{dead, unsure, 4}}, {}})[8:])
	f.Fuzz(func(t *testing.T, data []byte) {
		decodeManifest(data)
		entries := decodeManifest(seal(data, format()))
		if entries != nil && !bytes.Equal(encodeManifest(entries)[8:], data[:len(data)&^7]) {
			t.Errorf("%v encodes differently", entries)
		}
	})
}

func FuzzLabel(f *testing.F) {
	f.Add(label{1, sketch{2}, "/root"}.encode()[8:])
	f.Fuzz(func(t *testing.T, data []byte) {
		decodeLabel(data)
		if l := decodeLabel(seal(data, 0)); l.root != "" && !bytes.Equal(l.encode()[8:], data) {
			t.Errorf("%v encodes differently", l)
		}
	})
}

func FuzzColumns(f *testing.F) {
	seed := columns{files: make([]fileRow, 2), names: []uint64{1}, labels: []byte("a.go")}
	f.Add(slices.Concat(seed.encode()...))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c, again columns
		if c.decode(slices.Clone(data)) != nil {
			return
		}
		encoded := slices.Concat(c.encode()...)
		if err := again.decode(encoded); err != nil || !bytes.Equal(slices.Concat(again.encode()...), encoded) {
			t.Errorf("decoded columns do not survive encoding: %v", err)
		}
	})
}
