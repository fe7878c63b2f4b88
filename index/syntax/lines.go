package syntax

// readLines is the line-based reader. It adds to found the definitions that
// start a line. After a complete parse those are only tests, and what the
// grammar was not shown or does not look into: bodies and macro calls.
func (c *code) readLines(found []definition, complete bool) []definition {
	if c.family == haskellFamily {
		return c.readHaskell()
	}
	byName := make(map[int]int, len(found))
	for i, d := range found {
		byName[d.name] = i
	}
	bodyEnd := -1 // of the outermost function so far
	for i := range c.tokens {
		if known, ok := byName[i]; ok && found[known].kind.Callable() && !found[known].doubtful {
			bodyEnd = max(bodyEnd, found[known].last)
		}
		if !c.tokens[i].first || c.isContinued(i) {
			continue
		}
		d := c.declaration(i, i <= bodyEnd, !complete)
		if d.kind == Block {
			continue
		}
		known, ok := byName[d.name]
		if !ok && c.isMacroFunction(i) {
			known, ok = byName[i]
		}
		if ok && !found[known].doubtful && d.kind != Test && !c.isMacroFunction(i) {
			continue
		}
		if d.first, d.last = i, c.blockEnd(i); d.name > d.last {
			continue
		}
		if d.kind.Callable() {
			bodyEnd = max(bodyEnd, d.last)
		}
		if ok {
			found[known] = d
		} else {
			found = append(found, d)
		}
	}
	return found
}

// blockEnd returns the last token of the statement that starts at token i: its
// brackets, the lines indented under it, and the "end" that closes them.
func (c *code) blockEnd(i int) int {
	if c.isDirective(i) {
		return c.restOfLine(i)
	}
	indent := c.indent(i)
	j, level := c.afterModifiers(i), 0 // level counts the lines that go on without being indented
	for j = c.next(j); c.kind(j) != 0 && level < maxLookahead; j = c.next(j) {
		if t := &c.tokens[j]; int(t.match) < j || c.blocks == braces && c.kind(j-1) == ';' {
			break
		} else if !t.first || c.indent(j) > indent || c.isContinued(j) {
			continue
		}
		level++
		switch w := c.word(j); {
		case c.blocks == indented || c.indent(j) < indent && !c.isDirective(j):
		case w == "end":
			return j
		case c.blocks == ended && (w == "rescue" || w == "ensure" || w == "else" || w == "catch" || w == "after" || w == "do"):
			continue
		case c.is(j-1, "}"):
		case c.is(j, "{>") || w == "where", c.family == cFamily && (c.is(j, "#") || c.is(j-1, "w*>")) && !c.isDirective(i):
			continue
		}
		break
	}
	return min(j, len(c.tokens)) - 1
}
