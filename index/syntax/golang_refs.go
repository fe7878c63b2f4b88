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
	if len(e.Args) == 0 {
		return g.derive(Result, callee)
	}
	first := g.value(e.Args[0])
	g.each(e.Args[1:]...)
	// Type arguments are not tracked, so the standard library's common generic functions are known by name.
	switch g.qualified(callee) {
	case "sync.OnceValue", "sync.OnceValues", "cmp.Or", "maps.Clone", "slices.Clone", "slices.Concat", "slices.Compact", "slices.CompactFunc", "slices.Delete", "slices.DeleteFunc", "slices.Insert", "slices.Backward":
		return first
	case "slices.MinFunc", "slices.MaxFunc":
		return g.derive(Element, first)
	}
	if generic, ok := e.Fun.(*ast.IndexExpr); ok && g.qualified(g.Exprs[callee].X) == "errors.AsType" {
		return g.typ(generic.Index)
	}
	return g.derive(Result, callee)
}

// qualified spells an expression of the form package.Name.
func (g *goReader) qualified(id ExprID) string {
	if x := g.Exprs[id]; x.Op == Select && g.Exprs[x.X].Op == Name {
		switch pkg := g.Exprs[x.X].Name; pkg {
		case "atomic", "cmp", "errors", "iter", "maps", "slices", "sync":
			return pkg + "." + x.Name
		}
	}
	return ""
}
