package readers

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Printable quotes a path that would otherwise break a line or the encoding.
func Printable(path string) string {
	if utf8.ValidString(path) && !strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }) {
		return path
	}
	return strconv.Quote(path)
}

// Cut shortens text to a number of characters, and marks the cut.
func Cut(text string, runes int) string {
	if len(text) > runes {
		for at := range text {
			if runes--; runes < 0 {
				return text[:at] + "…"
			}
		}
	}
	return text
}

// Gap is the line that stands for hidden lines.
func Gap(first, last int) string {
	if first == last {
		return fmt.Sprintf("… line %d\n", first)
	}
	return fmt.Sprintf("… lines %d-%d\n", first, last)
}

var marker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^… (lines? [-,\d]+($| do not fit)|the line goes on in ref:|the rest does not fit: |\d+ more bytes do not fit|no room )`)
})

// IsGap reports whether a line is one of the markers that stand for text that a view left out.
func IsGap(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "…") && marker().MatchString(line)
}

// list joins the first few names, and counts the rest.
func list(names []string, limit int) string {
	if len(names) <= limit+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s, +%d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// span is the notation of a range of lines.
func span(first, last int) string {
	if first == last {
		return "@L" + strconv.Itoa(first)
	}
	return "@L" + strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

// runeStart returns the last offset up to at where a character starts.
func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return min(at, len(text))
}
