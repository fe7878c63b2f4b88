package graph

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// value is what an expression stands for. A type and its instances have the same members, so they share a form.
type value struct {
	form form
	// held is set for what a variable, field or call gives, as opposed to the definition that a name spells.
	held bool
	// guess is set where several unrelated definitions fit.
	guess bool
	defs  []Def  // defined: overloads, or one definition for each platform
	site  site   // written: the expression; module: its file, if it has one
	name  string // module: its folder; outside: the qualified name, as far as it is known
}

type form uint8

const (
	unknown form = iota
	outside      // a namespace, or something that the project does not define
	module
	defined
	written // a type with no name: a List, Func, Field or Embed
)

// site is an expression with the definition that it is read in.
type site struct {
	file  *File
	expr  syntax.ExprID
	scope int32
}

func (d Def) at(expr syntax.ExprID) site {
	if d.File.family == goFamily { // only locals nest, and the parser has replaced them
		return site{d.File, expr, -1}
	}
	return site{d.File, expr, int32(d.index)}
}

func (s site) at(expr syntax.ExprID) site { return site{s.file, expr, s.scope} }
func (s site) node() syntax.Expr          { return s.file.Exprs[s.expr] }
func (s site) within() Def                { return s.file.Def(int(s.scope)) }

func valueOf(defs []Def) value {
	if len(defs) == 0 {
		return value{}
	}
	return value{form: defined, defs: defs}
}

func (v value) inProject() bool { return v.form > outside }

func (v value) asHeld() value {
	v.held = true
	return v
}

// from makes v no surer than the value that it came from.
func (v value) from(origin value) value {
	v.guess = v.guess || origin.guess
	return v
}

func (g *Graph) eval(s site) value {
	switch s.node().Op {
	case syntax.Unknown:
		return value{}
	case syntax.Builtin:
		return value{form: outside}
	case syntax.List, syntax.Func, syntax.Field, syntax.Embed:
		return value{form: written, site: s}
	}
	return g.values.get(&g.evaluation, s, func() value { return g.compute(s) })
}

func (g *Graph) compute(s site) value {
	switch x := s.node(); x.Op {
	case syntax.Name:
		return g.lookup(s.within(), x.Name)
	case syntax.Select:
		if s.at(x.X).node().Name == syntax.Fixtures {
			return g.fixture(s.within(), x.Name)
		}
		of := g.eval(s.at(x.X))
		v := g.member(s.file, of, x.Name)
		if s.file.Language == "csharp" && !v.inProject() && !v.held {
			if defs := g.extensions(g.settle(of), x.Name); defs != nil {
				v = valueOf(defs)
			}
		}
		return v.from(of)
	case syntax.Result, syntax.Rest:
		return g.result(s).asHeld()
	case syntax.Element, syntax.Key:
		of := g.eval(s.at(x.X))
		return g.element(s.file, of, x.Op).from(of)
	case syntax.Imported:
		if s.file.family != cFamily && s.file.family != rustFamily {
			return g.module(s.file, x.Name)
		}
		if v := g.lookup(s.within(), x.Name); v.isType() || s.file.family == rustFamily && v.form != unknown {
			return v
		}
		return value{form: outside, name: x.Name}
	case syntax.Self:
		return g.self(s.within())
	case syntax.Super:
		if supers := g.supertypes(g.self(s.within())); len(supers) > 0 {
			return supers[0]
		}
		return value{form: outside}
	}
	return value{}
}

// settle follows variables and properties to what they hold.
func (g *Graph) settle(v value) value {
	for range maxAliases {
		if v.form != defined {
			return v
		}
		if field, ok := g.namesake(v); ok {
			v = field
			continue
		}
		d := v.defs[0]
		switch op := d.File.Exprs[d.Type].Op; {
		case d.Kind == syntax.Variable, d.Kind == syntax.Constant, d.Kind.Callable() && op != syntax.Func && op != syntax.Unknown:
			v = g.eval(d.at(d.Type)).asHeld().from(v)
		default:
			return v
		}
	}
	return value{}
}

const maxAliases = 16

// result returns what the call at s gives, or for Rest a later result of it.
func (g *Graph) result(s site) value {
	skip := 0
	for ; s.node().Op == syntax.Rest; skip++ {
		s = s.at(s.node().X)
	}
	if s.node().Op != syntax.Result {
		return value{}
	}
	called := s.at(s.node().X)
	callee := g.eval(called)
	if _, shared := g.namesake(callee); !shared {
		callee = g.settle(callee)
	}
	var receiver value
	if x := called.node(); x.Op == syntax.Select {
		if receiver = g.settle(g.eval(s.at(x.X))); !callee.inProject() && takesElement(x.Name) {
			if _, ok := g.underlying(receiver, syntax.List); ok {
				return g.element(s.file, receiver, syntax.Element)
			}
		}
	}
	signature, callable := g.underlying(callee, syntax.Func)
	switch {
	case callee.form == outside && (s.file.family == goFamily || isUpper(lastSegment(callee.name))):
		return value{form: outside}
	case callee.isType() && skip == 0 && (!callee.held || !callable), callee.form == module && s.file.Language == "zig": // a constructor or a conversion
		return callee
	case !callable:
		return value{}
	}
	for ; skip > 0; skip-- {
		signature = signature.at(signature.node().Y)
	}
	returned := signature.at(signature.node().X)
	if returned.node().Op == syntax.Self && receiver.isType() {
		return receiver
	}
	return g.eval(returned).from(callee)
}

// takesElement reports whether collections have a method of this name that returns one element.
func takesElement(name string) bool {
	return strings.Contains(" get pop shift at first last peek poll find next remove setdefault front back get_mut ", " "+name+" ")
}

func (g *Graph) element(in *File, of value, op syntax.Op) value {
	settled := g.settle(of)
	list, ok := g.underlying(settled, syntax.List)
	switch {
	case ok && op == syntax.Key:
		return g.eval(list.at(list.node().Y)).asHeld()
	case ok:
		return g.eval(list.at(list.node().X)).asHeld()
	case of.form == defined && !settled.held && op == syntax.Element && (in.family == goFamily || in.family == jvmFamily): // type arguments
		return of
	case in.family == cFamily && op == syntax.Element, in.family == goFamily && settled.form == outside:
		return settled
	}
	return value{}
}

// underlying finds the List or Func that v is, or is declared as.
func (g *Graph) underlying(v value, op syntax.Op) (site, bool) {
	if v.form == defined && v.defs[0].Kind.Callable() {
		s := v.defs[0].at(v.defs[0].Type)
		return s, s.node().Op == op
	}
	for _, t := range g.lineage(v) {
		if t.form == written && t.site.node().Op == op {
			return t.site, true
		}
	}
	return site{}, false
}

func isUpper(name string) bool {
	r, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(r)
}

func lastSegment(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
