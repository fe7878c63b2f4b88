package graph

import (
	"cmp"
	"slices"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// Edge is one mention of a definition.
type Edge struct {
	From, To Def
	Line     int    // in From's file
	Name     string // as written there, which an import may have changed
	// Call is false for other uses, which have one edge for each definition that makes them.
	Call bool
	Certainty
}

// Certainty says how an edge was found. All but Sure are only possible.
type Certainty uint8

// The certainties, surest first.
const (
	Sure     Certainty = iota
	Dispatch           // through an interface or a supertype
	ByName             // the receiver is unknown, or several definitions fit
)

// meaning is what a mention resolves to.
type meaning struct {
	target value
	// receiver is the object that a method is looked up on, if a subtype could override it.
	receiver value
	// open is set if any member of that name might be meant.
	open bool
	// extended is set if an extension method of that name might be.
	extended bool
}

func (g *Graph) meaningOf(from Def, ref syntax.Ref) meaning {
	s := from.at(ref.Expr)
	m, x := meaning{target: g.eval(s)}, s.node()
	_, shared := g.namesake(m.target)
	switch {
	case m.target.held, shared && !ref.Call: // a field
		return meaning{}
	case x.Op == syntax.Select:
		// A Lua table gets methods in ways that we do not follow.
		m.open = ref.Call && (m.target.form == unknown || m.target.form == outside && m.target.name == "" && s.file.family == luaFamily)
		m.extended = m.target.form == outside && ref.Call && s.file.extends && s.file.Exprs[x.X].Op != syntax.Imported
		if s.file.Exprs[x.X].Op != syntax.Super {
			m.receiver = g.settle(g.eval(s.at(x.X)))
		}
	case m.target.form == unknown:
		m.open = ref.Call && s.file.loose
	case m.target.form == defined && m.target.defs[0].Owner != "":
		m.receiver = g.self(from)
	}
	if ref.Call && m.target.isType() && s.file.family != goFamily {
		m.target.defs = slices.Concat(m.target.defs, g.constructors(m.target))
	}
	return m
}

func (g *Graph) constructors(typ value) []Def {
	d := typ.defs[0]
	name := d.File.constructor(d.Name)
	if name == d.Name {
		return keep(g.named(name, d.File.family), func(c Def) bool { return c.IsConstructor() && g.same(g.self(c), d) })
	}
	return keep(g.member(d.File, typ, name).defs, Def.IsConstructor)
}

// link says whether and how a mention with this meaning leads to a definition.
func (g *Graph) link(m meaning, to Def) (Certainty, bool) {
	switch {
	case m.open:
		return ByName, to.Kind.Callable() && (to.Owner != "" || to.File.family != goFamily && to.File.family != rustFamily && to.File.family != pythonFamily)
	case m.extended && to.Kind.Callable() && g.isExtension(to):
		return ByName, true
	case !slices.Contains(m.target.defs, to):
		return Dispatch, (m.target.form == defined && m.target.defs[0].Name == to.Name || m.target.form == outside) && g.dispatches(m.receiver, m.target, to)
	case m.target.guess:
		return ByName, true
	}
	return Sure, true
}

// From lists the edges that leave a definition and those inside it, down to a certainty. For a file's top level, that is all of its edges.
func (g *Graph) From(d Def, least Certainty) []Edge {
	defer g.enter()()
	var edges []Edge
	f := d.File
	for _, ref := range f.Refs {
		if d.Symbol != nil && (int(ref.Line) < d.Lines.First || int(ref.Line) > d.Lines.Last) {
			continue
		}
		from := f.DefAt(int(ref.Line))
		m := g.meaningOf(from, ref)
		candidates := m.target.defs
		if least > Sure && m.dynamic(f) {
			candidates = sorted(slices.Concat(candidates, g.named(f.Exprs[ref.Expr].Name, f.family)))
		}
		for _, to := range candidates {
			if certainty, ok := g.link(m, to); ok && certainty <= least && (certainty != ByName || f.sees(to)) {
				edges = append(edges, Edge{from, to, int(ref.Line), f.Exprs[ref.Expr].Name, ref.Call, certainty})
			}
		}
	}
	return ordered(edges)
}

// dynamic reports whether a mention may lead to more than its target.
func (m meaning) dynamic(in *File) bool {
	if in.family != goFamily {
		return m.open || m.extended || m.receiver.isType()
	}
	return m.open || m.target.form == defined && m.target.defs[0].Parent >= 0 || m.target.form == outside && standardMethods(m.target.name) != nil
}

// ordered sorts edges, sure ones first, and keeps one for each line and target.
func ordered(edges []Edge) []Edge {
	slices.SortFunc(edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.From.File.Path, b.From.File.Path), a.Line-b.Line, a.To.Compare(b.To), compareBool(b.Call, a.Call), cmp.Compare(a.Certainty, b.Certainty))
	})
	edges = slices.CompactFunc(edges, func(a, b Edge) bool { return a.From == b.From && a.Line == b.Line && a.To == b.To })
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(a.Certainty, b.Certainty) })
	return edges
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
