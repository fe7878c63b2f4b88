// Package anchor ties a line's number to its text, so that an edit can tell that the line is still the one that was read.
package anchor

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/blake3"
)

// Hash is the first four hex digits of BLAKE3 over a decoded line, less its trailing white space.
func Hash(line string) string {
	sum := blake3.Sum256([]byte(strings.TrimRightFunc(line, unicode.IsSpace)))
	return hex.EncodeToString(sum[:2])
}

// Line returns "number:hash|shown". The hash is that of the file's own line, which shown may be a redaction of.
func Line(number int, line, shown string) string {
	return strconv.Itoa(number) + ":" + Hash(line) + "|" + shown
}
