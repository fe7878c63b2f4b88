package regex

import (
	"bytes"
	"regexp/syntax"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A Matcher searches one text at a time, front to back.
type Matcher struct {
	*Pattern
	text []byte
	hits []int // by needle: where it next occurs, or -1 before it is looked for

	states map[string]*state
	start  *state

	seen    []uint64 // by instruction: the round of follow that last reached it
	round   uint64
	reached []thread
	threads []thread
}

// NewMatcher returns a matcher with no text.
func (p *Pattern) NewMatcher() *Matcher {
	m := &Matcher{Pattern: p, hits: make([]int, len(p.needles)), seen: make([]uint64, len(p.prog.Inst))}
	m.forgetStates()
	return m
}

// Reset sets the text to search.
func (m *Matcher) Reset(text []byte) {
	m.text = text
	for i := range m.hits {
		m.hits[i] = -1
	}
}

// NextLine returns the first matching line, with its line end, at or after the
// line that starts at from. If there is none, start is the length of the text.
func (m *Matcher) NextLine(from int) (start, end int) {
	text := m.text
	for ; from < len(text); from = end {
		at := m.candidate(from)
		if at == len(text) {
			break
		}
		start, end = from+bytes.LastIndexByte(text[from:at], '\n')+1, LineEnd(text, at)
		if m.needles == nil || m.search(text[start:end]) < end-start {
			return start, end
		}
	}
	return len(text), len(text)
}

// candidate returns a place in the next line that may match; without needles, in one that does.
func (m *Matcher) candidate(from int) int {
	if m.needles == nil {
		return from + m.search(m.text[from:])
	}
	first := len(m.text)
	for i := range m.needles {
		if m.hits[i] < from {
			m.hits[i] = m.needles[i].index(m.text, from)
		}
		first = min(first, m.hits[i])
	}
	return first
}

// LineEnd returns where the line after the one that holds text[at] starts.
func LineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// A Span is a half-open range of bytes.
type Span struct{ Start, End int }

// Spans returns the matches in one line, leftmost first and not overlapping.
func (m *Matcher) Spans(line []byte) (spans []Span) {
	if trimmed, ok := bytes.CutSuffix(line, []byte("\r\n")); ok && !m.keepCR {
		line = trimmed
	}
	line = bytes.TrimSuffix(line, []byte("\n"))
	for from := 0; from <= len(line); {
		s, ok := m.firstSpan(line, from)
		if !ok {
			break
		}
		if from = s.End; s.Start == s.End {
			_, size := decodeRune(line[from:])
			from += size
		}
		if spans == nil || s.End > spans[len(spans)-1].End {
			spans = append(spans, s)
		}
	}
	return spans
}

// firstSpan simulates the program, keeping its threads in order of preference.
func (m *Matcher) firstSpan(line []byte, from int) (best Span, found bool) {
	before := lineStart
	if r, size := utf8.DecodeLastRune(line[:from]); size > 0 {
		if size == 1 {
			r, _ = decodeRune(line[from-1 : from])
		}
		before = contextOf(r)
	}
	m.threads = m.threads[:0]
	for at := from; at <= len(line) && (!found || len(m.threads) > 0); {
		if !found {
			m.threads = append(m.threads, thread{uint32(m.prog.Start), at})
		}
		r, size := decodeRune(line[at:])
		if start, matched := m.step(before, r); matched {
			best, found = Span{start, at}, true
		}
		before, at = contextOf(r), at+size
	}
	return best, found
}

// decodeRune reads a byte that is not UTF-8 as textfile.Decode would, so that
// Latin-1 files match without being converted, and print as they are. The end of the text is a line end.
func decodeRune(text []byte) (r rune, size int) {
	switch r, size = utf8.DecodeRune(text); {
	case size == 0:
		return '\n', 1
	case size == 1 && r == utf8.RuneError:
		return charmap.Windows1252.DecodeByte(text[0]), 1
	}
	return r, size
}

// A thread is a place in the program, and where in the line its match began.
type thread struct {
	pc    uint32
	start int
}

// A context is what assertions need to know about the character before.
type context uint8

const (
	afterOther context = iota
	afterWord
	lineStart
)

func contextOf(r rune) context {
	if isWord(r) {
		return afterWord
	}
	return afterOther
}

// step moves m.threads over r. If one matches before r, it drops those that are less preferred.
func (m *Matcher) step(before context, r rune) (start int, matched bool) {
	var holds syntax.EmptyOp
	when := func(condition bool, op syntax.EmptyOp) {
		if condition {
			holds |= op
		}
	}
	wordBefore, wordAfter := before == afterWord, isWord(r)
	when(before == lineStart, syntax.EmptyBeginLine)
	when(r == '\n', syntax.EmptyEndLine)
	when(wordBefore != wordAfter, syntax.EmptyWordBoundary)
	when(wordBefore == wordAfter, syntax.EmptyNoWordBoundary)
	when(!wordBefore, notAfterWord)
	when(!wordAfter, notBeforeWord)

	m.round++
	m.reached = m.reached[:0]
	for _, t := range m.threads {
		m.follow(t, holds)
	}
	m.threads = m.threads[:0]
	for _, t := range m.reached {
		inst := &m.prog.Inst[t.pc]
		if inst.Op == syntax.InstMatch {
			return t.start, true
		}
		if r != '\n' && inst.MatchRune(r) {
			m.threads = append(m.threads, thread{inst.Out, t.start})
		}
	}
	return 0, false
}

// follow adds to m.reached the instructions that t gets to without reading.
func (m *Matcher) follow(t thread, holds syntax.EmptyOp) {
	for m.seen[t.pc] != m.round {
		m.seen[t.pc] = m.round
		switch inst := &m.prog.Inst[t.pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			m.follow(thread{inst.Out, t.start}, holds)
			t.pc = inst.Arg
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				t.pc = inst.Out
			}
		case syntax.InstCapture, syntax.InstNop:
			t.pc = inst.Out
		case syntax.InstFail:
		default:
			m.reached = append(m.reached, t)
		}
	}
}
