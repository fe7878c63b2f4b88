package tools

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/index/walk"
)

// notes are the bracketed lines that end a list and say what it leaves out.
type notes []string

const maxNotes = 8

func (n *notes) add(format string, args ...any) {
	*n = append(*n, "["+fmt.Sprintf(format, args...)+"]")
}

func (n *notes) addCount(count int, noun, rest string) {
	if count > 0 {
		n.add("%s %s", countOf(count, noun), rest)
	}
}

func (n *notes) addUnreadable(dir string, skipped []walk.Skip) {
	for _, s := range skipped {
		if s.Unreadable() {
			n.add("%s: %s", Printable(path.Join(dir, s.Path)), s.Reason)
		}
	}
}

// after joins lines and the notes. Of many notes it keeps the last, since the counts come after the single files.
func (n notes) after(lines []string) string {
	if extra := len(n) - maxNotes; extra > 0 {
		n = append(n[extra:], fmt.Sprintf("[%s]", countOf(extra, "more note")))
	}
	return strings.Join(append(lines[:len(lines):len(lines)], n...), "\n")
}

func countOf(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// linesThatFit counts the first lines that leave room for notes in maxBytes, where 0 is no limit.
func linesThatFit(lines []string, maxBytes int) int {
	size := maxNotes * 100
	for i, line := range lines {
		if size += len(line) + 1; maxBytes > 0 && size > maxBytes {
			return i
		}
	}
	return len(lines)
}

// Printable quotes a file name that is not UTF-8, or that could pass for two lines.
func Printable(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
