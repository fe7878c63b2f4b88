package syntax

import "go/ast"

// typ records the references in the type e, and returns it without pointers and type arguments.
func (g *goReader) typ(e ast.Expr) ExprID {
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return g.mention(e, false)
	case *ast.StarExpr:
		return g.typ(e.X)
	case *ast.ParenExpr:
		return g.typ(e.X)
	case *ast.IndexExpr:
		generic, argument := g.typ(e.X), g.typ(e.Index)
		switch g.qualified(generic) {
		case "iter.Seq":
			return g.expr(Expr{Op: List, Y: argument})
		case "atomic.Pointer":
			return g.expr(Expr{Op: Field, Name: "Load", X: g.derive(Func, argument), Y: g.expr(Expr{Op: Embed, X: generic})})
		}
		return generic
	case *ast.IndexListExpr:
		generic := g.mention(e, false)
		if g.qualified(generic) == "iter.Seq2" {
			return g.expr(Expr{Op: List, X: g.typ(e.Indices[1]), Y: g.typ(e.Indices[0])})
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
