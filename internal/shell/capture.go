package shell

import (
	"bytes"
	"fmt"
)

// Of a longer stream the start and the end are kept, each of this size.
const keptBytes = 2 << 20

// A capture holds a stream's text in bounded memory.
type capture struct {
	head, tail []byte
	skipped    int64 // bytes between the two
}

func (c *capture) size() int64 { return int64(len(c.head)+len(c.tail)) + c.skipped }

func (c *capture) add(p []byte) {
	n := min(len(p), keptBytes-len(c.head))
	c.head, c.tail = append(c.head, p[:n]...), append(c.tail, p[n:]...)
	if len(c.tail) > 2*keptBytes { // seldom, so that copying stays linear
		c.trim()
	}
}

func (c *capture) trim() {
	if extra := len(c.tail) - keptBytes; extra > 0 {
		c.skipped += int64(extra)
		c.tail = c.tail[:copy(c.tail, c.tail[extra:])]
	}
}

// take removes the text: all of it, or up to a place where no secret is split.
// It reports whether the text has a gap, which a line in it marks.
func (c *capture) take(all bool) (string, bool) {
	text, gap := c.empty()
	if n := safeEnd(text); !all {
		c.add(text[n:])
		text = text[:n]
	}
	return string(text), gap
}

// safeEnd returns the length of text without an unfinished line or private key.
func safeEnd(text []byte) int {
	from := max(len(text)-16<<10, 0) // no secret is longer
	end := bytes.LastIndexByte(text[from:], '\n') + 1
	if end == 0 && from > 0 {
		return len(text)
	}
	recent := text[from : from+end]
	if begin := bytes.LastIndex(recent, []byte("-----BEGIN")); begin > bytes.LastIndex(recent, []byte("-----END")) {
		return from + begin
	}
	return from + end
}

func (c *capture) empty() (text []byte, gap bool) {
	c.trim()
	size, head, tail, skipped := c.size(), c.head, c.tail, c.skipped
	*c = capture{}
	if skipped == 0 {
		return append(head, tail...), false
	}
	// A part of a line could be a part of a secret, which redaction would miss.
	if i := bytes.LastIndexByte(head, '\n'); i >= 0 {
		head = head[:i]
	}
	if i := bytes.IndexByte(tail, '\n'); i < len(tail)-1 {
		tail = tail[i+1:]
	}
	head = fmt.Appendf(head, "\n[%d bytes omitted, and not kept]\n", size-int64(len(head)+len(tail)))
	return append(head, tail...), true
}
