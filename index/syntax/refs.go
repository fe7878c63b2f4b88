package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// refReader finds the references in a file's tokens, and what its variables,
// fields and results hold. It knows the few shapes that nearly all languages
// share, and passes over everything else.
type refReader struct {
	*code
	locals  scopes
	pending []definition
	entered []enteredDefinition
	depth   int
}

type enteredDefinition struct {
	definition
	mark int // closes its scope
}

func (c *code) readRefs(definitions []definition) {
	r := refReader{code: c, pending: definitions}
	r.walk(0, len(c.tokens), false)
	for id := c.Exports; id != 0; id = c.Exprs[id].Y {
		r.locals.bind("export "+c.Exprs[c.Exprs[id].X].Name, id)
	}
	for i := range c.Symbols {
		if s := &c.Symbols[i]; c.Exports != 0 && s.Parent < 0 && r.locals.values["export "+s.Name] != 0 {
			s.Exported = true
		}
	}
}

// current returns the innermost definition entered, which is the zero one at the top level.
func (r *refReader) current() (d definition) {
	if n := len(r.entered); n > 0 {
		return r.entered[n-1].definition
	}
	return d
}

// reach leaves and enters definitions up to token i.
func (r *refReader) reach(i int) {
	for {
		for n := len(r.entered) - 1; n >= 0 && r.entered[n].last < i; n-- {
			r.locals.close(r.entered[n].mark)
			r.entered = r.entered[:n]
		}
		if len(r.pending) == 0 || r.pending[0].first > i {
			return
		}
		r.entered, r.pending = append(r.entered, enteredDefinition{r.pending[0], r.locals.open()}), r.pending[1:]
	}
}

// walk reads the tokens from i up to end, which may be a list of parameters.
func (r *refReader) walk(i, end int, parameters bool) {
	if r.depth++; r.depth > maxNesting {
		i = end
	}
	for i < end {
		r.reach(i)
		switch d := r.current(); {
		case i == d.name && d.kind != Block && d.kind != Test:
			i = r.header(d)
		case r.kind(i) == word:
			i = max(i+1, r.statement(i, parameters))
		case parameters && r.is(i, "{[") && r.family == scriptFamily && r.is(i-1, "(,"):
			i = r.destructure(i, 0)
		case r.kind(i) == '|' && r.kind(i+1) == word && (r.is(i-1, "(,{=)") || r.word(i-1) == "do" || r.word(i-1) == "move"): // |a, b| in Rust, Ruby and Zig
			for i++; r.is(i, "w,"); i++ {
				r.bind(r.word(i), 0)
			}
		case r.is(i, "([{\"."):
			_, next := r.operand(i)
			i = max(i+1, next)
		default:
			i++
		}
	}
	r.depth--
}

// header reads a definition from its name on, and returns the token to go on from.
func (r *refReader) header(d definition) int {
	s := &r.Symbols[d.symbol]
	i := r.afterAngles(d.name + 1)
	switch {
	case r.family == haskellFamily:
	case s.Kind == Variable || s.Kind == Constant:
		value, next := r.initializer(i, s.Type)
		s.Type = value
		return next
	case s.Kind.Callable():
		for i < d.head && r.kind(i) != '(' {
			i = max(r.afterAngles(i), r.next(i))
		}
		if r.kind(i) != '(' || i > d.head {
			return d.name + 1
		}
		for r.walk(i+1, r.next(i)-1, true); r.kind(r.next(i)) == '(' && r.next(i) < d.head && r.family == kotlinFamily; { // Scala's further lists
			i = r.next(i)
			r.walk(i+1, r.next(i)-1, true)
		}
		for i = r.next(i); i < d.head && slices.Contains([]string{"const", "noexcept", "async", "throws"}, r.word(i)) && r.family != javaFamily; {
			i++
		}
		switch {
		case i <= d.head && (r.kind(i) == ':' || r.slice(i, i) == "->"):
			s.Type, i = r.typ(i + 1)
		case r.family == zigFamily:
			s.Type, i = r.typ(i)
		case r.family == kotlinFamily && r.kind(i) == '=':
			s.Type, i = r.whole(i + 1)
		}
		r.returns(d, s.Type)
	case s.Kind == Type && r.kind(i) == '=':
		s.Type, i = r.typ(i + 1)
	case s.Kind.IsType() || s.Kind == Impl:
		return max(i, r.supertypes(d))
	}
	return i
}

// returns sets the type of the function d from its result.
func (r *refReader) returns(d definition, result ExprID) {
	first := r.decoratorsBefore(d.first)
	if w := r.word(first + 1); r.word(d.name-1) != "get" && (r.kind(first) != '@' || w != "property" && w != "cached_property") {
		result = r.derive(Func, result)
	}
	r.Symbols[d.symbol].Type = result
}

// statement reads what starts with the word at token i, and returns the token to go on from.
func (r *refReader) statement(i int, parameters bool) int {
	w, before := r.word(i), r.word(i-1)
	switch {
	case declaresVariable(w) && r.is(i+1, "{[(") && r.is(r.next(i+1), "=w"):
		value, next := r.initializer(r.next(i+1), 0)
		r.destructure(i+1, value)
		return next
	case w == "return", w == "yield" && r.isFixture(r.current()):
		value, next := r.whole(i + 1)
		if d := r.current(); d.kind.Callable() && r.Symbols[d.symbol].Type == 0 {
			r.returns(d, value)
		}
		return next
	case r.family == haskellFamily && r.startsLine(i) && w == r.current().text && r.kind(i+1) != member: // an equation's patterns
		for i++; !r.startsLine(i) && !r.is(i, "=|"); i++ {
			if w := r.word(i); w != "" && !isUpper(w[0]) {
				r.bind(w, 0)
			}
		}
		return i
	case w == "lambda":
		for i++; r.is(i, "w,*"); i++ {
			r.bind(r.word(i), 0)
		}
		return i
	case (w == "use" || w == "include" || w == "extend") && r.kind(i+1) == word && r.startsStatement(i) && r.current().kind > Method && r.assignDeclares:
		for next := i; next == i || r.kind(next) == ','; i = next { // PHP's traits and Ruby's mixins
			var mixin ExprID
			mixin, next = r.typ(i + 1)
			r.addMember(Expr{Op: Embed, X: mixin})
			if r.kind(next) != ',' {
				return next
			}
		}
	case r.bareCalls && (len(w) == 1 && !isUpper(w[0]) && r.family == haskellFamily || i == r.current().first && i < r.current().name && r.kind(i+1) != member || isModifier(w) && r.startsLine(i+1) && r.startsLine(i)):
		return i + 1
	case (isKeyword(w) || isModifier(w) && r.kind(i+1) == word && !r.startsLine(i+1) && !isKeyword(r.word(i+1))) && w != "new" && r.kind(i+1) != member:
		return i + 1
	case r.kind(i+1) == fatArrow && r.family != phpFamily && r.family != rustFamily || r.kind(i+1) == arrow && r.family != haskellFamily, before == "as" && r.assignDeclares:
		r.bind(w, 0)
		return i + 1
	case (before == "for" || declaresVariable(before) || r.is(i-1, "(,") && r.word(i-2) == "for" || r.kind(i-1) == ',' && r.word(i-3) == "for") && (r.word(i+1) == "in" || r.word(i+1) == "of"):
		collection, next := r.operand(i + 2)
		if r.kind(i-1) == ',' {
			collection = 0
		}
		r.bind(w, r.derive(Element, collection))
		return next
	case declaresVariable(before) && (!r.typeFirst || r.is(i+1, "=:")), before == "for",
		parameters && !r.is(i+1, "w.<*&[(") && (r.is(i-1, "(,*wo&") || r.startsLine(i)) && (!r.typeFirst || r.assignDeclares && w[0] == '$' || r.is(i-1, "(,") && r.family != cFamily),
		r.assignDeclares && r.kind(i+1) == '=' && (r.startsStatement(i) && !r.is(i-1, "(,") || w[0] == '$'),
		r.blocks == indented && r.kind(i+1) == ':' && r.startsLine(i) && !r.is(i-1, "(,{") && !r.startsLine(i+2),
		r.current().kind.IsType() && !r.typeFirst && (r.kind(i+1) == ':' || r.kind(i+2) == ':' && r.is(i+1, "?!") || r.kind(i+1) == '=' && r.family == scriptFamily):
		return r.declare(i, 0, parameters)
	case r.is(i-1, "{,(") && (r.kind(i+1) == ':' || r.kind(i+1) == '=' && !r.typeFirst): // a key or a named argument
		return i + 1
	}
	if r.typeFirst && w != "new" && !r.isDirective(i-1) {
		if name := r.declaredName(i); name > 0 {
			typ, _ := r.typ(i)
			r.reach(name)
			if d := r.current(); d.name == name && d.kind != Block {
				if !d.kind.IsType() {
					r.Symbols[d.symbol].Type = typ
				}
				return name
			}
			return r.declare(name, typ, parameters)
		}
	}
	value, next := r.operand(i)
	if x := r.Exprs[value]; x.Op == Select && r.Exprs[x.X].Op == Self && r.is(next, "=:") && r.startsStatement(i) {
		value, next = r.initializer(next, 0)
		r.addMember(Expr{Op: Field, Name: x.Name, X: value})
	} else if r.family == scriptFamily && r.kind(next) == '=' && (r.word(next-1) == "exports" || r.word(next-3) == "exports" && r.kind(next-2) == member) {
		next = r.commonExports(next)
	} else if r.word(next) == "as" && r.assignDeclares && r.kind(next+1) == word && r.kind(next+2) != fatArrow {
		if r.family == phpFamily {
			value = r.derive(Element, value)
		}
		r.bind(r.word(next+1), value)
		next += 2
	}
	return next
}

// declaredName returns the name in "Type name" if that starts at token i, or 0.
func (r *refReader) declaredName(i int) int {
	name := r.afterAngles(r.pathEnd(i) + 1)
	for r.is(name, "*&?") || r.kind(name) == '[' && r.kind(name+1) == ']' {
		name = r.next(name)
	}
	if w := r.word(name); w == "" || isKeyword(w) && (r.family != javaFamily || !r.is(name+1, "=;,)")) || r.kind(name-1) != word && !r.startsStatement(i) && !r.is(i-1, "(,w?") {
		return 0
	}
	if d := r.current(); r.is(name+1, "=;,)[") || r.is(name+1, ":") && r.kind(name-1) != '?' || r.word(name+1) == "in" || d.name == r.pathEnd(name) {
		return r.pathEnd(name)
	}
	return 0
}

// declare reads the variable, parameter or field named by token i.
func (r *refReader) declare(i int, typ ExprID, parameter bool) int {
	name := r.word(i)
	value, next := r.initializer(i+1, typ)
	if d := r.current(); d.kind.IsType() || parameter && isModifier(cmp.Or(r.word(i-1), r.word(i-2))) || parameter && d.text == "__construct" {
		r.addMember(Expr{Op: Field, Name: fieldName(name), X: value})
		if d.kind.IsType() {
			return next
		}
	}
	if d := r.current(); parameter && value == 0 && r.lang.name == "python" && name != "self" && (strings.HasPrefix(d.text, "test") || r.isFixture(d)) {
		fixture := r.expr(Expr{Op: Select, Name: name, X: r.expr(Expr{Op: Imported, Name: Fixtures})})
		r.mention(fixture, i, false)
		value = r.derive(Result, fixture)
	}
	// A later assignment of something unknown rarely changes what a variable is.
	if _, bound := r.locals.values[name]; value != 0 || !bound || parameter || !r.assignDeclares {
		r.bind(name, value)
	}
	return next
}

func (r *refReader) isFixture(d definition) bool {
	return r.lang.name == "python" && d.kind.Callable() && strings.Contains(r.slice(r.decoratorsBefore(d.first), d.first), "fixture")
}

func fieldName(variable string) string {
	if len(variable) > 1 && variable[0] == '$' {
		return variable[1:]
	}
	return variable
}

func (r *refReader) bind(name string, value ExprID) {
	if name != "" {
		r.locals.bind(name, value)
	}
}

// initializer reads the ": Type" and "= value" at token i, and returns the declared type, or else the value.
func (r *refReader) initializer(i int, typ ExprID) (ExprID, int) {
	if r.is(i, "?!") && r.kind(i+1) == ':' {
		i++
	}
	if r.kind(i) == ':' && !r.typeFirst {
		typ, i = r.typ(i + 1)
	}
	if r.kind(i) != '=' {
		return typ, i
	}
	value, next := r.whole(i + 1)
	return cmp.Or(typ, value), next
}

// destructure binds the names in the pattern that opens at token i to the members of value.
func (r *refReader) destructure(i int, value ExprID) int {
	end := r.next(i)
	for j := i + 1; j < end-1; j++ {
		if r.kind(j) != word || r.kind(j+1) == ':' || !r.is(j-1, "{[(,:o") {
			continue
		}
		var field ExprID
		if r.kind(i) == '{' && value != 0 {
			key := j
			if r.kind(j-1) == ':' {
				key -= 2
			}
			field = r.expr(Expr{Op: Select, Name: r.word(key), X: value})
		}
		r.bind(r.word(j), field)
	}
	return end
}

// addMember adds a Field or an Embed to the innermost type.
func (r *refReader) addMember(x Expr) {
	for n := len(r.entered) - 1; n >= 0 && (x.X != 0 || x.Op == Field); n-- {
		if s := &r.Symbols[r.entered[n].symbol]; s.Kind.IsType() || s.Kind == Impl || s.Kind == Module {
			x.Y = s.Type
			s.Type = r.expr(x)
			return
		}
	}
}
