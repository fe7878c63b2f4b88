// Package textfile turns a file's bytes into the UTF-8 text that every other package works on.
package textfile

import (
	"bytes"
	_ "embed"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8 without a byte order mark, and whether it is
// text at all. Line ends are left as they are. The result may share data's memory.
func Decode(data []byte) (text []byte, ok bool) {
	text = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !utf8.Valid(text) {
		text, _, _ = transform.Bytes(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), data) // these decoders never fail
	}
	return text, bytes.IndexByte(text, 0) < 0
}

// Source is this file, which is part of what an index's format is derived from.
//
//go:embed textfile.go
var Source string

// EncodingOf returns the encoding that Decode takes data to be in. It writes the same byte order mark.
func EncodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\ufeff")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case utf8.Valid(data):
		return unicode.UTF8
	}
	return charmap.Windows1252
}
