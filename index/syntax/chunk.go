package syntax

import (
	"bytes"
	"math"
)

const (
	maxPartLines  = 80 // of one part of a long definition
	maxBlockLines = 50 // of text between definitions, and of a run of declarations
	maxLeadLines  = 3  // of loose comments that join the definition below
)

// chunker cuts a file into chunks from top to bottom.
type chunker struct {
	*parser
	next int // the first line that is in no chunk yet
}

func (p *parser) chunk() {
	c := chunker{parser: p, next: 1}
	c.members(-1, p.lineCount())
}

// members gives chunks to the members of parent (-1 for the file), and to the
// text around them, up to the line last.
func (c *chunker) members(parent, last int) {
	for i := parent + 1; i < len(c.Symbols) && c.Symbols[i].Parent >= parent; i++ {
		if c.Symbols[i].Parent != parent || c.extents[i].Last < c.next || c.staysInParent(i) {
			continue
		}
		before := c.commentsAbove(c.extents[i].First) - 1
		c.skipClosers(before)
		if !c.onlyWraps(parent, i, before) && !c.onlyLeads(before) {
			c.cut(before, parent)
		}
		if c.opens(i) {
			c.members(i, c.extents[i].Last)
		} else {
			c.definition(i)
		}
	}
	c.skipClosers(last)
	c.cut(last, parent)
}

// onlyWraps reports whether the text up to the line last just reopens the
// namespace parent around its member i, as each file of a Ruby library does.
func (c *chunker) onlyWraps(parent, i, last int) bool {
	if parent < 0 || i != parent+1 || c.Symbols[parent].Kind != Module || !c.Symbols[i].Kind.IsType() && c.Symbols[i].Kind != Module {
		return false
	}
	header := c.Symbols[parent].Lines.First
	return c.trim(Lines{header, last}).count() == 1 && c.commentsAbove(header) == header && c.Symbols[i].Lines.Last >= c.Symbols[parent].Lines.Last-1
}

// opens reports whether the members of symbol i get chunks of their own.
func (c *chunker) opens(i int) bool {
	hasMembers := i+1 < len(c.Symbols) && c.Symbols[i+1].Parent == i
	return hasMembers && (!c.Symbols[i].Kind.Callable() || c.extents[i].count() > MaxChunkLines)
}

// staysInParent reports whether symbol i is part of its parent's header: a
// field, or a method that an interface only declares.
func (c *chunker) staysInParent(i int) bool {
	s := &c.Symbols[i]
	if s.Parent < 0 {
		return false
	}
	parent := &c.Symbols[s.Parent]
	switch {
	case s.Lines.First == parent.Lines.First:
		return true
	case parent.Kind == Module || parent.Kind == Section:
		return false
	case s.Kind.Callable():
		return (parent.Kind == Interface || parent.Kind == Type && c.lang.name == "haskell") && s.HeadLast == s.Lines.Last
	}
	return s.Lines.count() == 1
}

// definition gives symbol i a chunk, with its other clauses or the run of one-line declarations that it starts.
func (c *chunker) definition(i int) {
	last := c.extents[i].Last
	for j := i + 1; j < len(c.Symbols) && c.extents[j].Last-c.next < maxBlockLines && c.continuesRun(j); j++ {
		last = max(last, c.extents[j].Last)
	}
	for last < c.lineCount() && startsWith(bytes.TrimLeft(c.line(last+1), " "), "{-#") && last-c.next < maxPartLines { // Haskell's pragmas
		last++
	}
	// A long comment is cut off rather than the definition cut in two.
	if last-c.next >= MaxChunkLines && c.extents[i].count() <= MaxChunkLines {
		c.cut(c.extents[i].First-1, i)
	}
	c.cut(last, i)
}

func (c *chunker) continuesRun(i int) bool {
	s, previous := &c.Symbols[i], &c.Symbols[i-1]
	if s.Name == previous.Name && s.Parent == previous.Parent && s.Kind != Test && (s.Kind == Macro || s.Kind == Constant || c.lang.name == "elixir") {
		return s.Lines.First-previous.Lines.Last <= maxLeadLines+1
	}
	if s.Parent != previous.Parent || c.extents[i].count() > 1 || c.extents[i-1].count() > 1 || s.Kind == Section {
		return false
	}
	gap := s.Lines.First - previous.Lines.Last - 1
	if s.Kind.Callable() || previous.Kind.Callable() {
		return gap <= 0
	}
	return gap <= 0 || gap == 1 && c.blank(s.Lines.First-1) || c.commentsAbove(s.Lines.First) <= previous.Lines.Last+1
}

// commentsAbove returns the first line of the comments and decorators that lead up to line.
func (c *chunker) commentsAbove(line int) int {
	for ; line > c.next && c.lang.category == Code; line-- {
		code := bytes.TrimLeft(c.line(line-1), " \t")
		decorator := startsWith(code, "@") || startsWith(code, "#[")
		if !decorator && !c.isComment(line-1) {
			break
		}
	}
	return line
}

// skipClosers leaves the ends of blocks out of every chunk, so that a hit ends where its definition does.
func (c *chunker) skipClosers(last int) {
	for c.next <= last && len(c.Chunks) > 0 && c.lang.category == Code && c.onlyCloses(c.next) {
		c.next++
	}
}

// onlyCloses reports whether a line holds nothing but the ends of blocks.
func (c *chunker) onlyCloses(line int) bool {
	text := bytes.Trim(c.line(line), "})];, \t\r\n")
	if rest, ok := bytes.CutPrefix(text, []byte("#")); ok {
		return startsWith(bytes.TrimSpace(rest), "endif")
	}
	return len(text) == 0 || string(text) == "end"
}

// onlyLeads reports whether the few lines up to last say nothing by themselves,
// and so go with the definition below: comments, conditions and labels such as "private".
func (c *chunker) onlyLeads(last int) bool {
	count := 0
	for n := c.next; n <= last && c.lang.category == Code; n++ {
		if c.onlyCloses(n) {
			continue
		}
		line := bytes.TrimSpace(c.line(n))
		label := isModifier(string(bytes.TrimSuffix(line, []byte(":"))))
		directive := line[0] == '#' && (bytes.Contains(line, []byte("if")) || bytes.HasSuffix(line, []byte("else")) || startsWith(line, "#region") || startsWith(line, "#endregion"))
		if count++; count > maxLeadLines || !label && !directive && !c.isComment(n) {
			return false
		}
	}
	return c.lang.category == Code
}

func (c *chunker) isComment(line int) bool {
	return covers(c.Comments, c.starts[line]-len(bytes.TrimLeft(c.line(line), " \t")))
}

// cut chunks the text up to the line last, in parts if it is long.
func (c *chunker) cut(last, symbol int) {
	whole, part := MaxChunkLines, maxPartLines
	if symbol < 0 {
		whole, part = maxBlockLines, maxBlockLines
	}
	rest := c.trim(Lines{c.next, last})
	c.next = max(c.next, last+1)
	for limit := whole; rest.count() > 0; limit = part {
		lines := rest
		if rest.count() > limit {
			lines.Last = c.boundary(rest.First+part/2, min(rest.First+part, rest.Last+1-part/2)) - 1
		}
		rest = c.trim(Lines{lines.Last + 1, rest.Last})
		lines = c.trim(lines)
		c.Chunks = append(c.Chunks, Chunk{Span{c.starts[lines.First-1], c.starts[lines.Last]}, lines, symbol})
	}
}

// boundary returns the best line from first to last to start a part with: a
// shallow one that follows a blank line, and does not close a block.
func (c *chunker) boundary(first, last int) int {
	best, least := last, math.MaxInt
	for n := last; n >= first; n-- {
		cost := indentation(c.line(n))
		if !c.blank(n - 1) {
			cost += 6
		}
		if cost < least && !c.onlyCloses(n) {
			best, least = n, cost
		}
	}
	return best
}

func (p *parser) blank(line int) bool { return len(bytes.TrimSpace(p.line(line))) == 0 }

// trim drops the blank lines at both ends.
func (p *parser) trim(lines Lines) Lines {
	for lines.count() > 0 && p.blank(lines.First) {
		lines.First++
	}
	for lines.count() > 0 && p.blank(lines.Last) {
		lines.Last--
	}
	return lines
}

func indentation(line []byte) (columns int) {
	for _, c := range line {
		switch c {
		case ' ':
			columns++
		case '\t':
			columns += 4
		default:
			return columns
		}
	}
	return columns
}
