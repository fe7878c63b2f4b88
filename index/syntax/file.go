// Package syntax parses one source file, once, into the symbols, imports,
// references and chunks that ranking, the graph and the read modes share.
package syntax

import (
	"iter"
	"slices"
	"sort"
)

// File is all that one pass over a source file finds. It follows from the
// file's path and text alone, so it can be cached by content.
type File struct {
	Language string
	Package  string   // the package or namespace that the file declares, if any
	Symbols  []Symbol // in source order, a parent before its members
	Imports  []Import
	Refs     []Ref
	Exprs    []Expr  // indexed by ExprID
	Exports  ExprID  // a Field for each name that is exported under another, "default" included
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

func kindNamed(name string) Kind { return Kind(slices.Index(kindNames[:], name)) }

// Callable reports whether symbols of this kind hold code that runs when called.
func (k Kind) Callable() bool { return k == Function || k == Method || k == Macro || k == Test }

// IsType reports whether symbols of this kind name a type.
func (k Kind) IsType() bool { return Class <= k && k <= Type }

// Symbol is one definition.
type Symbol struct {
	Name      string
	Owner     string // the type or class that it belongs to, if any
	Kind      Kind
	Parent    int    // index of the enclosing symbol, or -1
	Lines     Lines  // without the comments and decorators above
	HeadLast  int    // the last line of the signature
	Signature string // the declaration without its body, on one line
	Exported  bool
	Bodyless  bool   // a prototype, or a method that is only declared
	Type      ExprID // a variable's type, a function's Func, or a type's members
}

// QualifiedName is Owner.Name, or Name where there is no owner.
func (s *Symbol) QualifiedName() string {
	if s.Owner == "" {
		return s.Name
	}
	return s.Owner + "." + s.Name
}

// Import is one imported module, package or header, or one name taken from it.
type Import struct {
	Path  string // as written, without quotes
	Line  int
	Name  string // the member taken, Everything, or "" for the module itself
	Alias string // the local name, where the import states one
}

// Everything is the Name of an import that brings all of a module into scope.
const Everything = "*"

// Fixtures is the Name of the Imported from which pytest fills a test's parameters.
const Fixtures = "<fixtures>"

// Ref is one mention of a name that is not a local variable.
type Ref struct {
	Expr ExprID // a Name or a Select
	Line int32
	Call bool // other uses are recorded once for each definition that has them
}

// ExprID is an index into File.Exprs. Zero stands for a value of which nothing is known.
type ExprID int32

// Expr says where a value or type comes from, as far as one file can tell.
// Local variables are already replaced by what was assigned to them, so after
// "c := pool.Get()", "c.Close" is Select(Result(Select(Name pool, Get)), Close).
// Operands always have smaller IDs than the expression that holds them.
type Expr struct {
	Name string
	X, Y ExprID
	Op   Op
}

// Op is the form of an Expr.
type Op uint8

// The forms of expression.
const (
	Unknown  Op = iota
	Name        // Name, looked up in the enclosing scopes
	Select      // the member Name of X
	Result      // what calling X gives
	Rest        // the results of the call X after its first
	Element     // an element of the collection X
	Key         // a key of the collection X
	Imported    // the module whose import path is Name, as require(...) gives it; in C++ and Rust, what Name:: names
	Self        // the object whose method this is
	Super       // the same object, seen as its supertypes
	List        // a collection of X, with keys Y
	Func        // a function whose first result is X and whose other results are those of the Func Y
	Field       // a type with the field Name of type X, and the members Y
	Embed       // a type that extends, implements or embeds X, and has the members Y
	Builtin     // a value of one of the language's own types
)

// MaxChunkLines is the longest text that counts as one hit.
const MaxChunkLines = 120

// Chunk is the unit of search: one definition with the comments above it, one
// part of a long definition, or the text between definitions.
type Chunk struct {
	Span   Span  // whole lines, the comments above included
	Lines  Lines // the lines of Span
	Symbol int   // index of the definition, or -1 for text between definitions
}

// SymbolAt returns the index of the innermost symbol that holds line, or -1.
func (f *File) SymbolAt(line int) int {
	i := sort.Search(len(f.Symbols), func(i int) bool { return f.Symbols[i].Lines.First > line }) - 1
	for i >= 0 && f.Symbols[i].Lines.Last < line {
		i = f.Symbols[i].Parent
	}
	return i
}

// ImportPaths returns the distinct paths that the file imports, in source order.
func (f *File) ImportPaths() []string {
	return slices.Collect(distinct(func(yield func(string) bool) {
		for _, imp := range f.Imports {
			if !yield(imp.Path) {
				return
			}
		}
	}))
}

// DefinedNames yields the distinct bare names that code can refer to in this file.
func (f *File) DefinedNames() iter.Seq[string] {
	return distinct(func(yield func(string) bool) {
		for i := range f.Symbols {
			if s := &f.Symbols[i]; s.Kind != Section && s.Kind != Test && !yield(s.Name) {
				return
			}
		}
	})
}

// UsedNames yields the distinct bare names that the file mentions or imports.
// An import counts under the name it takes and under the ModuleName of its path.
func (f *File) UsedNames() iter.Seq[string] {
	return distinct(func(yield func(string) bool) {
		for _, imp := range f.Imports {
			if !yield(imp.Name) || !yield(ModuleName(imp.Path)) {
				return
			}
		}
		for _, ref := range f.Refs {
			if !yield(f.Exprs[ref.Expr].Name) {
				return
			}
		}
	})
}

func distinct(names iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{"": true, Everything: true}
		for name := range names {
			if !seen[name] {
				seen[name] = true
				if !yield(name) {
					return
				}
			}
		}
	}
}
