package syntax

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// lexicon is how a language writes comments and strings, for the text that no grammar reads.
type lexicon struct {
	line        string // opens a comment that runs to the end of the line
	open, close string // a block comment
	quotes      string // strings that end on their line
	long        string // strings that may span lines
	raw         string // the same, without escapes
	lineString  string // opens a string that runs to the end of the line
	triple      bool   // three quotes open a string that may span lines
	chars       bool   // an apostrophe opens one character, or else nothing
}

var (
	goLexicon      = lexicon{line: "//", open: "/*", close: "*/", quotes: `"'`, raw: "`"}
	cLexicon       = lexicon{line: "//", open: "/*", close: "*/", quotes: `"`, triple: true, chars: true}
	scriptLexicon  = lexicon{line: "//", open: "/*", close: "*/", quotes: `"'`, long: "`", triple: true}
	zigLexicon     = lexicon{line: "//", quotes: `"'`, lineString: `\\`}
	pythonLexicon  = lexicon{line: "#", quotes: `"'`, triple: true}
	hashLexicon    = lexicon{line: "#", quotes: `"'`}
	luaLexicon     = lexicon{line: "--", open: "--[[", close: "]]", quotes: `"'`}
	haskellLexicon = lexicon{line: "--", open: "{-", close: "-}", quotes: `"`, chars: true}
	mlLexicon      = lexicon{line: "//", open: "(*", close: "*)", quotes: `"`, chars: true}
)

// scan returns the comments and the strings in text.
func (x *lexicon) scan(text []byte) (comments, literals []Span) {
	var opens [256]bool
	for _, c := range []byte(x.quotes + x.long + x.raw) {
		opens[c] = true
	}
	for _, mark := range []string{x.line, x.open, x.lineString} {
		if mark != "" {
			opens[mark[0]] = true
		}
	}
	opens['\''] = opens['\''] || x.chars
	for i := 0; i < len(text); i++ {
		if !opens[text[i]] {
			continue
		}
		if end := x.commentEnd(text, i); end > i {
			comments = append(comments, Span{i, end})
			i = end - 1
		} else if end := x.stringEnd(text, i); end > i {
			literals = append(literals, Span{i, end})
			i = end - 1
		}
	}
	return comments, literals
}

func (x *lexicon) commentEnd(text []byte, i int) int {
	switch {
	case startsWith(text[i:], x.open):
		return after(text, i+len(x.open), x.close)
	case x.line == "#" && i > 0 && !isSpace(text[i-1]): // as in $# and url#fragment
	case startsWith(text[i:], x.line):
		return lineEnd(text, i)
	}
	return i
}

func (x *lexicon) stringEnd(text []byte, i int) int {
	quote := text[i]
	long := strings.IndexByte(x.long, quote) >= 0
	switch {
	case startsWith(text[i:], x.lineString):
		return lineEnd(text, i)
	case strings.IndexByte(x.raw, quote) >= 0:
		return after(text, i+1, x.raw)
	case quote == '\'' && x.chars:
		if _, size := utf8.DecodeRune(text[i+1:]); !startsWith(text[i+1:], `\`) && !startsWith(text[i+1+size:], "'") {
			return i
		}
	case !long && strings.IndexByte(x.quotes, quote) < 0:
		return i
	case x.triple && i+2 < len(text) && text[i+1] == quote && text[i+2] == quote:
		return after(text, i+3, string(text[i:i+3]))
	}
	for j := i + 1; j < len(text); j++ {
		switch text[j] {
		case '\\':
			j++
		case quote:
			return j + 1
		case '\n':
			if !long {
				return j
			}
		}
	}
	return len(text)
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
