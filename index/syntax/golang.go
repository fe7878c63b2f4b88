package syntax

import (
	"errors"
	"go/ast"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// goReader takes symbols and references from go/parser's tree, which it builds
// five times faster than tree-sitter.
type goReader struct {
	*parser
	locals scopes
	number int // of the declaration being read, from 1
}

// readGo reads the declarations up to the first syntax error, and leaves the rest to the line-based reader.
func (p *parser) readGo() {
	tree, err := goparser.ParseFile(token.NewFileSet(), "", p.text, goparser.SkipObjectResolution)
	valid := len(p.text)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		valid = list[0].Pos.Offset - 1
	}
	g := goReader{parser: p}
	p.Package = tree.Name.Name
	unread := 1
	for _, decl := range tree.Decls {
		if end := goSpan(decl).End; end > valid || end < goSpan(decl).Start {
			break
		}
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			g.function(decl)
		case *ast.GenDecl:
			g.declaration(decl)
		}
		unread = p.linesOf(goSpan(decl)).Last + 1
	}
	if err != nil && unread <= p.lineCount() {
		p.Unparsed = []Lines{{unread, p.lineCount()}}
		p.readCode(p.starts[unread-1])
	}
}

// goOffset relies on the file being the only one in its set.
func goOffset(pos token.Pos) int { return int(pos) - 1 }

func goSpan(n ast.Node) Span { return Span{goOffset(n.Pos()), goOffset(n.End())} }

// define adds s, which covers span and whose signature ends at head.
func (g *goReader) define(s Symbol, keyword string, span Span, head token.Pos) int {
	s.Lines = g.linesOf(span)
	s.HeadLast = g.linesOf(Span{span.Start, goOffset(head)}).Last
	s.Signature = keyword + g.signature(Span{span.Start, goOffset(head)})
	s.Exported = token.IsExported(s.Name)
	g.Symbols = append(g.Symbols, s)
	g.extents = append(g.extents, s.Lines)
	return len(g.Symbols) - 1
}

func (g *goReader) function(decl *ast.FuncDecl) {
	defer g.locals.close(g.locals.open())
	g.number++
	s := Symbol{Name: decl.Name.Name, Kind: Function, Parent: -1, Bodyless: decl.Body == nil}
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		s.Kind, s.Owner = Method, g.receiver(decl.Recv.List[0].Type)
		g.parameters(decl.Recv)
	}
	s.Type = g.funcType(decl.Type)
	g.define(s, "", goSpan(decl), decl.Type.End())
	if decl.Body != nil {
		g.statements(decl.Body.List)
	}
}

// receiver returns the name of a receiver's type, and declares its type parameters.
func (g *goReader) receiver(typ ast.Expr) (name string) {
	for n := range ast.Preorder(typ) {
		if id, ok := n.(*ast.Ident); ok && name == "" {
			name = id.Name
		} else if ok {
			g.locals.bind(id.Name, 0)
		}
	}
	return name
}

func (g *goReader) declaration(decl *ast.GenDecl) {
	first := len(g.Symbols)
	var repeated ExprID // a constant without a value repeats the one before
	for _, spec := range decl.Specs {
		g.number++
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			imp := Import{Path: strings.Trim(spec.Path.Value, "\"`"), Line: g.lineAt(goOffset(spec.Pos()))}
			if spec.Name != nil && spec.Name.Name == "." {
				imp.Name = Everything
			} else if spec.Name != nil {
				imp.Alias = spec.Name.Name
			}
			g.Imports = append(g.Imports, imp)
		case *ast.TypeSpec:
			g.typeSpec(spec)
		case *ast.ValueSpec:
			repeated = g.valueSpec(decl.Tok, spec, repeated)
		}
	}
	if decl.Tok != token.TYPE {
		group := g.linesOf(goSpan(decl))
		for i := first; i < len(g.Symbols); i++ {
			g.extents[i] = group
		}
	}
}

func (g *goReader) valueSpec(keyword token.Token, spec *ast.ValueSpec, repeated ExprID) ExprID {
	kind, prefix := Variable, "var "
	if keyword == token.CONST {
		kind, prefix = Constant, "const "
	}
	span := goSpan(spec)
	head := token.Pos(1 + lineEnd(g.text[:min(span.End, span.Start+maxSignatureBytes+1)], span.Start))
	g.values(spec, func(name *ast.Ident, typ ExprID) {
		if spec.Type != nil || spec.Values != nil {
			repeated = typ
		}
		if name.Name != "_" {
			g.define(Symbol{Name: name.Name, Kind: kind, Parent: -1, Type: repeated}, prefix, span, head)
		}
	})
	return repeated
}

func (g *goReader) typeSpec(spec *ast.TypeSpec) {
	defer g.locals.close(g.locals.open())
	g.parameters(spec.TypeParams)
	s := Symbol{Name: spec.Name.Name, Kind: Type, Parent: -1}
	switch typ := spec.Type.(type) {
	case *ast.StructType:
		s.Kind, s.Type = Struct, g.members(typ.Fields.List)
		g.define(s, "type ", goSpan(spec), typ.Fields.Opening)
	case *ast.InterfaceType:
		s.Kind = Interface
		parent := g.define(s, "type ", goSpan(spec), typ.Methods.Opening)
		var embedded []*ast.Field
		for _, m := range typ.Methods.List {
			if len(m.Names) == 0 {
				embedded = append(embedded, m)
				continue
			}
			g.define(Symbol{Name: m.Names[0].Name, Owner: s.Name, Kind: Method, Parent: parent, Bodyless: true, Type: g.typ(m.Type)}, "", goSpan(m), m.End())
		}
		g.Symbols[parent].Type = g.members(embedded)
	default:
		s.Type = g.typ(typ)
		g.define(s, "type ", goSpan(spec), spec.End())
	}
}
