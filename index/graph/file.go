package graph

import (
	"iter"
	"path"
	"strings"
	"sync"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// File is a parsed file with the tables that resolution needs, which are made on first use.
type File struct {
	Path string
	*syntax.File
	*rules
	dir       string
	namespace string // the declared package, with dots between its parts

	symbols  map[string][]Def
	bindings map[string][]*syntax.Import
	refs     map[string][]syntax.Ref
	included map[*File]bool
	scans    int
	test     func() bool
}

func newFile(name string, parsed *syntax.File) *File {
	f := &File{Path: name, File: parsed, rules: rulesOf(parsed.Language), dir: path.Dir(name), namespace: parsed.Package}
	if strings.ContainsAny(f.namespace, `\:`) {
		f.namespace = strings.Join(segments(f.namespace), ".")
	}
	f.test = sync.OnceValue(func() bool {
		if f.family == goFamily {
			return strings.HasSuffix(name, "_test.go")
		}
		return document.TraitsOf(name, nil).Has(document.Test)
	})
	return f
}

// segments splits a qualified name.
func segments(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' || r == '\\' })
}

// Def returns the definition at an index of Symbols, or the top level for -1.
func (f *File) Def(index int) Def {
	if index < 0 {
		return Def{File: f, index: -1}
	}
	return Def{&f.Symbols[index], f, index}
}

// DefAt returns the innermost definition that holds a line.
func (f *File) DefAt(line int) Def { return f.Def(f.SymbolAt(line)) }

// IsTest reports whether the file holds tests or their helpers.
func (f *File) IsTest() bool { return f.test() }

func (f *File) named(name string) []Def {
	if f.symbols == nil {
		f.symbols = make(map[string][]Def, len(f.Symbols))
		for i := range f.Symbols {
			if s := &f.Symbols[i]; s.Kind != syntax.Test && s.Kind != syntax.Section {
				f.symbols[s.Name] = append(f.symbols[s.Name], f.Def(i))
			}
		}
	}
	return f.symbols[name]
}

// importsAs returns the imports that bind a name, or the wildcard imports for syntax.Everything.
func (f *File) importsAs(name string) []*syntax.Import {
	if f.bindings == nil {
		f.bindings = make(map[string][]*syntax.Import, len(f.Imports))
		for i := range f.Imports {
			bound := f.boundName(&f.Imports[i])
			f.bindings[bound] = append(f.bindings[bound], &f.Imports[i])
		}
	}
	return f.bindings[name]
}

func (f *File) boundName(imp *syntax.Import) string {
	switch {
	case imp.Alias != "":
		return imp.Alias
	case imp.Name != "":
		return imp.Name
	case f.family == goFamily:
		return goPackageName(imp.Path)
	case f.family == pythonFamily:
		first, _, _ := strings.Cut(imp.Path, ".")
		return first
	}
	return syntax.ModuleName(imp.Path)
}

// Most files are asked for one name, and then a scan is cheaper than a table.
const scansBeforeTable = 8

func (f *File) refsTo(name string) (refs []syntax.Ref) {
	if f.scans++; f.scans < scansBeforeTable {
		for _, ref := range f.Refs {
			if f.Exprs[ref.Expr].Name == name {
				refs = append(refs, ref)
			}
		}
		return refs
	}
	if f.refs == nil {
		f.refs = map[string][]syntax.Ref{}
		for _, ref := range f.Refs {
			to := f.Exprs[ref.Expr].Name
			f.refs[to] = append(f.refs[to], ref)
		}
	}
	return f.refs[name]
}

// list yields the Fields and Embeds that start at id, last declared first.
func (f *File) list(id syntax.ExprID) iter.Seq[syntax.Expr] {
	return func(yield func(syntax.Expr) bool) {
		for x := f.Exprs[id]; (x.Op == syntax.Field || x.Op == syntax.Embed) && yield(x); x = f.Exprs[x.Y] {
		}
	}
}
