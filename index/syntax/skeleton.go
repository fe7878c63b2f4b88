package syntax

import (
	"bytes"
	"sort"
	"strings"
)

// skeleton is a file without its function bodies and comments: what the grammar is given.
type skeleton struct {
	text   []byte
	shifts []shift
}

// shift says that offsets from one in the skeleton on lie further into the file.
type shift struct{ from, by int }

func (s *skeleton) fileOffset(offset uint32) int {
	i := sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].from > int(offset) })
	return int(offset) + s.shifts[i-1].by
}

func (c *code) skeleton() *skeleton {
	s := &skeleton{text: make([]byte, 0, len(c.text)/4), shifts: []shift{{}}}
	copied := 0
	drop := func(span Span, filler string) {
		s.text = append(append(s.text, c.text[copied:span.Start]...), filler...)
		s.shifts = append(s.shifts, shift{len(s.text), span.End - len(s.text)})
		copied = span.End
	}
	comments := c.Comments
	afterKeyword := false // a type is being declared, so the next brace opens its members
	for i := 0; i < len(c.tokens); i++ {
		t := &c.tokens[i]
		for ; len(comments) > 0 && comments[0].Start < int(t.start); comments = comments[1:] {
			// The space that ends in the comment's place keeps the offsets before it true.
			if start := comments[0].Start; start >= copied && c.isWholeLine(start) {
				drop(comments[0], " ")
			}
		}
		switch {
		case int(t.start) < copied:
		case t.kind == '{' && c.blocks == braces && !afterKeyword && c.opensBody(i):
			i = int(t.match)
			drop(Span{int(t.end), int(c.tokens[i].start)}, " ")
		case t.kind == '{' || t.kind == '}' || t.kind == ';':
			afterKeyword = false
		case c.isDirective(i) && c.word(i+1) == "define":
			head, last := i+2, c.restOfLine(i)
			if c.takesArguments(head) {
				head = c.next(head+1) - 1
			}
			if head < last {
				drop(Span{int(c.tokens[head].end), int(c.tokens[last].end)}, " 0")
			}
			i = last
		case c.preprocessor && c.noiseEnd(i) > i:
			drop(Span{int(t.start), int(c.tokens[c.noiseEnd(i)-1].end)}, " ")
		case t.kind != word:
		case c.family == kotlinFamily && c.expressionBody(i).End > 0:
			drop(c.expressionBody(i), " 0")
			afterKeyword = false
		case c.blocks == braces:
			kind := keywordKind(c.word(i))
			afterKeyword = !kind.Callable() && (afterKeyword || kind != Block && !c.is(i-1, ".(,<") && !c.is(i+2, "*w") || kind != Block && c.family != cFamily && c.kind(i-1) != member)
		case keywordKind(c.word(i)).Callable() && c.blocks == indented:
			if colon, last := c.restOfLine(i), c.blockEnd(i); c.kind(colon) == ':' && last > colon {
				drop(Span{int(c.tokens[colon].end), int(c.tokens[last].end)}, " 0")
				i = last
			}
		case keywordKind(c.word(i)).Callable() || t.first && c.testName(i) > 0:
			if head, last := c.restOfLine(i), c.blockEnd(i); c.word(last) == "end" && last > head && (c.family != elixirFamily || c.word(head) == "do") {
				drop(Span{int(c.tokens[head].end), int(c.tokens[last].start)}, "\n")
				i = last
			}
		}
	}
	s.text = append(s.text, c.text[copied:]...)
	return s
}

// isWholeLine reports whether a true comment starts its line at offset. Doc strings are statements.
func (c *code) isWholeLine(offset int) bool {
	before := bytes.TrimRight(c.text[:offset], " \t")
	return c.text[offset] != '"' && c.text[offset] != '\'' && (len(before) == 0 || before[len(before)-1] == '\n')
}

// expressionBody returns what follows "=" in the Scala or Kotlin function whose keyword is token i, if its end is plain to see.
func (c *code) expressionBody(i int) Span {
	if w := c.word(i); w != "def" && w != "fun" {
		return Span{}
	}
	first := i
	for steps := 0; !c.startsLine(first) && c.is(c.previous(first), "w[") && steps < maxLookahead; steps++ {
		first = c.previous(first)
	}
	if !c.startsLine(first) {
		return Span{}
	}
	last := c.blockEnd(first)
	if w := c.word(last + 1); w == "else" || w == "catch" || w == "finally" || w == "yield" || !c.is(last+1, "w@}\x00") || !c.is(last, "w0\")]}") {
		return Span{}
	}
	for j := i; j < last && !c.is(j, "{;"); j = c.next(j) {
		if c.kind(j) == '=' {
			return Span{int(c.tokens[j].end), int(c.tokens[last].end)}
		}
	}
	return Span{}
}

// opensBody reports whether the brace at i follows parameters and closes where its indentation says.
func (c *code) opensBody(i int) bool {
	closer := int(c.tokens[i].match)
	lines := int(c.tokens[closer].line - c.tokens[i].line)
	// An empty body is an error in shell. In JavaScript a long one may wrap a whole module.
	if closer <= i || c.family == shellFamily || c.family == scriptFamily && lines > MaxChunkLines {
		return false
	}
	for j, steps := c.previous(i), 0; steps < 30 && !c.is(j, ";{}=\x00"); j, steps = c.previous(j), steps+1 {
		if c.kind(j) == '(' {
			return int(c.tokens[j].match) > j && (lines == 0 || c.tokens[closer].first && c.indent(closer) <= c.indent(j) && c.indent(closer)+8 >= c.indent(j) && c.indent(closer) >= c.statementIndent(j))
		}
	}
	return false
}

// statementIndent returns the least indentation since the statement that holds token i began.
func (c *code) statementIndent(i int) int {
	least := c.indent(i)
	for steps := 0; steps < 30 && i >= 0 && !c.is(i, ";{}"); i, steps = c.previous(i), steps+1 {
		least = min(least, c.indent(i))
	}
	return least
}

// noiseEnd returns the token after the directive at token i, or after a macro that
// stands where the grammar allows no name, as in "API_EXPORT int f()". Otherwise it returns i.
func (c *code) noiseEnd(i int) int {
	if c.isDirective(i) {
		return c.restOfLine(i) + 1
	}
	w := c.word(i)
	if c.family != cFamily || len(w) < 4 || !isShouted(w) {
		return i
	}
	end := i + 1
	if c.kind(end) == '(' {
		end = c.next(end)
	}
	switch {
	case c.kind(i-1) == '(' && c.kind(i+1) == '*' && c.kind(i+3) == ')' && c.kind(i+4) == '(': // (WINAPI *f)(int)
	case c.kind(i-1) == word && c.kind(i+1) == word && c.kind(i+2) == '(' && c.word(i-1) != "const" && !isModifier(c.word(i-1)) && !strings.Contains(c.word(i-1), "_"), // DWORD WINAPI f(
		c.word(i+1) == "static":
	case !strings.Contains(w, "_"):
		return i
	case c.startsLine(i) && c.startsLine(end) && c.is(end, "w#}\x00"):
	case c.kind(end) == word && (!c.is(end+1, ";,=)[(") || c.word(end) == "operator"):
	default:
		return i
	}
	return end
}

// takesArguments reports whether the name of a macro at token i is followed at once by its parameters.
func (c *code) takesArguments(i int) bool {
	return c.kind(i+1) == '(' && c.tokens[i].end == c.tokens[i+1].start
}

func isShouted(w string) bool { return len(w) > 1 && isUpper(w[0]) && w == strings.ToUpper(w) }
