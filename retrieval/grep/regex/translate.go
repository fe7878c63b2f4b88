package regex

import (
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is one character of a pattern, or an escape, a group's opening or a POSIX class.
type token struct {
	text    string
	at      int
	inClass bool
}

func tokens(pattern string) iter.Seq[token] {
	return func(yield func(token) bool) {
		inClass := false
		for at := 0; at < len(pattern); {
			t := token{at: at, inClass: inClass}
			t.text = pattern[at : at+tokenLength(pattern[at:], inClass)]
			if inClass {
				inClass = t.text != "]"
			} else {
				inClass = t.text[0] == '['
			}
			if at += len(t.text); !yield(t) {
				return
			}
		}
	}
}

func tokenLength(s string, inClass bool) int {
	_, size := utf8.DecodeRuneInString(s)
	through := func(ends string) int { return max(strings.IndexAny(s, ends)+1, 1) }
	switch {
	case strings.HasPrefix(s, `\Q`):
		quoted, _, _ := strings.Cut(s, `\E`)
		return min(len(quoted)+2, len(s))
	case s[0] == '\\' && len(s) > 2 && strings.Contains("pPxu", s[1:2]):
		if s[2] == '{' {
			return through("}")
		}
		return min(map[byte]int{'p': 3, 'P': 3, 'x': 4, 'u': 6}[s[1]], len(s))
	case s[0] == '\\':
		_, size = utf8.DecodeRuneInString(s[1:])
		return 1 + size
	case inClass && strings.HasPrefix(s, "[:") && strings.HasSuffix(s[:through("]")], ":]"):
		return through("]")
	case !inClass && s[0] == '[': // a ] that comes first is a member
		return len(s) - len(strings.TrimPrefix(strings.TrimPrefix(s[1:], "^"), "]"))
	case !inClass && strings.HasPrefix(s, "(?"):
		return through(":)>")
	}
	return size
}

// translate turns ripgrep's syntax into Go's. Without full, it rewrites only
// what Go would reject. It also returns the characters that stand for themselves.
func translate(pattern string, full bool) (text, literals string) {
	var out, plain strings.Builder
	for t := range tokens(pattern) {
		if utf8.RuneCountInString(t.text) == 1 {
			plain.WriteString(t.text)
		}
		if code, ok := strings.CutPrefix(t.text, `\u`); ok && code != "" {
			t.text = `\x{` + strings.Trim(code, "{}") + `}`
		}
		if full {
			t.text = t.inGoSyntax()
		}
		out.WriteString(t.text)
	}
	return out.String(), plain.String()
}

func (t token) inGoSyntax() string {
	members := ""
	switch t.text {
	case `\A`:
		return "(?m:^)"
	case `\z`:
		return "(?m:$)"
	case "^", "$":
		if !t.inClass {
			return "(?m:" + t.text + ")"
		}
	case `\<`, `\>`:
		if !t.inClass {
			return map[string]string{`\<`: `(?:\b\A)`, `\>`: `(?:\b\z)`}[t.text]
		}
	case `\w`, `\W`:
		members = `\pL\pM\p{Nd}\p{Nl}\p{Pc}\x{200c}\x{200d}`
	case `\d`, `\D`:
		members = `\p{Nd}`
	case `\s`, `\S`:
		members = `\t-\r\x{85}\pZ`
	}
	if quoted, ok := strings.CutPrefix(t.text, `\Q`); ok {
		return regexp.QuoteMeta(strings.TrimSuffix(quoted, `\E`))
	}
	if members == "" {
		return t.text
	}
	negated := t.text[1] < 'a'
	switch {
	case t.inClass && negated:
		return complement(members)
	case t.inClass:
		return members + `\p{^Any}` // an empty class, so that a - after it makes no range
	case negated:
		return "[^" + members + "]"
	}
	return "(?-i:[" + members + "])"
}

// complement lists the ranges outside members, for use inside brackets.
func complement(members string) string {
	class, _ := syntax.Parse("[^"+members+"]", parseFlags)
	var ranges strings.Builder
	for i := 0; i < len(class.Rune); i += 2 {
		fmt.Fprintf(&ranges, `\x{%x}-\x{%x}`, class.Rune[i], class.Rune[i+1])
	}
	return ranges.String()
}

func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return syntax.IsWordChar(r)
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Join_Control)
}
