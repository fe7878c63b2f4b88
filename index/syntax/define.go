package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// definition is a symbol in the making. Its positions are tokens.
type definition struct {
	kind        Kind
	text, owner string // its name, and the owner written before that
	name        int
	first, last int
	head        int  // the last token of the signature
	doubtful    bool // the grammar failed somewhere inside
	private     bool // a label such as "private:" covers the members being read
	symbol      int
}

// companion is the name that Kotlin gives an unnamed companion object.
const companion = "Companion"

// nameFrom names d after the tokens from first to last, which may be qualified or an operator.
func (c *code) nameFrom(d *definition, first, last int) {
	for first < last && c.is(first, "&'([.") && c.kind(first+1) != ']' || first < last && (c.kind(first-1) == '\'' || c.word(first) == "mut" || c.word(first) == "dyn") {
		first++
	}
	for {
		dot := c.afterAngles(first + 1)
		if dot >= last || c.kind(first) != word || c.kind(dot) != member {
			break
		}
		if w := c.word(first); w != "prototype" && w != "self" && w != "this" && w != "exports" && w != "module" {
			d.owner = w
		}
		first = dot + 1
	}
	if end := c.operatorEnd(first); end > 0 {
		last = end
	} else if c.kind(first) == word && c.is(first+1, "<[(+") {
		last = first
	}
	d.name, d.text = first, strings.Join(strings.Fields(strings.Trim(c.slice(first, min(last, first+20)), "\"'`")), " ")
}

// define turns what the readers found into symbols, and returns those definitions in order.
func (c *code) define(found []definition) []definition {
	for i := range found {
		c.widen(&found[i])
		c.nameExport(&found[i])
	}
	slices.SortStableFunc(found, func(a, b definition) int { return cmp.Or(a.first-b.first, b.last-a.last, a.name-b.name) })
	kept := found[:0]
	var open []int // in kept
	for _, d := range found {
		for len(open) > 0 && (kept[open[len(open)-1]].last < d.first || kept[open[len(open)-1]].first == d.first) {
			open = open[:len(open)-1]
		}
		s := Symbol{Parent: -1}
		parent := definition{last: len(c.tokens)}
		if len(open) > 0 {
			parent = kept[open[len(open)-1]]
			s.Parent = parent.symbol
		}
		if d.kind == Variable && c.kind(d.name+1) == '=' {
			d.kind = cmp.Or(c.valueKind(d.name+2), Variable)
		}
		if n := len(kept) - 1; n >= 0 && (kept[n].name == d.name || kept[n].first == d.first && (kept[n].text == d.text || c.family == swiftFamily)) {
			open = append(open, n)
			continue
		}
		if d.text == "" || d.doubtful && !d.kind.Callable() && d.kind != Variable && c.typeFirst || len(open) > maxNesting || c.isLocal(d, parent) {
			continue
		}
		if len(open) > 0 && (c.family == cFamily || c.family == rubyFamily) {
			parent.private = c.privateAt(d.first, parent)
			kept[open[len(open)-1]].private = parent.private
		}
		d.last = min(d.last, parent.last)
		d.symbol = len(c.Symbols)
		c.describe(&s, &d, parent)
		c.Symbols = append(c.Symbols, s)
		c.extents = append(c.extents, Lines{int(c.tokens[c.decoratorsBefore(d.first)].line), s.Lines.Last})
		open, kept = append(open, len(kept)), append(kept, d)
	}
	return kept
}

// isLocal reports whether d is only a variable of a function or block, or a name for an import.
func (c *code) isLocal(d, parent definition) bool {
	if d.kind == Function && c.family == cFamily && parent.kind.Callable() {
		return true
	}
	if d.kind != Variable && d.kind != Constant {
		return false
	}
	if c.importCall(d.name+2) > 0 && c.word(d.first) != c.public {
		return true
	}
	inBlock := c.family == scriptFamily && parent.kind != Module && c.indent(d.first) > 0 && c.lang.grammar != nil || c.word(d.first) == "for" || c.kind(d.first-1) == '('
	return inBlock || parent.kind.Callable() || parent.kind == Variable || c.family == cFamily && parent.kind.IsType()
}

// nameExport makes "module.exports = class Name" the definition of Name.
func (c *code) nameExport(d *definition) {
	if c.family != scriptFamily || d.text != "exports" {
		return
	}
	value := c.afterAsync(d.name + 2)
	if kind := keywordKind(c.word(value)); kind == Function || kind == Class {
		if d.kind = kind; c.kind(value+1) == word && c.word(value+1) != "extends" {
			d.name, d.text = value+1, c.word(value+1)
		}
	}
}

// widen moves d's start past its annotations, and back over words such as "export const".
func (c *code) widen(d *definition) {
	for end := c.annotationEnd(d.first); end > d.first && end <= d.name; end = c.annotationEnd(end) {
		d.first = end
	}
	for !c.startsLine(d.first) && c.kind(d.first-1) == word && c.kind(d.first-2) != '@' {
		d.first--
	}
	if d.kind == Class {
		for i := d.first; i < d.name; i++ {
			if kind := keywordKind(c.word(i)); kind > Class && kind != Module {
				d.kind = kind
				break
			}
		}
	}
}

// annotationEnd returns the token after the annotation, attribute or template header at i, or i.
func (c *code) annotationEnd(i int) int {
	switch {
	case c.kind(i) == '@' && c.kind(i+1) == word && c.word(i+1) != "interface" && c.word(i+1) != "test":
		if i = c.pathEnd(i+1) + 1; c.kind(i) == '(' && !c.startsLine(i) {
			return c.next(i)
		}
	case c.kind(i) == '#' && c.kind(i+1) == '[':
		return c.next(i + 1)
	case c.kind(i) == '[' && c.typeFirst:
		return c.next(i)
	case c.word(i) == "template" && c.afterAngles(i+1) > i+1:
		return c.afterAngles(i + 1)
	}
	return i
}

// decoratorsBefore returns the first token of the annotations on the lines before token i.
func (c *code) decoratorsBefore(i int) int {
	for j, steps := c.previous(i), 0; j >= 0 && steps < 60; j, steps = c.previous(j), steps+1 {
		if !c.tokens[j].first {
			continue
		}
		if c.annotationEnd(j) == j || c.kind(c.annotationEnd(j)) == word && c.annotationEnd(j) < i && c.family != elixirFamily {
			break
		}
		i, steps = j, 0
	}
	return i
}
