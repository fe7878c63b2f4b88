package syntax

import (
	"bytes"
	"strings"
)

// Each function here returns the string of one unusual form that starts at i, or an empty span.

// cppRawString is R"tag(...)tag".
func cppRawString(text []byte, i int) Span {
	if !startsWith(text[i:], `R"`) {
		return Span{}
	}
	tag, _, ok := bytes.Cut(text[i+2:min(i+20, len(text))], []byte("("))
	if !ok {
		return Span{}
	}
	return Span{i, after(text, i+2, ")"+string(tag)+`"`)}
}

// verbatimString is C#'s @"...", in which a doubled quote is the only escape.
func verbatimString(text []byte, i int) Span {
	end := i + 1
	if startsWith(text[end:], `$"`) {
		end++
	}
	for startsWith(text[end:], `"`) {
		if end = after(text, end+1, `"`); !startsWith(text[end:], `"`) {
			return Span{i, end}
		}
	}
	return Span{}
}

// hashedString is Rust's r#"..."# and Swift's #"..."#.
func hashedString(text []byte, i int) Span {
	open := bytes.TrimPrefix(text[i:min(i+16, len(text))], []byte("r"))
	rest := bytes.TrimLeft(open, "#")
	if !startsWith(rest, `"`) {
		return Span{}
	}
	return Span{i, after(text, after(text, i, `"`), `"`+string(open[:len(open)-len(rest)]))}
}

// lineString is Zig's \\ to the end of the line.
func lineString(text []byte, i int) Span { return Span{i, lineEnd(text, i)} }

// longBracket is Lua's [==[...]==].
func longBracket(text []byte, i int) Span {
	open := text[i+1 : min(i+16, len(text))]
	rest := bytes.TrimLeft(open, "=")
	if !startsWith(rest, "[") {
		return Span{}
	}
	return Span{i, after(text, i, "]"+string(open[:len(open)-len(rest)])+"]")}
}

// regexLiteral is /.../ where a value is expected.
func regexLiteral(text []byte, i int) Span {
	before := bytes.TrimRight(text[max(0, i-80):i], " \t\r\n")
	if len(before) > 0 && strings.IndexByte("(,=:[!&|?{;~", before[len(before)-1]) < 0 &&
		!bytes.HasSuffix(before, []byte("return")) && !bytes.HasSuffix(before, []byte("=>")) {
		return Span{}
	}
	inClass := false
	for j := i + 1; j < min(len(text), i+1000) && text[j] != '\n'; j++ {
		switch text[j] {
		case '\\':
			j++
		case '[', ']':
			inClass = text[j] == '['
		case '/':
			if !inClass {
				return Span{i, j + 1}
			}
		}
	}
	return Span{}
}

// heredoc runs from <<TAG to the line that starts with TAG.
func heredoc(text []byte, i int) Span {
	if !startsWith(text[i:], "<<") {
		return Span{}
	}
	open := text[i+2 : min(i+80, len(text))]
	rest := bytes.TrimLeft(open, "<-~ '\"\\")
	n := 0
	for n < len(rest) && isWord(rest[n]) {
		n++
	}
	if n == 0 || isDigit(rest[0]) || rest[0] == '$' {
		return Span{}
	}
	// With a space and no closing line in capitals, this is a shift: list << Item.
	tag := rest[:n]
	if shouts := isUpper(tag[0]) && bytes.Equal(tag, bytes.ToUpper(tag)); !shouts && bytes.IndexByte(open[:len(open)-len(rest)], ' ') >= 0 {
		return Span{}
	}
	const maxHeredocBytes = 32 << 10 // keeps many unclosed ones linear
	text = text[:min(len(text), i+maxHeredocBytes)]
	for at := after(text, i, "\n"); at < len(text); at = after(text, at, "\n") {
		if line, ok := bytes.CutPrefix(bytes.TrimLeft(text[at:], " \t"), tag); ok && (len(line) == 0 || !isWord(line[0])) {
			return Span{i, len(text) - len(line)}
		}
	}
	return Span{}
}

func rubyString(text []byte, i int) Span {
	switch {
	case text[i] == '/':
		return regexLiteral(text, i)
	case text[i] == '<':
		return heredoc(text, i)
	case i+2 < len(text) && strings.IndexByte("qQwWiIrx", text[i+1]) >= 0: // %w(...)
		return delimited(text, i, i+2, true)
	case startsWith(text[i:], "%("), startsWith(text[i:], "%{"):
		return delimited(text, i, i+1, true)
	}
	return Span{}
}

// elixirString is a sigil such as ~r/.../, or a character such as ?".
func elixirString(text []byte, i int) Span {
	switch {
	case i+2 >= len(text):
	case text[i] == '?' && (i == 0 || !isWord(text[i-1])) && !isSpace(text[i+1]) && !isWord(text[i+1]):
		return Span{i, i + 2 + bytes.Count(text[i+1:i+2], []byte(`\`))}
	case text[i] == '~' && isWord(text[i+1]) && text[i+2] != '"' && text[i+2] != '\'':
		return delimited(text, i, i+2, false)
	}
	return Span{}
}

// delimited runs from start past the partner of the mark at open.
func delimited(text []byte, start, open int, nests bool) Span {
	kind := strings.IndexByte("([{</|!", text[open])
	if kind < 0 {
		return Span{}
	}
	const maxBytes = 4 << 10 // keeps many unclosed ones linear
	for i, depth := open+1, 1; i < min(len(text), open+maxBytes); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == ")]}>/|!"[kind]:
			if depth--; depth == 0 {
				return Span{start, i + 1}
			}
		case c == text[open] && nests:
			depth++
		}
	}
	return Span{}
}

// phpString is a heredoc, or the page's own text between "?>" and "<?".
func phpString(text []byte, i int) Span {
	if !startsWith(text[i:], "?>") {
		return heredoc(text, i)
	}
	if n := bytes.Index(text[i+2:], []byte("<?")); n >= 0 {
		return Span{i, i + 2 + n}
	}
	return Span{i, len(text)}
}
