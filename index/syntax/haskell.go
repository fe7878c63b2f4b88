package syntax

// readHaskell finds the declarations of Haskell and its relatives, which have
// no keyword for a function: whatever starts a line at the margin is one.
func (c *code) readHaskell() (found []definition) {
	memberIndent, classEnd := 0, -1
	for i := 0; i < len(c.tokens); i++ {
		if !c.tokens[i].first || c.kind(i) != word && c.kind(i) != '(' {
			continue
		}
		indent := c.indent(i)
		if i <= classEnd && memberIndent == 0 && c.word(i-1) == "where" {
			memberIndent = indent
		}
		if indent > 0 && (i > classEnd || indent != memberIndent) {
			continue
		}
		d := c.haskellDeclaration(i, c.blockEnd(i))
		switch n := len(found) - 1; {
		case d.kind == Block:
		case n >= 0 && d.kind == Function && found[n].kind == Function && found[n].text == d.text && c.indent(found[n].first) == indent:
			found[n].last = d.last // another equation
		default:
			found = append(found, d)
			if d.kind == Type {
				found = c.recordFields(found, d)
			}
			if d.kind == Trait || d.kind == Impl {
				memberIndent, classEnd = 0, d.last
			}
		}
	}
	return found
}

func (c *code) haskellDeclaration(first, last int) definition {
	d := definition{kind: Function, first: first, last: last, name: first}
	switch c.word(first) {
	case "module", "import", "infix", "infixl", "infixr", "deriving", "foreign", "default", "where":
		return definition{}
	case "data", "newtype", "type":
		d.kind = Type
	case "class":
		d.kind = Trait
	case "instance":
		d.kind = Impl
	case "pattern":
		d.name++
	case "": // (<+>) :: ...
		d.text = c.slice(first+1, c.next(first)-2)
		if c.kind(first+1) == word || d.text == "" {
			return definition{}
		}
		return d
	default:
		if !c.is(first+1, "w0\"([{=.|,_!~:@") && first < last { // x <+> y = ...
			end := first + 1
			for end < last && c.tokens[end].end == c.tokens[end+1].start {
				end++
			}
			d.text = c.slice(first+1, end)
			return d
		}
	}
	if d.kind != Function {
		d.name++
		for j := d.name; j < last && c.word(j) != "where" && c.kind(j) != '='; j = c.next(j) {
			if c.kind(j) == fatArrow || c.word(j) == "family" || c.word(j) == "instance" || c.word(j) == "alias" {
				d.name = j + 1
			}
		}
	}
	if d.kind == Impl { // named after its type, which follows the class
		for j := c.pathEnd(d.name) + 1; j < last && c.word(j) != "where"; j++ {
			if w := c.word(j); w != "" && isUpper(w[0]) {
				d.name = c.pathEnd(j)
				break
			}
		}
	}
	if d.text = c.word(d.name); d.text == "" || d.name > last {
		return definition{}
	}
	return d
}

// recordFields appends the fields of the type d, each of which is also a function that reads it.
func (c *code) recordFields(found []definition, d definition) []definition {
	for open := d.name; open < d.last; open = c.next(open) {
		for i, end := open+1, c.next(open)-1; c.kind(open) == '{' && i < end; i++ {
			field := definition{kind: Function, text: c.word(i), name: i, first: i}
			for i < end && c.kind(i) != ',' {
				i = c.next(i)
			}
			field.last = i - 1
			found = append(found, field)
		}
	}
	return found
}
