package syntax

import "strings"

// afterModifiers returns the first token from i on that is no modifier, annotation or template header.
func (c *code) afterModifiers(i int) int {
	for range maxLookahead {
		w := c.word(i)
		switch {
		case w == "template" && c.afterAngles(i+1) > i+1:
			i = c.afterAngles(i + 1)
		case w == "pub" && c.kind(i+1) == '(', w == "extern" && c.kind(i+1) == literal, c.kind(i+1) == '[' && (w == "private" || w == "protected"):
			i = c.next(i + 1)
		case isModifier(w) && c.kind(i+1) == word && w != "local", keywordKind(c.word(i+1)) != Block && !c.startsLine(i+1) && (w == "local" || w == "const" || w == "enum" || w == "class" || w == "operator" || w == "fun" && c.word(i+1) == "interface"):
			i++
		case c.family == cFamily && isShouted(w) && (keywordKind(c.word(i+1)) != Block || c.word(i+1) == "template"):
			i++
		default:
			return i
		}
	}
	return i
}

// declaration recognises the definition that the line starting at token i begins, if any.
// Inside a body only functions, classes and tests count; guess allows the forms that only a grammar can be sure of.
func (c *code) declaration(i int, inBody, guess bool) (d definition) {
	if name := c.testName(i); name > 0 {
		return definition{kind: Test, name: name, text: c.testTitle(name)}
	}
	if d = c.namedBlock(i); d.kind != Block && !inBody {
		return d
	}
	d, guess = definition{}, guess && !inBody
	if c.isDirective(i) {
		if guess && c.word(i+1) == "define" && c.takesArguments(i+2) {
			d.kind = Macro
			c.nameFrom(&d, i+2, i+2)
		}
		return d
	}
	if c.kind(i) == '(' && strings.HasPrefix(c.word(i+1), "def") { // Lisp
		i++
	}
	if end := c.annotationEnd(i); c.kind(i) == '@' && c.blocks == braces && !c.startsLine(end) {
		i = end
	}
	i = c.afterModifiers(i)
	if c.kind(i) == member && c.family == cFamily { // ::std::string f()
		i++
	}
	if c.kind(i) != word {
		return d
	}
	if guess && c.family == cFamily && (c.word(i) == "typedef" || c.word(i) == "using") {
		return c.typeAlias(i)
	}
	if c.word(i) == "object" && c.word(i-1) == "companion" && c.kind(i+1) != word {
		return definition{kind: Class, name: i, text: companion}
	}
	if d = c.afterKeyword(i); d.kind != Block {
		// Rust's items are mostly inside macro calls in some crates.
		if sure := d.kind == Function || d.kind == Class || c.family == rustFamily || c.lang.grammar == nil; !sure && !guess {
			return definition{}
		}
		return d
	}
	if d = c.binding(i, guess); d.kind == Block && (guess && !c.keyed || c.family == javaFamily) {
		d = c.prototype(i, guess)
	}
	return d
}

// afterKeyword recognises "fn name", "class Name" and their kin.
func (c *code) afterKeyword(i int) (d definition) {
	kind := keywordKind(c.word(i))
	if c.word(i) == "let" && c.family == mlFamily && c.indent(i) <= 4 {
		kind = Function
	}
	name := c.afterAngles(i + 1)
	switch {
	case kind == Block, c.family == shellFamily && c.word(i) != "function", c.family == cFamily && (kind == Module || kind == Type):
		return d
	case c.is(name, "*&!"), c.word(name) == "rec", c.family == cFamily && isShouted(c.word(name)) && c.kind(name+1) == word:
		name++
	case c.family == goFamily && c.kind(name) == '(' && c.kind(c.next(name)+1) == '(':
		d.owner, name = c.word(c.next(name)-2), c.next(name)
	case kind == Impl:
		for j := name; j < name+40 && !c.is(j, "{;\x00") && c.word(j) != "where"; j = max(c.afterAngles(j), c.next(j)) {
			if c.word(j) == "for" {
				for name = j + 1; c.is(name, "&'(") || c.kind(name-1) == '\'' || c.word(name) == "mut" || c.word(name) == "dyn"; {
					name++
				}
			}
		}
	}
	if c.kind(name) != word || c.startsLine(name) || c.kind(c.pathEnd(name)+1) == member || isKeyword(c.word(name)) && !c.is(name+1, "(<.") {
		return definition{}
	}
	last := c.pathEnd(name)
	// "struct tm *now;" and "mod io;" define nothing, and neither does "object x = y".
	if follower := c.afterAngles(last + 1); !kind.Callable() && (c.family == cFamily && !c.is(follower, "{:") && c.word(follower) != "final" ||
		kind == Module && c.is(follower, ";") || c.is(follower, ",)") || c.is(follower, "=") && kind != Type) {
		return definition{}
	}
	d.kind = kind
	c.nameFrom(&d, name, last)
	return d
}

// typeAlias recognises C's "typedef int name;", "typedef int (*name)(void);" and "using name = int;".
func (c *code) typeAlias(i int) (d definition) {
	name := i + 1
	for j := name; c.word(i) == "typedef" && j < i+2000 && !c.is(j, ";\x00"); j = max(c.afterAngles(j), c.next(j)) {
		if c.kind(j) == word {
			name = j
		} else if c.kind(j) == '(' && c.kind(c.next(j)) == '(' {
			name = c.next(j) - 2
		}
	}
	if c.kind(name) == word && (c.word(i) == "typedef" || c.kind(name+1) == '=') {
		d.kind = Type
		c.nameFrom(&d, name, name)
	}
	return d
}

// binding recognises "const name = value", and "a.name = value" where the value is a function.
func (c *code) binding(i int, variables bool) (d definition) {
	if c.blocks == indented {
		if variables && c.tokens[i].first && c.indent(i) == 0 && c.is(i+1, "=:") && !c.startsLine(i+2) && !isKeyword(c.word(i)) && !c.is(i-1, "(,{") {
			d.kind = Variable
			c.nameFrom(&d, i, i)
		}
		return d
	}
	declared := c.kind(i+1) == word && declaresVariable(c.word(i))
	if declared {
		i++
	}
	if declared && c.family == phpFamily && c.kind(i+1) == word { // const int NAME
		i++
	}
	declared = declared || c.family == rustFamily && c.word(i-1) == "static"
	last := c.pathEnd(i)
	value := last + 2
	switch {
	case c.kind(last+1) == '<' && c.kind(last+2) == '-': // R
		value++
	case c.kind(last+1) != '=' && !declared:
		return d
	}
	if d.kind = c.valueKind(value); d.kind == Block && declared && variables {
		d.kind = Variable
	}
	c.nameFrom(&d, i, last)
	return d
}

// valueKind returns Function or a kind of type if the value at token i is written as one, or else Block.
func (c *code) valueKind(i int) Kind {
	if w := c.word(i); w == "async" || w == "packed" || w == "extern" {
		i++
	}
	switch w := c.word(i); {
	case w == "function" || c.family == zigFamily && c.is(i+1, "({") || c.family == scriptFamily && w == "class":
		return keywordKind(w)
	case c.family == scriptFamily && c.arrowAfter(c.afterAngles(i)) > 0:
		return Function
	}
	return Block
}

// arrowAfter returns the "=>" that follows the parameters at token i, or 0.
func (c *code) arrowAfter(i int) int {
	if !c.is(i, "(w") {
		return 0
	}
	j := c.next(i)
	if c.kind(i) == '(' && c.kind(j) == ':' {
		for steps := 0; steps < 20 && !c.is(j, "A;,=)}\x00"); steps++ {
			j = max(c.afterAngles(j), c.next(j))
		}
	}
	if c.kind(j) != fatArrow {
		return 0
	}
	return j
}

// prototype recognises a function that has no keyword: "type name(...) {" or "name() {".
func (c *code) prototype(first int, bodyless bool) (d definition) {
	i, name := first, first
	for steps := 0; c.kind(i) != '('; steps++ {
		switch w := c.word(i); {
		case steps > 20, isKeyword(w) && w != "const" && w != "void" && w != "auto" && w != "static", w == "" && !c.is(i, "*&~[?."):
			return d
		case w != "" && !c.is(i-1, ".~"):
			name = i
		}
		if end := c.operatorEnd(i); end > 0 {
			i = end
		}
		i = max(c.afterAngles(i+1), c.next(i))
	}
	body := c.next(i)
	if !c.is(body, "{w;:.a=A&") || name == first && c.slice(name+1, name+1) == "." {
		return d
	}
	for steps := 0; steps < 40 && !c.is(body, "{;}A\x00"); steps++ {
		body = c.next(body)
	}
	typed := name > first
	if c.kind(body) == '{' && (typed || bodyless && (c.typeFirst || c.kind(c.next(i)) != word)) || bodyless && typed && c.typeFirst && c.is(body, ";A") {
		d.kind = Function
		if c.kind(name-1) == '~' {
			name--
		}
		c.nameFrom(&d, name, i-1)
	}
	return d
}
