package syntax

import (
	"encoding/binary"
	"errors"
)

// An encoded file is a run of unsigned varints, then the bytes of its strings:
//
//	size of the varints | language | package
//	count, then each expression: op | name | distance back to X | to Y
//	exports
//	count, then each symbol: name | owner | signature | kind<<2 + exported<<1 + bodyless | parent+1 | first line | lines after it | head lines after it | type
//	count, then each import: path | name | alias | line
//	count, then each reference: expression<<1 + call | change of line<<1 + sign
//	count, then each unparsed range: first | last
//
// A string's varint is its length; strings follow one another in that order.

// Encode appends to dst all of f but its chunks, comments and strings.
func (f *File) Encode(dst []byte) []byte {
	e := encoder{
		numbers: make([]byte, 0, 64+5*len(f.Exprs)+12*len(f.Symbols)+4*len(f.Refs)),
		strings: make([]byte, 0, 64+8*len(f.Exprs)+64*len(f.Symbols)),
	}
	e.string(f.Language, f.Package)
	e.int(len(f.Exprs))
	for i, x := range f.Exprs {
		e.int(int(x.Op))
		e.string(x.Name)
		e.int(distance(i, x.X), distance(i, x.Y))
	}
	e.int(int(f.Exports), len(f.Symbols))
	for i := range f.Symbols {
		s := &f.Symbols[i]
		e.string(s.Name, s.Owner, s.Signature)
		e.int(withFlag(withFlag(int(s.Kind), s.Exported), s.Bodyless), s.Parent+1, s.Lines.First, s.Lines.Last-s.Lines.First, s.HeadLast-s.Lines.First, int(s.Type))
	}
	e.int(len(f.Imports))
	for _, imp := range f.Imports {
		e.string(imp.Path, imp.Name, imp.Alias)
		e.int(imp.Line)
	}
	e.int(len(f.Refs))
	var line int32
	for _, ref := range f.Refs {
		change := int(ref.Line - line)
		e.int(withFlag(int(ref.Expr), ref.Call), withFlag(max(change, -change), change < 0))
		line = ref.Line
	}
	e.int(len(f.Unparsed))
	for _, lines := range f.Unparsed {
		e.int(lines.First, lines.Last)
	}
	dst = binary.AppendUvarint(dst, uint64(len(e.numbers)))
	return append(append(dst, e.numbers...), e.strings...)
}

// distance keeps operands small, and Unknown at zero.
func distance(from int, to ExprID) int {
	if to == 0 {
		return 0
	}
	return from - int(to)
}

func withFlag(n int, flag bool) int {
	if flag {
		return n<<1 | 1
	}
	return n << 1
}

type encoder struct{ numbers, strings []byte }

func (e *encoder) int(values ...int) {
	for _, n := range values {
		e.numbers = binary.AppendUvarint(e.numbers, uint64(n))
	}
}

func (e *encoder) string(values ...string) {
	for _, s := range values {
		e.int(len(s))
		e.strings = append(e.strings, s...)
	}
}

var errDamaged = errors.New("damaged syntax record")

// Decode reads what Encode wrote. The result shares no memory with data, and
// every index in it is in range.
func Decode(data []byte) (*File, error) {
	d := decoder{numbers: data}
	size := d.count()
	d.numbers, d.strings = d.numbers[:size], string(d.numbers[size:])
	f := &File{Language: d.string(), Package: d.string()}
	f.Exprs = decodeList(&d, func(i int) Expr {
		return Expr{Op: Op(d.below(int(Builtin) + 1)), Name: d.string(), X: d.operand(i), Y: d.operand(i)}
	})
	f.Exports = ExprID(d.below(len(f.Exprs)))
	f.Symbols = decodeList(&d, func(i int) Symbol {
		s := Symbol{Name: d.string(), Owner: d.string(), Signature: d.string()}
		kind := d.below(4 * len(kindNames))
		s.Kind, s.Exported, s.Bodyless = Kind(kind>>2), kind&2 != 0, kind&1 != 0
		s.Parent = d.below(i+1) - 1
		s.Lines.First = d.int()
		s.Lines.Last = s.Lines.First + d.int()
		s.HeadLast = s.Lines.First + d.int()
		s.Type = ExprID(d.below(len(f.Exprs)))
		return s
	})
	f.Imports = decodeList(&d, func(int) Import {
		return Import{Path: d.string(), Name: d.string(), Alias: d.string(), Line: d.int()}
	})
	var line int32
	f.Refs = decodeList(&d, func(int) Ref {
		expr, change := d.below(2*len(f.Exprs)), d.int()
		line += int32(change>>1) * int32(1-2*(change&1))
		return Ref{Expr: ExprID(expr >> 1), Call: expr&1 != 0, Line: line}
	})
	f.Unparsed = decodeList(&d, func(int) Lines { return Lines{d.int(), d.int()} })
	if d.damaged || len(d.numbers)+len(d.strings) > 0 {
		return nil, errDamaged
	}
	return f, nil
}

func decodeList[T any](d *decoder, item func(i int) T) []T {
	n := d.count()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = item(i)
	}
	return list
}

type decoder struct {
	numbers []byte
	strings string
	damaged bool
}

func (d *decoder) below(limit int) int {
	n, size := binary.Uvarint(d.numbers)
	if size <= 0 || n >= uint64(limit) {
		d.damaged = true
		return 0
	}
	d.numbers = d.numbers[size:]
	return int(n)
}

func (d *decoder) int() int { return d.below(1 << 30) }

// count reads a number of items, each of which takes at least a byte.
func (d *decoder) count() int {
	n := d.int()
	if n > len(d.numbers) {
		d.damaged = true
		return 0
	}
	return n
}

func (d *decoder) operand(of int) ExprID {
	if back := d.below(of + 1); back > 0 {
		return ExprID(of - back)
	}
	return 0
}

func (d *decoder) string() string {
	n := d.below(len(d.strings) + 1)
	s := d.strings[:n]
	d.strings = d.strings[n:]
	return s
}
