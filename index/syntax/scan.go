package syntax

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// maxNesting bounds recursion. Hand-written code stays far below it.
const maxNesting = 200

// literalScanner finds the comments and strings of a file.
type literalScanner struct {
	*parser
	*dialect
	opens [256]bool
}

func (p *parser) scan() {
	d := p.lang.dialect
	s := literalScanner{parser: p, dialect: d}
	for _, c := range []byte(d.quotes + d.long + d.raw + d.oddStarts + d.comment[:1] + d.open[:min(1, len(d.open))]) {
		s.opens[c] = true
	}
	s.opens['\''] = s.opens['\''] || d.chars
	s.opens['#'] = s.opens['#'] || d.family == phpFamily
	for i := 0; i < len(p.text); i++ {
		if s.opens[p.text[i]] {
			i = s.literal(i, 0) - 1
		}
	}
}

// literal records the comment or string that starts at i, if any, and returns where to go on.
func (s *literalScanner) literal(i, depth int) int {
	text := s.text
	if end := s.commentEnd(i); end > i {
		s.Comments = append(s.Comments, Span{i, end})
		return end
	}
	if strings.IndexByte(s.oddStarts, text[i]) >= 0 {
		odd := s.oddString(text, i)
		if odd.End <= odd.Start {
			return i + 1
		}
		s.Strings = append(s.Strings, odd)
		return odd.End
	}
	quote := text[i : i+1]
	long := strings.IndexByte(s.long, text[i]) >= 0
	switch {
	case startsWith(quote, s.raw):
		s.Strings = append(s.Strings, Span{i, after(text, i+1, s.raw)})
		return s.Strings[len(s.Strings)-1].End
	case text[i] == '\'' && s.chars:
		if _, size := utf8.DecodeRune(text[i+1:]); !startsWith(text[i+1:], `\`) && !startsWith(text[i+1+size:], "'") {
			return i + 1
		}
	case text[i] == '\'' && (s.family == scriptFamily || s.textOnly) && i > 0 && isWord(text[i-1]), // an apostrophe in prose
		!long && strings.IndexByte(s.quotes, text[i]) < 0:
		return i + 1
	case s.triple && i+2 < len(text) && text[i+1] == text[i] && text[i+2] == text[i]:
		quote, long = text[i:i+3], true
	}
	return s.quoted(i, quote, long, depth)
}

func (s *literalScanner) commentEnd(i int) int {
	switch rest := s.text[i:]; {
	case startsWith(rest, s.open):
		end := after(s.text, i+len(s.open), s.close)
		// Each opener passed needs one more closer.
		for from := i + len(s.open); s.nests && end < len(s.text); end = after(s.text, end, s.close) {
			inner := bytes.Index(s.text[min(from, end-1):end-1], []byte(s.open))
			if inner < 0 {
				break
			}
			from += inner + len(s.open)
		}
		return end
	case rest[0] == '#' && s.blocks != indented && i > 0 && !isSpace(s.text[i-1]): // as in $# and url#fragment
	case startsWith(rest, s.comment), s.family == phpFamily && rest[0] == '#' && !startsWith(rest, "#["):
		return lineEnd(s.text, i)
	}
	return i
}

// quoted records the string that starts at i, less the code in its holes, and returns its end.
func (s *literalScanner) quoted(i int, quote []byte, long bool, depth int) int {
	text, list := s.text, &s.Strings
	holes := depth < maxNesting && s.hasHoles(i)
	if len(quote) == 3 && s.isDocString(i) {
		list, holes = &s.Comments, false
	}
	// Kotlin's, Scala's and C#'s triple quotes have no escapes.
	escapes := len(quote) == 1 || s.family != kotlinFamily && s.family != csharpFamily
	start := i
	for i += len(quote); i < len(text) && (long || text[i] != '\n'); i++ {
		switch c := text[i]; {
		case c == quote[0] && bytes.HasPrefix(text[i:], quote):
			for i += len(quote); !escapes && i < len(text) && text[i] == c; {
				i++
			}
			*list = append(*list, Span{start, i})
			return i
		case holes && c == s.hole[0] && startsWith(text[i:], s.hole):
			if startsWith(text[i:], "{{") {
				i++
				continue
			}
			i += len(s.hole)
			*list = append(*list, Span{start, i})
			start = s.holeEnd(i, long || s.family == kotlinFamily, depth+1)
			i = start - 1
		case c == '\\' && escapes:
			if i++; startsWith(text[i:], "\r\n") {
				i++
			}
		}
	}
	i = min(i, len(text))
	if start < i {
		*list = append(*list, Span{start, i})
	}
	return i
}

func (s *literalScanner) hasHoles(quote int) bool {
	switch {
	case s.hole == "{": // only in f"..." and $"..."
		prefix := bytes.TrimRight(s.text[max(0, quote-2):quote], "rR")
		return len(prefix) > 0 && strings.IndexByte("fF$", prefix[len(prefix)-1]) >= 0
	case s.long != "":
		return s.hole != "" && s.text[quote] == s.long[0]
	}
	return s.hole != "" && s.text[quote] == '"'
}

// holeEnd scans the code in a string, and returns the offset of the bracket that ends it.
func (s *literalScanner) holeEnd(i int, long bool, depth int) int {
	for open := 0; i < len(s.text) && (long || s.text[i] != '\n'); i++ {
		switch c := s.text[i]; c {
		case '(', '{':
			open++
		case ')', '}':
			if open--; open < 0 {
				return i
			}
		case '"', '\'', '`', '/':
			i = s.literal(i, depth) - 1
		}
	}
	return i
}

// isDocString reports whether the triple quotes at i are a statement of their own, or follow Elixir's @doc.
func (s *literalScanner) isDocString(i int) bool {
	before := s.text[max(0, i-80):i]
	line := bytes.TrimSpace(before[bytes.LastIndexByte(before, '\n')+1:])
	if s.blocks == ended {
		return bytes.HasSuffix(bytes.TrimSuffix(line, []byte(" ~S")), []byte("doc"))
	}
	before = bytes.TrimRight(before, "rRuU \t\r\n")
	return s.blocks == indented && len(line) <= 1 && (len(before) == 0 || strings.IndexByte("(,[=\\", before[len(before)-1]) < 0)
}

func startsWith(text []byte, mark string) bool {
	return mark != "" && len(text) >= len(mark) && string(text[:len(mark)]) == mark
}

// after returns the offset past the next mark, or the end of the text.
func after(text []byte, from int, mark string) int {
	if n := bytes.Index(text[from:], []byte(mark)); n >= 0 {
		return from + n + len(mark)
	}
	return len(text)
}

func lineEnd(text []byte, from int) int {
	return from + len(bytes.TrimRight(text[from:after(text, from, "\n")], "\r\n"))
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) || c == '$' || c >= utf8.RuneSelf
}
