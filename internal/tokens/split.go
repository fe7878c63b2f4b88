package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is a set of the kinds of character that o200k_base's pattern tells apart.
type class uint8

const (
	upper class = 1 << iota // letters without case, and marks, are upper and lower
	lower
	symbol // marks too
	number
	space
	newline
)

func classOf(r rune) class {
	switch {
	case r == '\r' || r == '\n':
		return newline
	case unicode.IsSpace(r):
		return space
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return upper | lower
	case unicode.IsNumber(r):
		return number
	case unicode.IsMark(r):
		return upper | lower | symbol
	}
	return symbol
}

var asciiClass = func() (table [utf8.RuneSelf]class) {
	for r := range table {
		table[r] = classOf(rune(r))
	}
	return table
}()

// at gives the class of the character at text[i], or 0 at the end, and where the next one starts.
func at(text string, i int) (c class, next int) {
	if i == len(text) {
		return 0, i
	}
	if text[i] < utf8.RuneSelf {
		return asciiClass[text[i]], i + 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), i + size
}

func skip(text string, i int, set class) int {
	for i < len(text) && text[i] < utf8.RuneSelf && asciiClass[text[i]]&set != 0 {
		i++
	}
	for c, next := at(text, i); c&set != 0; c, next = at(text, i) {
		i = next
	}
	return i
}

// pieceLength does by hand what the encoding's regular expression does: it
// finds the first word, number, run of symbols or run of spaces. No token spans two.
func pieceLength(text string) int {
	first, second := at(text, 0)
	following, _ := at(text, second)
	switch {
	case first&(upper|lower) != 0:
		return wordEnd(text, 0)
	case first&(symbol|space) != 0 && following&(upper|lower) != 0:
		return wordEnd(text, second)
	case first == number:
		end := second
		for range 2 {
			if c, next := at(text, end); c == number {
				end = next
			}
		}
		return end
	case first == symbol || text[0] == ' ' && following == symbol:
		end := skip(text, second, symbol)
		for end < len(text) && (text[end] == '\n' || text[end] == '\r' || text[end] == '/') {
			end++
		}
		return end
	}
	end := skip(text, second, space|newline)
	for i := end; i > 0; i-- {
		if text[i-1] == '\n' || text[i-1] == '\r' {
			return i
		}
	}
	if end < len(text) && end > second { // the last space goes with what follows
		_, size := utf8.DecodeLastRuneInString(text[:end])
		end -= size
	}
	return end
}

// wordEnd takes capitals, then small letters, then an English contraction.
func wordEnd(text string, i int) int {
	lastCaseless := 0
	c, next := at(text, i)
	for ; c&upper != 0; c, next = at(text, i) {
		if i = next; c&lower != 0 {
			lastCaseless = i
		}
	}
	if c == lower {
		i = skip(text, next, lower)
	} else if lastCaseless > 0 {
		i = lastCaseless
	}
	if i < len(text) && text[i] == '\'' {
		for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'ſ"} {
			if end := i + len(ending); end <= len(text) && strings.EqualFold(text[i:end], ending) {
				return end
			}
		}
	}
	return i
}
