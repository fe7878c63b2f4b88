package rank

import (
	"slices"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
)

// A word stands for a term from the cosine minSimilarity on. Its worth grows
// from 0 at zeroSimilarity to nearly 1 at fullSimilarity.
const (
	zeroSimilarity = 0.15
	minSimilarity  = 0.3
	fullSimilarity = 0.8
)

// maxSoftTerms bounds the comparisons for each word of the candidates.
const maxSoftTerms = 16

// Each of the model's terms has a slot, and the others share some.
const (
	rowSlots  = 1<<16 + 1
	hashSlots = 1 << 10
)

func slotOf(id document.Term) document.Term { return min(id, rowSlots+id%hashSlots) }

// matcher finds a query's terms, and the words near them in meaning, among a
// document's tokens. It compares a word with the query when it first meets it.
type matcher struct {
	model *embed.Model
	terms []Term
	// soft holds the rows of the terms that near words may stand for.
	soft      []embed.Vector
	softTerms []uint8

	// skip marks the slots whose terms are known to match nothing. Most tokens go no further.
	skip    [rowSlots + hashSlots]bool
	words   [rowSlots]word // by term
	met     []document.Term
	targets []target
	matches []match
}

// word is how one of the model's words stands to the query.
type word struct {
	first uint32 // of its targets, or 0 if it has not been met
	count uint8
}

type target struct {
	term       uint8 // of the query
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
	for _, id := range m.met {
		m.words[id], m.skip[id] = word{}, false
	}
	for slot := range hashSlots {
		m.skip[rowSlots+slot] = true
	}
	m.skip[document.Separator.Term()] = true
	m.model, m.terms, m.met, m.targets = q.model, q.Terms, m.met[:0], append(m.targets[:0], target{})
	m.soft, m.softTerms = m.soft[:0], m.softTerms[:0]
	for i, t := range q.Terms {
		row, known := t.ID.Row()
		if !known {
			m.skip[slotOf(t.ID)] = false
		} else if t.InTitle && !t.Guessed && len(m.soft) < maxSoftTerms {
			// In a long query only the title is worth the noise that near words bring.
			m.soft, m.softTerms = append(m.soft, *q.model.Row(row)), append(m.softTerms, uint8(i))
		}
	}
}

func (m *matcher) meet(id document.Term, row uint16) {
	var cosines [maxSoftTerms]float32
	embed.Scan(m.model.Row(row), m.soft, cosines[:])
	first := len(m.targets)
	for i := range m.terms {
		if m.terms[i].ID == id {
			m.targets = append(m.targets, target{uint8(i), 1})
		}
	}
	for i, term := range m.softTerms {
		if cosines[i] >= minSimilarity && m.terms[term].ID != id {
			m.targets = append(m.targets, target{term, min((cosines[i]-zeroSimilarity)/(fullSimilarity-zeroSimilarity), 0.99)})
		}
	}
	m.words[id], m.skip[id] = word{uint32(first), uint8(len(m.targets) - first)}, len(m.targets) == first
	m.met = append(m.met, id)
}

// find returns the matches among tokens, in order. They last until the next call.
func (m *matcher) find(tokens []document.Token) []match {
	matches := m.matches[:0]
	for at := m.next(tokens, 0); at < len(tokens); at = m.next(tokens, at+1) {
		token := tokens[at]
		id := token.Term()
		row, known := id.Row()
		if !known {
			if i := slices.IndexFunc(m.terms, func(t Term) bool { return t.ID == id }); i >= 0 {
				matches = append(matches, match{uint32(at), uint8(i), token.Field(), token.Joined(), 1})
			}
			continue
		}
		w := &m.words[id]
		if w.first == 0 {
			m.meet(id, row)
		}
		for _, t := range m.targets[w.first:][:w.count] {
			matches = append(matches, match{uint32(at), t.term, token.Field(), token.Joined(), t.similarity})
		}
	}
	m.matches = matches
	return matches
}

// next passes over the tokens that match nothing. Kept apart, its loop stays in registers.
//
//go:noinline
func (m *matcher) next(tokens []document.Token, at int) int {
	for at < len(tokens) && m.skip[slotOf(tokens[at].Term())] {
		at++
	}
	return at
}
