package compress

import (
	"fmt"
	"iter"
	"strings"
)

// A reason says why a line is not shown.
type reason uint8

const (
	shown reason = iota
	// merged lines need no count: a line that stays holds their content, or marks the gap.
	merged
	passing
	progress
	boilerplate
	excerpt
	duplicate
	testLog
	reasons
)

var reasonNames = [reasons]string{
	passing: "passing", progress: "progress", boilerplate: "boilerplate",
	excerpt: "source context", duplicate: "duplicate", testLog: "passing tests' log",
}

type line struct {
	text    string
	crlf    bool
	pinned  bool // no later pass may change it
	omitted reason
}

// A page is one stream, as lines.
type page struct {
	lines []line
	in    Input
}

func newPage(text string, in Input) *page {
	p := &page{in: in, lines: make([]line, 0, strings.Count(text, "\n")+1)}
	for s := range strings.Lines(text) {
		s, crlf := strings.CutSuffix(strings.TrimSuffix(s, "\n"), "\r")
		p.lines = append(p.lines, line{text: s, crlf: crlf})
	}
	return p
}

// text returns line i, or "" past either end.
func (p *page) text(i int) string {
	if i < 0 || i >= len(p.lines) {
		return ""
	}
	return p.lines[i].text
}

// isOpen reports whether line i exists and is neither pinned nor omitted.
func (p *page) isOpen(i int) bool {
	return i >= 0 && i < len(p.lines) && !p.lines[i].pinned && p.lines[i].omitted == shown
}

// open yields the lines that a pass may still change.
func (p *page) open() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := range p.lines {
			if p.isOpen(i) && !yield(i, p.lines[i].text) {
				return
			}
		}
	}
}

// omit hides the open lines of [from, to).
func (p *page) omit(from, to int, why reason) {
	for i := from; i < to; i++ {
		if p.isOpen(i) {
			p.lines[i].omitted = why
		}
	}
}

func (p *page) pin(from, to int) {
	for i := from; i < to; i++ {
		p.lines[i].pinned = true
	}
}

// replace shows text in place of the lines [from, to).
func (p *page) replace(from, to int, text string) {
	p.omit(from, to, merged)
	p.lines[from] = line{text: text, pinned: true}
}

// blockEnd returns the end of line i and the lines indented under it.
func (p *page) blockEnd(i int) int {
	depth, end := indent(p.text(i)), i+1
	for p.isOpen(end) && indent(p.text(end)) > depth {
		end++
	}
	return end
}

func indent(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }

func isBlank(s string) bool { return indent(s) == len(s) }

// String renders the lines that stay, and a last line that counts the others.
func (p *page) String() string {
	var b strings.Builder
	var counts [reasons]int
	afterBlank, afterGap := true, false
	for _, l := range p.lines {
		if l.omitted != shown {
			counts[l.omitted]++
			afterGap = true
			continue
		}
		// Blank lines that stood around an omission would pile up.
		if l.text == "" && !l.pinned && afterBlank && afterGap {
			continue
		}
		afterBlank, afterGap = l.text == "", false
		b.WriteString(l.text)
		if l.crlf {
			b.WriteByte('\r')
		}
		b.WriteByte('\n')
	}
	var parts []string
	for why, n := range counts {
		if n > 0 && reasonNames[why] != "" {
			parts = append(parts, fmt.Sprint(n, " ", reasonNames[why]))
		}
	}
	if parts != nil {
		fmt.Fprintf(&b, "[lines omitted: %s]\n", strings.Join(parts, ", "))
	}
	return b.String()
}
