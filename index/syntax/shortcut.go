package syntax

// readDefinitions picks the reader. Where every definition starts with a
// keyword, the line-based reader's work can be checked, and most files pass.
// That spares them the grammar, which costs twice as much as all the rest.
func (c *code) readDefinitions() []definition {
	if c.keyed {
		if found := c.readLines(nil, false); c.linesSuffice(found) {
			return found
		}
	}
	return c.readLines(c.readGrammar())
}

// linesSuffice reports whether the brackets balance, and found accounts for
// every keyword that could define something outside the bodies of functions.
func (c *code) linesSuffice(found []definition) bool {
	if c.unbalanced {
		return false
	}
	for i := 0; i < len(c.tokens); i++ {
		if len(found) > 0 && i >= found[0].first {
			d := found[0]
			if found, i = found[1:], max(i, d.name); d.kind.Callable() {
				for i = max(i, d.last); len(found) > 0 && found[0].first <= i; {
					found = found[1:]
				}
			}
		} else if c.tokens[i].kind == word && c.mayDefine(i) {
			return false
		}
	}
	return true
}

func (c *code) mayDefine(i int) bool {
	w := c.word(i)
	if keywordKind(w) == Block && w != "const" && w != "static" || c.kind(i-1) == member {
		return false
	}
	switch next := c.word(i + 1); {
	case w == "namespace", w == "mod" && c.kind(i+2) == ';', c.word(i-1) == "use", c.word(i-1) == "new", c.is(i-1, "'*"), w == "static" && c.family == phpFamily:
		return false
	default:
		return next != "" && !c.startsLine(i+1) && next != "in" && next != "is" && next != "as" || c.is(i+1, "&<") && w != "type" || w == "macro_rules"
	}
}
