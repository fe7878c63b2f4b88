package syntax

import (
	"sort"
	"strings"
	"sync"
)

// lexeme is one token. Its kind is the punctuation byte itself, or one of the constants below.
type lexeme struct {
	start, end int32
	line       int32
	match      int32 // a bracket's partner; any other token's own index
	kind       byte
	first      bool // on its line
}

const (
	word     = 'w'
	number   = '0'
	literal  = '"'
	member   = '.' // also "::", "?." and the dialect's own
	arrow    = 'a' // "->"
	fatArrow = 'A' // "=>"
	operator = 'o' // of more than one byte, such as "==" and "+="
)

// maxLookahead bounds the searches that start at every line, and so keeps them linear.
const maxLookahead = 40

// code is a file as tokens.
type code struct {
	*parser
	*dialect
	source     string
	tokens     []lexeme
	unbalanced bool // some bracket has no partner
	deepest    int  // nesting of brackets
}

var tokenBuffers = sync.Pool{New: func() any { return new([]lexeme) }}

func (c *code) release() { tokenBuffers.Put(&c.tokens) }

func (p *parser) tokenized(offset int) *code {
	c := &code{parser: p, dialect: p.lang.dialect, source: string(p.text)}
	c.tokenize(offset)
	return c
}

func (c *code) tokenize(offset int) {
	buffer := tokenBuffers.Get().(*[]lexeme)
	c.tokens, *buffer = (*buffer)[:0], nil
	src, line := c.source, c.lineAt(offset)
	comments, literals := spansFrom(c.Comments, offset), spansFrom(c.Strings, offset)
	lastLine := 0 // where the token before ended
	for i := offset; i < len(src); {
		if isSpace(src[i]) {
			i++
			continue
		}
		if len(comments) > 0 && i >= comments[0].Start {
			i, comments = max(i, comments[0].End), comments[1:]
			continue
		}
		for c.starts[line] <= i {
			line++
		}
		t := lexeme{start: int32(i), line: int32(line), match: int32(len(c.tokens)), first: line > lastLine}
		switch {
		case len(literals) > 0 && i >= literals[0].Start:
			t.kind, i, literals = literal, max(i+1, literals[0].End), literals[1:]
			for c.starts[line] < i {
				line++
			}
		case isWord(src[i]) || src[i] == '@' && c.family == rubyFamily:
			if t.kind = word; isDigit(src[i]) {
				t.kind = number
			}
			for i++; i < len(src) && (isWord(src[i]) || src[i] == '@' && src[i-1] == '@' || c.inWords != "" && strings.IndexByte(c.inWords, src[i]) >= 0); {
				i++
			}
		default:
			kind, size := c.punctuation(src[i:])
			t.kind, i = kind, i+size
		}
		t.end, lastLine = int32(i), line
		c.tokens = append(c.tokens, t)
	}
	c.matchBrackets()
}

func (c *code) punctuation(s string) (kind byte, size int) {
	switch two := s[:min(2, len(s))]; two {
	case "::", "?.", "&.":
		return member, 2
	case "->":
		if strings.Contains(c.members, two) {
			return member, 2
		}
		return arrow, 2
	case "=>":
		return fatArrow, 2
	case "==", "!=":
		return operator, len(s) - len(strings.TrimLeft(s[1:], "="))
	case "..":
		return operator, len(s) - len(strings.TrimLeft(s, "."))
	case "<=", ">=", "+=", "-=", "*=", "/=", "|=", "&=", "%=", "~=", "&&", "||", "??", "|>":
		return operator, 2
	case ":=":
		return '=', 2
	}
	switch {
	case (s[0] == '\\' || s[0] == ':') && strings.IndexByte(c.members, s[0]) >= 0:
		return member, 1
	case s[0] == '"':
		return operator, 1
	}
	return s[0], 1
}

func (c *code) matchBrackets() {
	var open, conditions []int
	for i := range c.tokens {
		switch t := &c.tokens[i]; t.kind {
		case '(', '[', '{':
			open = append(open, i)
			c.deepest = max(c.deepest, len(open))
		case ')', ']', '}':
			for t.kind == '}' && len(open) > 0 && c.kind(open[len(open)-1]) != '{' {
				open, c.unbalanced = open[:len(open)-1], true
			}
			// In ASCII a closing bracket is one or two places after its opener.
			if n := len(open) - 1; n >= 0 && t.kind-c.kind(open[n]) <= 2 {
				t.match, c.tokens[open[n]].match, open = int32(open[n]), int32(i), open[:n]
			} else {
				c.unbalanced = true
			}
		case '#': // both branches of an #if may open the same block
			switch n := len(conditions) - 1; {
			case !c.isDirective(i):
			case strings.HasPrefix(c.word(i+1), "if"):
				conditions = append(conditions, len(open))
			case n >= 0 && strings.HasPrefix(c.word(i+1), "el"):
				open = open[:min(len(open), conditions[n])]
			case n >= 0 && c.word(i+1) == "endif":
				conditions = conditions[:n]
			}
		}
	}
	c.unbalanced = c.unbalanced || len(open) > 0
}

func (c *code) isDirective(i int) bool {
	return c.preprocessor && c.kind(i) == '#' && c.tokens[i].first
}

// The accessors below take any index, so that patterns need no bounds checks.

func (c *code) kind(i int) byte {
	if uint(i) < uint(len(c.tokens)) {
		return c.tokens[i].kind
	}
	return 0
}

// is reports whether token i is of one of the kinds.
func (c *code) is(i int, kinds string) bool {
	kind := c.kind(i)
	for j := range len(kinds) { // faster than IndexByte on so few
		if kinds[j] == kind {
			return true
		}
	}
	return false
}

// word returns token i if it is a word.
func (c *code) word(i int) string {
	if c.kind(i) != word {
		return ""
	}
	return c.source[c.tokens[i].start:c.tokens[i].end]
}

// unquoted returns the text of token i if it is a string.
func (c *code) unquoted(i int) string {
	if c.kind(i) != literal {
		return ""
	}
	return strings.Trim(c.slice(i, i), "\"'`")
}

// slice returns the text from token first to token last.
func (c *code) slice(first, last int) string {
	if last = min(last, len(c.tokens)-1); first < 0 || first > last {
		return ""
	}
	return c.source[c.tokens[first].start:c.tokens[last].end]
}

func (c *code) startsLine(i int) bool { return c.kind(i) == 0 || c.tokens[i].first }

func (c *code) startsStatement(i int) bool { return c.startsLine(i) || c.is(i-1, ";{") }

// next returns the token after i, or after the group that i opens.
func (c *code) next(i int) int {
	if c.kind(i) == 0 {
		return i + 1
	}
	return max(i, int(c.tokens[i].match)) + 1
}

// previous returns the token before i, or the opener of the group that ends there.
func (c *code) previous(i int) int {
	if c.kind(i-1) == 0 {
		return i - 1
	}
	return min(i-1, int(c.tokens[i-1].match))
}

// restOfLine returns the last token of i's line, counting groups and backslashes as part of it.
func (c *code) restOfLine(i int) int {
	for i = c.next(i); !c.startsLine(i) || c.isContinued(i); {
		i = c.next(i)
	}
	return min(i, len(c.tokens)) - 1
}

// isContinued reports whether a backslash joins the line of token i to the one before.
func (c *code) isContinued(i int) bool {
	return c.kind(i-1) == '\\' && c.kind(i) != 0 && (!c.tokens[i].first || !c.blank(int(c.tokens[i-1].line)+1))
}

func (c *code) indent(i int) int { return indentation(c.line(int(c.tokens[i].line))) }

// tokenAt returns the first token that ends after offset.
func (c *code) tokenAt(offset int) int {
	return sort.Search(len(c.tokens), func(i int) bool { return int(c.tokens[i].end) > offset })
}

// afterAngles returns the token after the type arguments that start at i, or i if there are none.
func (c *code) afterAngles(i int) int {
	if c.kind(i) != '<' {
		return i
	}
	for j, depth, steps := i, 0, 0; steps < 100; j, steps = c.next(j), steps+1 {
		switch c.kind(j) {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return j + 1
			}
		case operator:
			if c.slice(j, j) != "..." && c.word(i-1) != "template" {
				return i
			}
		case ';', ')', ']', '}', 0:
			return i
		}
	}
	return i
}

// pathEnd returns the last word of the qualified name that starts at i: c in a.b<T>::c.
func (c *code) pathEnd(i int) int {
	for range maxLookahead {
		dot := c.afterAngles(i + 1)
		if c.kind(dot) != member || c.kind(dot+1) != word {
			return i
		}
		i = dot + 1
	}
	return i
}
