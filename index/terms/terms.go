// Package terms splits code and prose into the stems that BM25 and the word vectors share.
package terms

import (
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Longer runs of letters and digits are hashes or encoded data, which flood the dictionary.
const maxIdentifierLength = 80

// Term is one stem of an identifier or word.
type Term struct {
	Stem string
	// Word is the lower-case form that was stemmed.
	Word string
	// Joined marks the whole of a compound identifier, which follows its parts,
	// so that readFile, read_file and ReadFile meet in "readfil".
	Joined bool
}

// Split returns the terms of text, in order.
func Split(text string) []Term {
	var out []Term
	for start, end := NextIdentifier(text, 0); start < end; start, end = NextIdentifier(text, end) {
		out = AppendIdentifier(out, text[start:end])
	}
	return out
}

// identifierByte covers all of UTF-8 beyond ASCII; AppendIdentifier sorts out its punctuation.
var identifierByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || c == '_' || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

// NextIdentifier finds the first identifier or word at or after from. At the
// end of text, start equals end. Callers with much text cache the terms of each.
func NextIdentifier[T string | []byte](text T, from int) (start, end int) {
	for start = from; start < len(text) && !identifierByte[text[start]]; start++ {
	}
	for end = start; end < len(text) && identifierByte[text[end]]; end++ {
	}
	return start, end
}

// AppendIdentifier appends the terms of what NextIdentifier found.
func AppendIdentifier(out []Term, identifier string) []Term {
	return Stems(nil).AppendIdentifier(out, identifier)
}

// Stems remembers the stems of the words that identifiers are made of. Nil remembers nothing.
type Stems map[string]Term

// A full Stems starts over.
const maxStems = 1 << 15

// AppendIdentifier is the function of that name, for much text.
func (s Stems) AppendIdentifier(out []Term, identifier string) []Term {
	runes := []rune(identifier)
	for len(runes) > 0 {
		n := 0
		for n < len(runes) && classOf(runes[n]) < ideograph {
			n++
		}
		switch {
		case n > 0:
			out = s.appendCompound(out, runes[:n])
		case classOf(runes[0]) == ideograph && len(runes) > 1 && classOf(runes[1]) == ideograph:
			// Scripts without spaces are searched by overlapping pairs.
			out = append(out, Term{Stem: string(runes[:2]), Word: string(runes[:2])})
		}
		runes = runes[max(n, 1):]
	}
	return out
}

type class uint8

const (
	lower class = iota
	upper
	digit
	underscore
	ideograph
	other
)

func classOf(r rune) class {
	switch {
	case r == '_':
		return underscore
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case r >= 0x1100 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return ideograph
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower
	}
	return other
}

func (s Stems) appendCompound(out []Term, runes []rune) []Term {
	// Hexadecimal constants would split into noise, and long ones are data.
	if len(runes) > maxIdentifierLength || classOf(runes[0]) == digit && len(runes) > 6 {
		return out
	}
	if len(runes) > 2 && runes[0] == '0' && runes[1]|0x20 == 'x' {
		return s.appendWord(out, toLower(nil, runes), true)
	}
	joined := make([]byte, 0, maxIdentifierLength)
	parts := 0
	for start := 0; start < len(runes); {
		end := partEnd(runes, start)
		if runes[start] != '_' {
			at := len(joined)
			joined = toLower(joined, runes[start:end])
			out = s.appendWord(out, joined[at:], false)
			parts++
		}
		start = end
	}
	if parts > 1 {
		out = s.appendWord(out, joined, true)
	}
	return out
}

// partEnd finds the next boundary of camelCase, snake_case or digits.
func partEnd(runes []rune, start int) int {
	run := func(from int, c class) int {
		for from < len(runes) && classOf(runes[from]) == c {
			from++
		}
		return from
	}
	first := classOf(runes[start])
	end := run(start, first)
	if first != upper {
		return end
	}
	tail := run(end, lower)
	switch {
	case tail == end: // HTTP
		return end
	case end == start+1, tail == end+1 && (runes[end] == 's' || runes[end] == 'v'): // Server, URLs, IPv6
		return tail
	}
	return end - 1 // the HTTP of HTTPServer
}

func toLower(out []byte, runes []rune) []byte {
	for _, r := range runes {
		out = utf8.AppendRune(out, unicode.ToLower(r))
	}
	return out
}

func (s Stems) appendWord(out []Term, lowerCase []byte, joined bool) []Term {
	term, known := s[string(lowerCase)]
	if !known {
		term = stem(string(lowerCase))
		if len(s) == maxStems {
			clear(s)
		}
		if s != nil && !joined { // a whole identifier seldom comes again
			s[term.Word] = term
		}
	}
	if term.Joined = joined; term.Stem == "" {
		return out
	}
	return append(out, term)
}

// stem leaves the Stem of a word that says nothing empty.
func stem(word string) Term {
	switch {
	case len(word) < 2 || stopWords[word]:
		return Term{Word: word}
	case len(word) <= 3:
		return Term{Stem: word, Word: word}
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return Term{Stem: env.Current(), Word: word}
}
