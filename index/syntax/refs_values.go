package syntax

import "strings"

// whole reads an expression, and returns its value if it is a single operand or a cast.
func (r *refReader) whole(i int) (ExprID, int) {
	for w := r.word(i); w == "await" || w == "try" || w == "mut" || r.is(i, "&*@"); w = r.word(i) {
		i++
	}
	if w := r.word(i); isKeyword(w) && w != "new" || r.kind(i+1) == fatArrow || !r.is(i, "w(\"[{.") {
		return 0, i
	}
	value, next := r.operand(i)
	switch w := r.word(next); {
	case w == "as" && r.word(next+1) != "const" && !r.assignDeclares:
		return r.typ(next + 1)
	case r.startsLine(next), r.is(next, ";,)}]{"), w == "or", w == "orelse", w == "catch", r.slice(next, next) == "??", r.slice(next, next) == "||":
		return value, next
	}
	return 0, next
}

// operand reads a name, literal or group with the selections, calls and indexes that follow it.
func (r *refReader) operand(i int) (value ExprID, next int) {
	constructs := r.word(i) == "new" && r.is(i+1, "w.")
	if constructs {
		i++
	}
	if r.slice(i, i) == `\` { // PHP's root namespace
		i++
	}
	switch r.kind(i) {
	case word:
		value, next = r.name(i, constructs)
	case literal:
		value, next = r.expr(Expr{Op: Builtin}), i+1
	case '(':
		value, next = r.parenthesized(i)
		if next != r.next(i) || !r.is(next, ".(") {
			return value, next
		}
	case '[', '{':
		if next = r.group(i); r.kind(i) == '{' && r.blocks == braces {
			return 0, next
		}
		value = r.expr(Expr{Op: Builtin})
	case member:
		next = i
	default:
		return 0, i
	}
	return r.postfix(value, next)
}

func (r *refReader) parenthesized(i int) (ExprID, int) {
	end := r.next(i)
	switch before := r.word(i - 1); {
	case end == i+1:
		return 0, end
	case r.arrowAfter(i) > 0 && r.family != rustFamily, r.kind(end) == arrow && r.typeFirst, before == "function", before == "fn", before == "catch":
		r.walk(i+1, end-1, true)
		return 0, end
	case r.typeFirst && r.kind(i+1) == word && r.afterAngles(r.pathEnd(i+1)+1) == end-1 && r.kind(end) == word && !isKeyword(before): // a cast
		typ, _ := r.typ(i + 1)
		_, next := r.operand(end)
		return typ, next
	case isKeyword(before) && before != "return" && before != "await" || r.depth > maxNesting:
		r.walk(i+1, end-1, false)
		return 0, end
	}
	r.depth++
	value, next := r.whole(i + 1)
	r.depth--
	if next != end-1 {
		value = 0
		r.walk(next, end-1, false)
	}
	return value, end
}

// group reads the brackets that open at token i as a scope, and returns the token after them.
func (r *refReader) group(i int) int {
	end, mark := r.next(i), r.locals.open()
	r.walk(i+1, end-1, false)
	if !r.assignDeclares || r.kind(i) != '{' {
		r.locals.close(mark)
	}
	return end
}

// name reads the word at token i that starts an operand.
func (r *refReader) name(i int, constructs bool) (ExprID, int) {
	if path := r.importCall(i); path > 0 {
		return r.expr(Expr{Op: Imported, Name: r.unquoted(path)}), r.next(i + 1)
	}
	w := r.word(i)
	switch w {
	case "self", "this", "$this", "cls", "Self", "static", "__MODULE__":
		return r.expr(Expr{Op: Self}), i + 1
	case "super", "parent", "base":
		if w == "super" && r.family != rustFamily || w == "parent" && r.family == phpFamily || w == "base" && r.family == csharpFamily {
			return r.expr(Expr{Op: Super}), i + 1
		}
	case "int", "string", "str", "bool", "boolean", "float", "double", "long", "char", "number", "bytes", "dict", "list", "tuple", "len", "console", "std":
		if _, local := r.locals.values[w]; !local && r.lang.grammar != nil && (r.blocks == indented || r.kind(i+1) != '(') {
			return r.expr(Expr{Op: Builtin}), i + 1
		}
	}
	if w[0] == '@' {
		return r.expr(Expr{Op: Select, Name: w, X: r.expr(Expr{Op: Self})}), i + 1
	}
	value, local := r.locals.values[w]
	// In Java and its kin, functions and variables have separate names.
	if local && r.typeFirst && r.kind(i+1) == '(' && r.family == javaFamily {
		local = false
	}
	switch x := r.Exprs[value]; {
	case !local && w[0] == '$':
	case !local:
		value = r.expr(Expr{Op: Name, Name: w})
		r.mention(value, i, constructs)
	case x.Op == Select && r.Exprs[x.X].Op == Imported:
		r.mention(value, i, constructs)
	case x.Op == Imported && r.kind(i+1) == '(':
		value = r.expr(Expr{Op: Select, Name: "default", X: value})
		r.mention(value, i, constructs)
	}
	return value, i + 1
}

// mention records x, which token i names.
func (r *refReader) mention(x ExprID, i int, constructs bool) {
	next := r.afterAngles(i + 1)
	if r.slice(next, next+1) == "::<" {
		next = r.afterAngles(next + 1)
	}
	lower := !isUpper(r.source[r.tokens[i].start])
	call := r.kind(next) == '(' && !r.startsLine(next) ||
		constructs && r.kind(next) != member ||
		r.kind(next) == '!' && r.is(next+1, "([{") && r.family == rustFamily ||
		r.kind(next) == '{' && lower && (r.family == kotlinFamily || r.family == swiftFamily) && r.kind(i-1) == member ||
		r.kind(next) == '[' && r.kind(r.next(next)) == '(' && r.family == kotlinFamily ||
		r.kind(i-1) == '<' && !lower && r.family == scriptFamily && r.kind(i-2) != word || // a JSX element
		r.kind(i-1) == '@' && r.blocks == indented && r.kind(next) != member ||
		r.bareCalls && lower
	r.refer(x, int(r.tokens[i].line), r.current().first+1, call)
}

func (r *refReader) postfix(value ExprID, i int) (ExprID, int) {
	for {
		switch kind := r.kind(i); {
		case kind == member && r.kind(i+1) == word:
			r.reach(i + 1)
			if r.current().name == i+1 && r.current().kind != Test {
				return 0, i + 1
			}
			value, i = r.selection(value, i+1)
		case kind == member && r.afterAngles(i+1) > i+1:
			i = r.typeArguments(i + 1)
		case kind == '<' && r.is(r.afterAngles(i), "(."):
			i = r.typeArguments(i)
		case r.startsLine(i):
			return value, i
		case kind == '(':
			if r.Exprs[value].Op != Super {
				value = r.derive(Result, value)
			}
			i = r.group(i)
		case kind == '[':
			value, i = r.derive(Element, value), r.group(i)
		case (kind == '?' || kind == '!') && r.is(i+1, ".!;,)"):
			i++
		default:
			return value, i
		}
	}
}

// selection reads the member that token i names.
func (r *refReader) selection(of ExprID, i int) (ExprID, int) {
	w := r.word(i)
	switch {
	case r.family == rustFamily && (w == "await" || w == "unwrap" || w == "expect" || w == "clone" || w == "as_ref" || w == "as_mut"): // wrappers are transparent
		if r.kind(i+1) == '(' {
			return of, r.group(i + 1)
		}
		return of, i + 1
	case w == "new" && r.family == rubyFamily:
		w = "initialize"
		r.mention(r.expr(Expr{Op: Select, Name: w, X: of}), i, false)
		return of, i + 1
	case w == "class" || w[0] == '$' && r.slice(i-1, i-1) == "->":
		return 0, i + 1
	}
	if r.family == phpFamily {
		w = fieldName(w)
	}
	value := r.expr(Expr{Op: Select, Name: w, X: of})
	r.mention(value, i, false)
	return value, i + 1
}

func (r *refReader) typeArguments(i int) int {
	end := r.afterAngles(i)
	r.walk(i+1, end-1, false)
	return end
}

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
