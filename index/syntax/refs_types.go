package syntax

import "strings"

// typ reads the type at token i. References and wrappers such as Optional are
// transparent, a union is its first real member, and a collection is a List.
func (r *refReader) typ(i int) (typ ExprID, next int) {
	r.depth++
	defer func() { r.depth-- }()
	for w := r.word(i); r.is(i, "&*?!'|") || r.kind(i-1) == '\'' && w != "" || r.slice(i, i) == `\` || r.is(i+1, "w[(") && strings.Contains(" mut dyn impl const readonly typeof some any inout struct ", " "+w+" "); w = r.word(i) {
		i++
	}
	switch kind := r.kind(i); {
	case r.depth > maxNesting:
		return 0, i
	case kind == literal && r.blocks == indented: // a forward reference
		if name := strings.TrimSuffix(r.unquoted(i), " | None"); name != "" && !strings.ContainsAny(name, "[. ") {
			typ = r.expr(Expr{Op: Name, Name: name})
		}
		next = i + 1
	case kind == '[' && r.family == zigFamily:
		typ, next = r.typ(r.next(i))
		return r.expr(Expr{Op: List, X: typ}), next
	case kind == '[' && r.family != scriptFamily:
		typ, next = r.listOfTypes(i+1, r.next(i)-1, -1), r.next(i)
		typ = r.expr(Expr{Op: List, X: typ})
	case kind == word && !isKeyword(r.word(i)) || r.word(i) == "static":
		typ, next = r.namedType(i)
	case kind == word && r.kind(i+1) == '|':
		next = i + 1
	default:
		return 0, i
	}
	for ; r.kind(next) == '?' || r.kind(next) == '[' && r.kind(next+1) == ']'; next = r.next(next) {
		if r.kind(next) == '[' {
			typ = r.expr(Expr{Op: List, X: typ})
		}
	}
	if r.kind(next) == '|' && r.family != rustFamily || r.kind(next) == '!' && r.family == zigFamily {
		other, end := r.typ(next + 1)
		if typ == 0 || r.kind(next) == '!' {
			typ = other
		} else if other != 0 {
			typ = 0
		}
		next = end
	}
	return typ, next
}

func (r *refReader) namedType(i int) (typ ExprID, next int) {
	for typ, next = r.name(i, false); r.kind(next) == member && r.kind(next+1) == word; {
		typ, next = r.selection(typ, next+1)
	}
	name, end := r.word(next-1), r.afterAngles(next)
	if r.kind(next) == '[' && r.kind(next+1) != ']' && !r.startsLine(next) && !r.typeFirst {
		end = r.next(next)
	}
	switch name {
	case "Any", "any", "unknown", "Object", "object", "mixed", "dynamic", "var":
		return 0, end
	}
	if end == next {
		return typ, next
	}
	switch name {
	case "Optional", "Option", "Result", "Promise", "Awaitable", "Task", "ValueTask", "Box", "Rc", "Arc", "Pin", "unique_ptr", "shared_ptr", "Type", "type", "Final", "ClassVar", "Annotated", "Readonly", "Partial", "Required", "Pick", "Omit":
		return r.listOfTypes(next+1, end-1, 0), end
	case "list", "List", "IList", "ArrayList", "MutableList", "Array", "ReadonlyArray", "Vec", "vector", "set", "Set", "Sequence", "Collection", "Iterable", "IEnumerable", "Iterator", "deque", "dict", "Dict", "Map", "HashMap", "Dictionary", "Record", "Mapping":
		if r.lang.name != "scala" { // where for-loops and indexing are calls
			return r.expr(Expr{Op: List, X: r.listOfTypes(next+1, end-1, -1)}), end
		}
	case "Union", "Callable":
		typ = 0
	}
	r.listOfTypes(next+1, end-1, 0)
	return typ, end
}

// listOfTypes reads the types from token i up to end, and returns the first (0) or the last (-1).
func (r *refReader) listOfTypes(i, end, which int) (chosen ExprID) {
	for n := 0; i < end; n++ {
		typ, next := r.typ(i)
		if n == 0 || which < 0 {
			chosen = typ
		}
		for i = next; i < end && !r.is(i, ",:"); {
			i = max(r.afterAngles(i), r.next(i))
		}
		r.walk(next, min(i, end), false)
		i++
	}
	return chosen
}

// supertypes reads the signature of the type d, and returns the token after it.
func (r *refReader) supertypes(d definition) int {
	if d.kind == Impl && r.family == rustFamily {
		for i := d.first; i < d.name; i++ {
			if r.word(i) == "impl" && r.pathEnd(r.afterAngles(i+1)) < d.name {
				trait, _ := r.typ(r.afterAngles(i + 1))
				r.addMember(Expr{Op: Embed, X: trait})
				break
			}
		}
		return d.name + 1
	}
	i := r.afterAngles(d.name + 1)
	if r.family == rubyFamily {
		i = d.name + 1
	}
	for i <= d.head && r.word(i) != "where" && r.word(i) != "permits" && r.family != zigFamily {
		switch w := r.word(i); {
		case r.kind(i) == '(' && r.blocks == indented:
			i++
		case r.kind(i) == '(':
			r.walk(i+1, r.next(i)-1, r.kind(i-1) != word || i-1 == d.name || r.word(i-1) == "constructor")
			i = r.next(i)
		case w == "" || isKeyword(w) || isModifier(w) || w == "constructor" || w == "by" || r.is(i-1, "=@") || r.kind(i+1) == '=':
			i = r.next(i)
		default:
			super, next := r.typ(i)
			r.addMember(Expr{Op: Embed, X: super})
			i = max(i+1, next)
		}
	}
	return i
}
