package syntax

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
	if r.blocks == ended && r.kind(i-1) == ':' && r.tokens[i-1].end == r.tokens[i].start { // a symbol or an atom
		return r.expr(Expr{Op: Builtin}), i + 1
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
		if r.mention(value, i, constructs); (r.family == cFamily || r.family == rustFamily) && r.slice(i+1, i+1) == "::" && r.kind(i+2) == word {
			value = r.expr(Expr{Op: Imported, Name: w})
		}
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
		r.kind(i-1) == '<' && !lower && r.family == scriptFamily && (r.kind(i-2) != word || r.word(i-2) == "return") || // a JSX element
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

// commonExports reads what the "=" at token i assigns to module.exports, or to one of its members.
func (r *refReader) commonExports(i int) int {
	export := func(name string, value ExprID) {
		if op := r.Exprs[value].Op; op == Name || op == Select || op == Imported {
			r.Exports = r.expr(Expr{Op: Field, Name: name, X: value, Y: r.Exports})
		}
	}
	name := r.word(i - 1)
	if name != "exports" || r.kind(i+1) != '{' {
		value, next := r.whole(i + 1)
		if name == "exports" {
			name = "default"
		}
		export(name, value)
		return next
	}
	for j, end := i+2, r.next(i+1)-1; j < end; j = r.next(j) {
		value := j
		if r.kind(j+1) == ':' {
			value += 2
		}
		if r.kind(j) == word && r.is(j-1, "{,") && r.kind(value) == word && r.is(value+1, ",}") {
			held, local := r.locals.values[r.word(value)]
			if !local {
				held = r.expr(Expr{Op: Name, Name: r.word(value)})
			}
			export(r.word(j), held)
		}
	}
	return i + 1
}
