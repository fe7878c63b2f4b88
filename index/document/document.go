// Package document turns one file into the plain data that the index stores and the ranker scores.
package document

import (
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// Document is one analysed file. It follows from the path and the text alone.
// Its slices may point into a mapped segment, and are read-only.
type Document struct {
	Path     string
	Language string
	Traits   Traits
	// PathTokens holds the folders' terms in the Code field and the file stem's in Name.
	PathTokens []Token
	Chunks     []Chunk
	Tokens     []Token
	Names      []byte
	Vectors    []embed.Vector // one for each chunk
	Summary    *Summary
}

// Summary holds the vectors of a file as a whole.
type Summary struct{ Text, Path, Names embed.Vector }

// Range is a half-open range of a slice.
type Range struct{ Start, End uint32 }

// Len is the number of elements in the range.
func (r Range) Len() int { return int(r.End - r.Start) }

// Lines is an inclusive range of lines, counted from 1.
type Lines struct{ First, Last uint32 }

// Len is the number of lines.
func (l Lines) Len() int { return int(l.Last-l.First) + 1 }

// Contains reports whether line is in the range.
func (l Lines) Contains(line int) bool { return int(l.First) <= line && line <= int(l.Last) }

// Chunk is a syntax.Chunk with its terms. It holds no pointer, so that segments can store it as it is.
type Chunk struct {
	Lines Lines // the text that was indexed
	Hit   Lines // what a hit names: the whole definition, or this part of a long one
	// Tokens lists the terms of the definition's name, of its owner, and then of the text in order.
	Tokens                  Range
	Name                    Range // the qualified name, in Document.Names
	Key                     Term  // the whole name as one term, or 0
	NameTokens, OwnerTokens uint8
	Kind                    syntax.Kind
	Flags                   Flags
}

// Flags describe a chunk's definition.
type Flags uint8

// The flags of a chunk.
const (
	Exported  Flags = 1 << iota
	Continued       // a later part of a definition
	InTest          // a test, also one that sits beside the code it tests
)

// TokensOf returns a chunk's tokens.
func (d *Document) TokensOf(c *Chunk) []Token { return d.Tokens[c.Tokens.Start:c.Tokens.End] }

// NameOf returns a chunk's qualified name, which is empty between definitions.
func (d *Document) NameOf(c *Chunk) []byte { return d.Names[c.Name.Start:c.Name.End] }

// Term identifies a stem in every segment and on every machine: the model's
// row plus one, or a hash. Among the 250,000 other stems of a large repository,
// a given one shares its hash once in 2,000 times.
type Term uint32

const (
	firstHashed = 1<<16 + 1
	termBits    = 29
)

// TermOf returns the term of a stem.
func TermOf(model *embed.Model, stem string) Term {
	if row, ok := model.ID(stem); ok {
		return TermOfRow(row)
	}
	return firstHashed + Term(xxh3.HashString(stem)%(1<<termBits-firstHashed))
}

// TermOfRow returns the term of one of the model's rows.
func TermOfRow(row uint16) Term { return Term(row) + 1 }

// Row returns the term's row in the model, if it has one.
func (t Term) Row() (uint16, bool) { return uint16(t - 1), t != 0 && t < firstHashed }

// Field is the kind of text that a token came from.
type Field uint8

// The fields of a token.
const (
	Code Field = iota
	Comment
	String
	Name
)

// Token is one occurrence of a term: term<<3 | joined<<2 | field.
type Token uint32

const joinedBit = 4

// Separator stands between two string literals that no other token parts.
const Separator Token = 0

// Term returns the token's term.
func (t Token) Term() Term { return Term(t >> 3) }

// Field returns where the token stood.
func (t Token) Field() Field { return Field(t & 3) }

// Joined reports whether the token is the whole of the compound identifier whose parts precede it.
func (t Token) Joined() bool { return t&joinedBit != 0 }
