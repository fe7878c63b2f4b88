package syntax

import (
	"go/ast"
	"go/token"
)

func (g *goReader) statements(list []ast.Stmt) {
	defer g.locals.close(g.locals.open())
	for _, s := range list {
		g.statement(s)
	}
}

func (g *goReader) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		g.value(s.X)
	case *ast.AssignStmt:
		g.assignment(s)
	case *ast.ReturnStmt:
		g.each(s.Results...)
	case *ast.IncDecStmt:
		g.value(s.X)
	case *ast.SendStmt:
		g.each(s.Chan, s.Value)
	case *ast.GoStmt:
		g.value(s.Call)
	case *ast.DeferStmt:
		g.value(s.Call)
	case *ast.LabeledStmt:
		g.statement(s.Stmt)
	case *ast.BlockStmt:
		g.statements(s.List)
	case *ast.DeclStmt:
		g.localDeclaration(s.Decl.(*ast.GenDecl))
	case nil:
	default:
		g.compound(s)
	}
}

// compound reads a statement that is a scope of its own.
func (g *goReader) compound(s ast.Stmt) {
	defer g.locals.close(g.locals.open())
	switch s := s.(type) {
	case *ast.IfStmt:
		g.statement(s.Init)
		g.value(s.Cond)
		g.statement(s.Body)
		g.statement(s.Else)
	case *ast.ForStmt:
		g.statement(s.Init)
		g.value(s.Cond)
		g.statement(s.Post)
		g.statement(s.Body)
	case *ast.RangeStmt:
		if collection := g.value(s.X); s.Tok == token.DEFINE {
			g.declare(s.Key, g.derive(Key, collection))
			g.declare(s.Value, g.derive(Element, collection))
		}
		g.statement(s.Body)
	case *ast.SwitchStmt:
		g.statement(s.Init)
		g.value(s.Tag)
		g.statement(s.Body)
	case *ast.TypeSwitchStmt:
		g.typeSwitch(s)
	case *ast.SelectStmt:
		g.statement(s.Body)
	case *ast.CaseClause:
		g.each(s.List...)
		g.statements(s.Body)
	case *ast.CommClause:
		g.statement(s.Comm)
		g.statements(s.Body)
	}
}

func (g *goReader) typeSwitch(s *ast.TypeSwitchStmt) {
	g.statement(s.Init)
	g.statement(s.Assign)
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		mark := g.locals.open()
		for _, typ := range clause.List {
			narrowed := g.typ(typ)
			if assign, ok := s.Assign.(*ast.AssignStmt); ok && len(clause.List) == 1 {
				g.declare(assign.Lhs[0], narrowed)
			}
		}
		g.statements(clause.Body)
		g.locals.close(mark)
	}
}

func (g *goReader) assignment(s *ast.AssignStmt) {
	if s.Tok != token.DEFINE {
		g.each(s.Lhs...)
		g.each(s.Rhs...)
		return
	}
	for i, value := range g.assigned(len(s.Lhs), s.Rhs) {
		g.declare(s.Lhs[i], value)
	}
}

// assigned returns what each of n variables gets from the right-hand side.
func (g *goReader) assigned(n int, right []ast.Expr) []ExprID {
	values := make([]ExprID, max(n, len(right)))
	for i := range values {
		if i < len(right) {
			values[i] = g.value(right[i])
		} else if i > 0 {
			values[i] = g.derive(Rest, values[i-1])
		}
	}
	return values[:n]
}

func (g *goReader) declare(name ast.Expr, value ExprID) {
	if id, ok := name.(*ast.Ident); ok {
		g.locals.bind(id.Name, value)
	}
}

// values calls declare with each name of spec and its type.
func (g *goReader) values(spec *ast.ValueSpec, declare func(*ast.Ident, ExprID)) {
	declared := g.typ(spec.Type)
	for i, value := range g.assigned(len(spec.Names), spec.Values) {
		if spec.Type != nil {
			value = declared
		}
		declare(spec.Names[i], value)
	}
}

func (g *goReader) localDeclaration(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			g.values(spec, func(name *ast.Ident, typ ExprID) { g.declare(name, typ) })
		case *ast.TypeSpec:
			g.declare(spec.Name, g.typ(spec.Type))
		}
	}
}

func (g *goReader) each(list ...ast.Expr) {
	for _, e := range list {
		g.value(e)
	}
}

// value records the references in e, and returns where its value comes from.
func (g *goReader) value(e ast.Expr) ExprID {
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return g.mention(e, false)
	case *ast.BasicLit:
		return 0
	case *ast.CallExpr:
		return g.call(e)
	case *ast.ParenExpr:
		return g.value(e.X)
	case *ast.StarExpr:
		return g.value(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return g.derive(Element, g.value(e.X))
		}
		return g.value(e.X)
	case *ast.BinaryExpr:
		left, right := g.value(e.X), g.value(e.Y)
		if left == 0 {
			return right
		}
		return left
	case *ast.IndexExpr:
		g.value(e.Index)
		return g.derive(Element, g.value(e.X))
	case *ast.SliceExpr:
		g.each(e.Low, e.High, e.Max)
		return g.value(e.X)
	case *ast.TypeAssertExpr:
		if x := g.value(e.X); e.Type == nil {
			return x
		}
		return g.typ(e.Type)
	case *ast.CompositeLit:
		return g.literal(e)
	case *ast.FuncLit:
		defer g.locals.close(g.locals.open())
		typ := g.funcType(e.Type)
		g.statement(e.Body)
		return typ
	}
	return g.typ(e)
}

func (g *goReader) literal(e *ast.CompositeLit) ExprID {
	typ := g.typ(e.Type)
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if _, mayBeField := pair.Key.(*ast.Ident); !mayBeField || g.Exprs[typ].Op == List {
				g.value(pair.Key)
			}
			element = pair.Value
		}
		g.value(element)
	}
	return typ
}

// mention records a use or a call of e, if it is a name or a selector.
func (g *goReader) mention(e ast.Expr, call bool) (x ExprID) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if local, ok := g.locals.values[e.Name]; ok {
			return local
		}
		switch e.Name {
		case "_", "nil", "true", "false", "iota", "any":
			return 0
		case "bool", "byte", "rune", "string", "error", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "float32", "float64", "len", "cap", "panic":
			return g.expr(Expr{Op: Builtin})
		}
		x = g.expr(Expr{Op: Name, Name: e.Name})
		g.refer(x, g.lineAt(goOffset(e.Pos())), g.number, call)
	case *ast.SelectorExpr:
		x = g.expr(Expr{Op: Select, Name: e.Sel.Name, X: g.value(e.X)})
		g.refer(x, g.lineAt(goOffset(e.Sel.Pos())), g.number, call)
	case *ast.IndexExpr: // type arguments, or a table of functions
		g.value(e.Index)
		return g.derive(Element, g.mention(e.X, call))
	case *ast.IndexListExpr:
		g.each(e.Indices...)
		return g.mention(e.X, call)
	default:
		return g.value(e)
	}
	return x
}

func (g *goReader) call(e *ast.CallExpr) ExprID {
	if id, ok := e.Fun.(*ast.Ident); ok && len(e.Args) > 0 && (id.Name == "new" || id.Name == "make" || id.Name == "append") {
		g.each(e.Args[1:]...)
		return g.value(e.Args[0])
	}
	callee := g.mention(e.Fun, true)
	g.each(e.Args...)
	return g.derive(Result, callee)
}

// typ records the references in the type e, and returns it without pointers and type arguments.
func (g *goReader) typ(e ast.Expr) ExprID {
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexListExpr:
		return g.mention(e, false)
	case *ast.StarExpr:
		return g.typ(e.X)
	case *ast.ParenExpr:
		return g.typ(e.X)
	case *ast.IndexExpr:
		generic, argument := g.typ(e.X), g.typ(e.Index)
		if g.Exprs[generic].Name == "Seq" {
			return g.expr(Expr{Op: List, Y: argument})
		}
		return generic
	case *ast.ArrayType:
		g.value(e.Len)
		return g.expr(Expr{Op: List, X: g.typ(e.Elt)})
	case *ast.Ellipsis:
		return g.expr(Expr{Op: List, X: g.typ(e.Elt)})
	case *ast.MapType:
		return g.expr(Expr{Op: List, X: g.typ(e.Value), Y: g.typ(e.Key)})
	case *ast.ChanType:
		element := g.typ(e.Value)
		return g.expr(Expr{Op: List, X: element, Y: element})
	case *ast.FuncType:
		defer g.locals.close(g.locals.open())
		return g.funcType(e)
	case *ast.StructType:
		return g.members(e.Fields.List)
	case *ast.InterfaceType:
		g.members(e.Methods.List)
	case *ast.BinaryExpr, *ast.UnaryExpr: // a union in a constraint
		g.value(e)
	}
	return 0
}

func (g *goReader) members(fields []*ast.Field) (list ExprID) {
	for _, field := range fields {
		typ := g.typ(field.Type)
		if len(field.Names) == 0 {
			list = g.expr(Expr{Op: Embed, X: typ, Y: list})
		}
		for _, name := range field.Names {
			list = g.expr(Expr{Op: Field, Name: name.Name, X: typ, Y: list})
		}
	}
	return list
}

// funcType declares the parameters and results in the open scope, and returns the function's type.
func (g *goReader) funcType(t *ast.FuncType) (typ ExprID) {
	g.parameters(t.TypeParams)
	types := g.parameters(t.Params, t.Results)
	for i := range t.Results.NumFields() {
		typ = g.expr(Expr{Op: Func, X: types[len(types)-1-i], Y: typ})
	}
	return typ
}

// parameters declares the names in lists and returns the type of each entry.
// All types are read first, since a parameter may shadow a package: (url *url.URL).
func (g *goReader) parameters(lists ...*ast.FieldList) (types []ExprID) {
	var names []*ast.Ident
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			typ := g.typ(field.Type)
			if names = append(names, field.Names...); len(field.Names) == 0 {
				names = append(names, nil)
			}
			for len(types) < len(names) {
				types = append(types, typ)
			}
		}
	}
	for i, name := range names {
		if name != nil {
			g.declare(name, types[i])
		}
	}
	return types
}
