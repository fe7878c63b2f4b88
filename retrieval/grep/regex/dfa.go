package regex

import (
	"cmp"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A state of the DFA is a set of threads. States are made when the text first leads to them.
type state struct {
	next    [256]*state     // by ASCII byte; nil where search must stop and look
	other   map[rune]*state // the rest; nil for a match
	threads []thread
	before  context
}

// A state takes 2 KB. Past this many, the DFA starts again from nothing.
const maxStates = 4096

func (m *Matcher) forgetStates() {
	m.states, m.threads = map[string]*state{}, nil
	m.start = m.intern(lineStart)
}

// search returns a place in the first line of text that matches, or len(text).
func (m *Matcher) search(text []byte) int {
	s := m.start
	for at := 0; ; {
		for ; at < len(text); at++ {
			next := s.next[text[at]]
			if next == nil {
				break
			}
			s = next
		}
		if at == len(text) {
			if at > 0 && text[at-1] != '\n' && m.transition(s, '\n') == nil {
				return at - 1
			}
			return at
		}
		r, size := decodeRune(text[at:])
		if r != '\r' || m.keepCR || at+1 == len(text) || text[at+1] != '\n' {
			if s = m.transition(s, r); s == nil {
				return at
			}
		}
		at += size
	}
}

// transition returns the state after r, or nil if the line has matched.
func (m *Matcher) transition(s *state, r rune) *state {
	if next, known := s.other[r]; known {
		return next
	}
	if len(m.states) > maxStates {
		m.forgetStates()
	}
	m.threads = append(append(m.threads[:0], s.threads...), thread{pc: uint32(m.prog.Start)})
	var next *state
	switch _, matched := m.step(s.before, r); {
	case matched:
	case r == '\n':
		next = m.start
	default:
		next = m.intern(contextOf(r))
	}
	if next != nil && r < utf8.RuneSelf && r != '\r' {
		s.next[r] = next
		return next
	}
	if s.other == nil {
		s.other = map[rune]*state{}
	}
	s.other[r] = next
	return next
}

// intern returns the state for m.threads.
func (m *Matcher) intern(before context) *state {
	if before == lineStart && m.asserts&syntax.EmptyBeginLine == 0 || before == afterWord && m.asserts&^(syntax.EmptyBeginLine|syntax.EmptyEndLine) == 0 {
		before = afterOther // no assertion can tell
	}
	slices.SortFunc(m.threads, func(a, b thread) int { return cmp.Compare(a.pc, b.pc) })
	m.threads = slices.Compact(m.threads)
	key := append(make([]byte, 0, 64), byte(before))
	for _, t := range m.threads {
		key = binary.AppendUvarint(key, uint64(t.pc))
	}
	s := m.states[string(key)]
	if s == nil {
		s = &state{threads: slices.Clone(m.threads), before: before}
		m.states[string(key)] = s
	}
	return s
}
