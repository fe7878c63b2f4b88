package syntax

import "strings"

// describe fills in all of s but its parent and type.
func (c *code) describe(s *Symbol, d *definition, parent definition) {
	s.Name, s.Owner, s.Kind = d.text, d.owner, d.kind
	inType := parent.kind.IsType() || parent.kind == Impl
	if s.Owner == "" && s.Kind != Test && (inType || parent.kind == Module && c.blocks == ended || parent.kind == Variable && s.Kind == Method) {
		s.Owner = parent.text
		if parent.text == companion { // its members are called on the class
			s.Owner = c.Symbols[parent.symbol].Owner
		}
	}
	switch {
	case s.Kind == Function && (inType || d.owner != "" && c.family != luaFamily):
		s.Kind = Method
	case s.Kind == Variable && (isShouted(s.Name) || c.word(d.name-1) == "const"):
		s.Kind = Constant
	}
	d.head = c.headEnd(d)
	s.Bodyless = s.Kind.Callable() && s.Kind != Macro && c.blocks == braces && (d.head == d.last || d.head+1 == d.last && c.is(d.last, ";,"))
	span := Span{int(c.tokens[d.first].start), int(c.tokens[d.last].end)}
	s.Lines = c.linesOf(span)
	if c.blocks == indented { // a doc string may be all there is, or the last thing
		for _, doc := range spansFrom(c.Comments, span.End) {
			if lines := c.linesOf(doc); c.kind(d.last+1) != 0 && doc.Start > int(c.tokens[d.last+1].start) || c.text[doc.Start] == '#' || indentation(c.line(lines.First)) <= c.indent(d.first) {
				break
			} else {
				s.Lines.Last = lines.Last
			}
		}
	}
	span.End = int(c.tokens[d.head].end)
	s.HeadLast, s.Signature = c.linesOf(span).Last, c.signature(span)
	if c.family == cFamily && s.Kind == Type && c.kind(d.name-1) == '}' { // typedef struct { ... } name
		span.End = int(c.tokens[max(d.first, c.previous(d.name))].end)
		s.HeadLast, s.Signature = c.linesOf(span).Last, c.signature(span)+" {…} "+s.Name
	}
	s.Exported = c.isExported(d, parent)
}

// headEnd returns the last token before d's body, or of the first line of a value.
func (c *code) headEnd(d *definition) int {
	body := d.last + 1
	if closer := d.last - strings.Count(c.slice(d.last, d.last), ";"); c.kind(closer) == '}' && c.blocks == braces && int(c.tokens[closer].match) > d.name {
		body = int(c.tokens[closer].match)
	}
	oneLine := d.kind == Variable || d.kind == Constant || d.kind == Test || c.kind(d.name) == literal || d.kind == Type && c.kind(d.last) != '}' && d.name < d.last-1 || c.isDirective(d.first)
	// A name that is assigned a function has its "=" before the parameters.
	assigned := c.is(d.name+1, "=:") && d.kind.Callable() && c.family != kotlinFamily && c.family != haskellFamily || c.family == zigFamily
	for i := d.name + 1; i < body; {
		kind := c.kind(i)
		switch {
		case oneLine && c.startsLine(i):
			return i - 1
		case oneLine:
			i++
			continue
		case c.blocks == ended && (c.startsLine(i) || kind == ';' || c.word(i) == "do" || c.family == luaFamily && c.kind(i-1) == ')'),
			c.blocks == indented && kind == ':',
			c.family == haskellFamily && (c.word(i) == "where" || c.startsLine(i) && c.indent(i) <= c.indent(d.first)),
			kind == '=' && !assigned && d.kind.Callable() && c.blocks == braces && c.word(i-1) != "operator" && c.kind(i+1) != '(' || kind == '=' && d.kind.Callable() && c.family == kotlinFamily,
			kind == fatArrow && c.family != kotlinFamily && c.family != haskellFamily && (assigned || c.typeFirst),
			kind == ':' && c.kind(i-1) == ')' && c.typeFirst && c.family != phpFamily && d.kind.Callable():
			return i - 1
		}
		i = max(c.afterAngles(i), c.next(i))
	}
	return body - 1
}

func (c *code) isExported(d *definition, parent definition) bool {
	public := c.public == "" || parent.kind == Interface || parent.kind == Trait || c.family == scriptFamily && parent.kind.IsType() ||
		parent.kind == Impl && c.word(parent.name-1) == "for"
	for i := d.first; i < d.name; i++ {
		switch w := c.word(i); {
		case w == "":
		case w == "private" || w == "fileprivate" || w == "local" || w == "defp" || w == "defmacrop", w == "static" && c.family == cFamily && !parent.kind.IsType():
			return false
		case w == c.public || w == "exports" || w == "protected" && c.typeFirst:
			public = true
		}
	}
	if c.family == goFamily {
		return isUpper(d.text[0])
	}
	hidden := parent.private || d.text[0] == '#' || d.text[0] == '_' && c.public == "" && !strings.HasPrefix(d.text, "__")
	return public && !hidden && d.kind != Test && !parent.kind.Callable()
}

// privateAt reports whether the last access label before token i, since the member before, hides what follows.
func (c *code) privateAt(i int, parent definition) bool {
	for j, steps := c.previous(i), 0; steps < 100 && !c.is(j, "{\x00") && c.word(j) != "end"; j, steps = c.previous(j), steps+1 {
		if w := c.word(j); (w == "private" || w == "public" || w == "protected") && c.startsLine(j) && (c.kind(j+1) == ':' && c.family == cFamily || c.startsLine(j+1)) {
			return w == "private"
		}
	}
	return parent.private
}
