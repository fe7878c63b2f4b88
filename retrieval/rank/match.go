package rank

import (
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

// matcher finds a query's terms, and the words near them in meaning, among a
// document's tokens. It compares a word with the query when it first meets it.
type matcher struct {
	model *embed.Model
	terms []Term
	// soft holds the rows of the terms that near words may stand for.
	soft      []embed.Vector
	softTerms []uint8

	words   [1 << 16]word // by row of the model
	met     []uint16
	targets []target
	// hashed has a bit for each term that the model lacks.
	hashed  [1 << 12 / 64]uint64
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
	for _, row := range m.met {
		m.words[row] = word{}
	}
	m.model, m.terms, m.met, m.targets = q.model, q.Terms, m.met[:0], append(m.targets[:0], target{})
	m.soft, m.softTerms = m.soft[:0], m.softTerms[:0]
	clear(m.hashed[:])
	for i, t := range q.Terms {
		row, known := t.ID.Row()
		if !known {
			m.hashed[int(t.ID)/64%len(m.hashed)] |= 1 << (t.ID % 64)
		} else if t.InTitle && !t.Guessed && len(m.soft) < maxSoftTerms {
			// In a long query only the title is worth the noise that near words bring.
			m.soft, m.softTerms = append(m.soft, *q.model.Row(row)), append(m.softTerms, uint8(i))
		}
	}
}

func (m *matcher) meet(row uint16) {
	var cosines [maxSoftTerms]float32
	embed.Scan(m.model.Row(row), m.soft, cosines[:])
	first, id := len(m.targets), document.TermOfRow(row)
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
	m.words[row] = word{uint32(first), uint8(len(m.targets) - first)}
	m.met = append(m.met, row)
}

// find returns the matches among tokens, in order. They last until the next call.
func (m *matcher) find(tokens []document.Token) []match {
	matches := m.matches[:0]
	for at, token := range tokens {
		id := token.Term()
		if row, known := id.Row(); known {
			w := &m.words[row]
			if w.first == 0 {
				m.meet(row)
			}
			for i := range uint32(w.count) {
				t := m.targets[w.first+i]
				matches = append(matches, match{uint32(at), t.term, token.Field(), token.Joined(), t.similarity})
			}
		} else if m.hashed[int(id)/64%len(m.hashed)]&(1<<(id%64)) != 0 {
			for i := range m.terms {
				if m.terms[i].ID == id {
					matches = append(matches, match{uint32(at), uint8(i), token.Field(), token.Joined(), 1})
				}
			}
		}
	}
	m.matches = matches
	return matches
}
