// Package syntax parses one source file, once, into the symbols, imports,
// references and chunks that ranking, the graph and the read modes share.
package syntax

// File is all that one pass over a source file finds. It follows from the
// file's path and text alone, so it can be cached by content.
type File struct {
	Language string
	Symbols  []Symbol // in source order, a parent before its members
	Imports  []Import
	Unparsed []Lines // where the grammar failed and the line-based reader took over

	// The rest feeds the indexer and the views that hold the text, and is not encoded.
	Chunks   []Chunk // in source order, never overlapping
	Comments []Span  // sorted; doc strings and the prose of documents too
	Strings  []Span  // sorted string literals
}

// Span is a half-open range of bytes.
type Span struct{ Start, End int }

// Lines is an inclusive range of lines, counted from 1.
type Lines struct{ First, Last int }

// Kind is what a symbol defines.
type Kind uint8

// The kinds of symbol.
const (
	Block Kind = iota // text between definitions
	Function
	Method
	Class
	Struct
	Interface
	Trait
	Enum
	Type
	Impl
	Module
	Constant
	Variable
	Macro
	Test    // a case named by a string, as in it("retries", ...)
	Section // a heading of a document
)

var kindNames = [...]string{"block", "function", "method", "class", "struct", "interface", "trait", "enum", "type", "impl", "module", "constant", "variable", "macro", "test", "section"}

func (k Kind) String() string { return kindNames[k] }

// Symbol is one definition.
type Symbol struct {
	Name      string
	Owner     string // the type or class that it belongs to, if any
	Kind      Kind
	Parent    int // index of the enclosing symbol, or -1
	Lines     Lines
	Signature string // the declaration without its body, on one line
	Exported  bool
}

// QualifiedName is Owner.Name, or Name where there is no owner.
func (s *Symbol) QualifiedName() string {
	if s.Owner == "" {
		return s.Name
	}
	return s.Owner + "." + s.Name
}

// Import is one imported module, package or header.
type Import struct {
	Path string // as written, without quotes
	Line int
}

// MaxChunkLines is the longest text that counts as one hit.
const MaxChunkLines = 120

// Chunk is the unit of search: one definition with the comments above it, one
// part of a long definition, or the text between definitions.
type Chunk struct {
	Span   Span  // whole lines, the comments above included
	Lines  Lines // the lines of Span
	Symbol int   // index of the definition, or -1 for text between definitions
}
