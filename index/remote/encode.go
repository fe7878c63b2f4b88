package remote

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
)

// codec writes and reads by the same calls, so that a layout is stated once.
// Numbers are varints, and a list is its length and then its items.
type codec struct {
	data             []byte
	reading, damaged bool
}

func number[T ~uint8 | ~uint16 | ~uint32](c *codec, n *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
	} else if value, size := binary.Uvarint(c.data); size > 0 {
		*n, c.data = T(value), c.data[size:]
	} else {
		c.damaged = true
	}
}

func list[T any](c *codec, items *[]T, each func(*codec, *T)) {
	n := uint32(len(*items))
	if number(c, &n); c.reading && n > 0 {
		if c.damaged = c.damaged || int(n) > len(c.data); c.damaged {
			return
		}
		*items = make([]T, n)
	}
	for i := range *items {
		each(c, &(*items)[i])
	}
}

func text(c *codec, s *string) {
	data := []byte(*s)
	list(c, &data, number)
	*s = string(data)
}

// fixed takes a struct of numbers.
func fixed(c *codec, value any) {
	if !c.reading {
		c.data, _ = binary.Append(c.data, binary.LittleEndian, value)
	} else if size, err := binary.Decode(c.data, binary.LittleEndian, value); err == nil {
		c.data = c.data[size:]
	} else {
		c.damaged = true
	}
}

func vector(c *codec, v *embed.Vector) {
	switch {
	case !c.reading:
		for _, x := range v {
			c.data = append(c.data, byte(x))
		}
	case len(c.data) < len(v):
		c.damaged = true
	default:
		for i, x := range c.data[:len(v)] {
			v[i] = int8(x)
		}
		c.data = c.data[len(v):]
	}
}

func chunk(c *codec, k *document.Chunk) {
	for _, n := range [...]*uint32{&k.Lines.First, &k.Lines.Last, &k.Hit.First, &k.Hit.Last, &k.Tokens.Start, &k.Tokens.End, &k.Name.Start, &k.Name.End} {
		number(c, n)
	}
	number(c, &k.Key)
	number(c, &k.NameTokens)
	number(c, &k.OwnerTokens)
	number(c, &k.Kind)
	number(c, &k.Flags)
}

func wholeDocument(c *codec, d *document.Document) {
	text(c, &d.Path)
	text(c, &d.Language)
	number(c, &d.Traits)
	list(c, &d.PathTokens, number)
	list(c, &d.Chunks, chunk)
	list(c, &d.Tokens, number)
	list(c, &d.Names, number)
	list(c, &d.Vectors, vector)
	if c.reading {
		d.Summary = new(document.Summary)
	}
	vector(c, &d.Summary.Text)
	vector(c, &d.Summary.Path)
	vector(c, &d.Summary.Names)
}

func encode[T any](value *T, layout func(*codec, *T)) []byte {
	var c codec
	layout(&c, value)
	return c.data
}

var errDamaged = errors.New("a stored document is damaged: push the repository again with --full")

func decode[T any](data []byte, layout func(*codec, *T)) (value T, err error) {
	c := codec{data: data, reading: true}
	if layout(&c, &value); c.damaged || len(c.data) > 0 {
		return value, errDamaged
	}
	return value, nil
}

var packers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func pack(data []byte) []byte {
	var packed bytes.Buffer
	w := packers.Get().(*gzip.Writer)
	defer packers.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}

// Unpack returns the text of a File.
func Unpack(packed []byte) (data []byte, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		data, err = io.ReadAll(r)
	}
	if err != nil {
		return nil, errDamaged
	}
	return data, nil
}
