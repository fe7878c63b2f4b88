package rank

import (
	"github.com/leanctx/lean-ctx/index/document"
)

// matcher finds a query's terms, and the words near them in meaning, among a document's tokens.
type matcher struct {
	// first leads from a term's low bits into targets. Most tokens stop here, at a zero.
	first   [1 << 14]uint16
	targets []target
	matches []match
}

type target struct {
	id         document.Term
	term       uint8 // of the query
	next       uint16
	similarity float32
}

// match is a token that stands for one of the query's terms.
type match struct {
	at         uint32
	term       uint8
	field      document.Field
	joined     bool
	similarity float32 // 1 for the term itself
}

func (m match) exact() bool { return m.similarity == 1 }

func (m *matcher) reset(q *Query) {
	clear(m.first[:])
	m.targets = append(m.targets[:0], target{})
	add := func(id document.Term, term int, similarity float32) {
		slot := &m.first[int(id)%len(m.first)]
		m.targets = append(m.targets, target{id, uint8(term), *slot, similarity})
		*slot = uint16(len(m.targets) - 1)
	}
	for i, t := range q.Terms {
		add(t.ID, i, 1)
		// In a long query only the title is worth the noise that near words bring.
		if row, ok := t.ID.Row(); ok && t.InTitle && !t.Guessed {
			for near, similarity := range q.model.Neighbors(row) {
				add(document.TermOfRow(near), i, min(similarity, 0.99))
			}
		}
	}
}

// find returns the matches among tokens, in order. They last until the next call.
func (m *matcher) find(tokens []document.Token) []match {
	matches := m.matches[:0]
	for at, token := range tokens {
		for slot := m.first[uint32(token.Term())%uint32(len(m.first))]; slot != 0; {
			t := &m.targets[slot]
			if t.id == token.Term() {
				matches = append(matches, match{uint32(at), t.term, token.Field(), token.Joined(), t.similarity})
			}
			slot = t.next
		}
	}
	m.matches = matches
	return matches
}
