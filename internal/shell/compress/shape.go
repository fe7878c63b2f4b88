package compress

import (
	"slices"
	"strings"
	"unicode"
)

// A shape is a line taken apart into the words that stay and the values that vary.
type shape struct {
	words     string // with "#" for each value and "*" for each path
	wordCount int
	values    []string
	alarming  bool
}

// shapeOf treats each word that holds a digit as a value. Punctuation is ignored, so a growing bar keeps its shape.
func shapeOf(s string, maskPaths bool) shape {
	var sh shape
	var words strings.Builder
	request := false
	for field := range strings.FieldsSeq(s) {
		if maskPaths && isPath(field) {
			words.WriteString("* ")
			continue
		}
		previous := ""
		for word := range strings.FieldsFuncSeq(field, isSeparator) {
			word = strings.Trim(word, ".-")
			switch {
			case word == "":
				continue
			case strings.ContainsAny(word, "0123456789"):
				// The unit belongs to the template, or 3s would hide among 30ms.
				number := strings.TrimRight(word, "nµums")
				sh.values = append(sh.values, number)
				words.WriteString("#" + word[len(number):] + " ")
				isStatus := request && field == word || strings.HasSuffix(previous, "status") || strings.HasSuffix(previous, "code")
				sh.alarming = sh.alarming || isStatus && len(word) == 3 && (word[0] == '4' || word[0] == '5')
			default:
				words.WriteString(word + " ")
				sh.wordCount++
				request = request || isRequestWord(word)
				sh.alarming = sh.alarming || isAlarmWord(word)
			}
			previous = word
		}
	}
	sh.words = words.String()
	return sh
}

// isSeparator leaves symbols such as ✓ and ✗ to the words, but not those that draw bars and spinners.
func isSeparator(r rune) bool {
	if r < 0x80 {
		return r != '.' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return r >= '─' && r <= '▟' || unicode.Is(unicode.Braille, r)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// isPath recognises a word with a folder or an extension.
func isPath(field string) bool {
	dot := strings.LastIndexByte(strings.TrimRight(field, "."), '.')
	return strings.Contains(field, "/") || dot > 0 && field[dot-1] != '.' && unicode.IsLetter(rune(field[dot+1]))
}

func isRequestWord(word string) bool {
	switch word {
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "status":
		return true
	}
	return false
}

var alarmStems = []string{
	"err", "fail", "fatal", "panic", "warn", "exception", "traceback", "crit", "severe", "denied", "refus", "reject", "abort", "crash",
	"timeout", "timed", "cannot", "unable", "invalid", "missing", "corrupt", "mismatch", "skip", "retry", "✗", "✘", "✖", "❌", "⚠",
}

func isAlarmWord(word string) bool {
	word = strings.ToLower(word)
	return word == "not" || word == "nan" || strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception") ||
		slices.ContainsFunc(alarmStems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}
