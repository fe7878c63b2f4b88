package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/tokens"
)

// section orders the parts of an answer on the page, which is not the order in which they are paid for.
type section int

const (
	headSection section = iota
	placesSection
	bodiesSection
	graphSection
	matchesSection
)

// page gathers whole lines while they fit a budget.
type page struct {
	budget, tokensLeft, bytesLeft int
	pieces                        []piece
}

type piece struct {
	section section
	order   int
	text    string
	tokens  int
}

// add takes text if it fits, in place of any piece at the same position, and says whether it did.
func (p *page) add(s section, order int, text string) bool {
	var old piece
	i := p.find(s, order)
	if i >= 0 {
		old = p.pieces[i]
	}
	if len(text) > p.bytesLeft+len(old.text) {
		return false
	}
	cost := tokens.Count(text)
	if cost > p.tokensLeft+old.tokens {
		return false
	}
	p.tokensLeft -= cost - old.tokens
	p.bytesLeft -= len(text) - len(old.text)
	if i < 0 {
		p.pieces = append(p.pieces, piece{s, order, text, cost})
	} else {
		p.pieces[i] = piece{s, order, text, cost}
	}
	return true
}

func (p *page) find(s section, order int) int {
	return slices.IndexFunc(p.pieces, func(x piece) bool { return x.section == s && x.order == order })
}

// cost returns the tokens that were paid for a position.
func (p *page) cost(s section, order int) int {
	if i := p.find(s, order); i >= 0 {
		return p.pieces[i].tokens
	}
	return 0
}

// String lays the page out. Tokens can join differently across pieces, so the whole is counted again.
func (p *page) String() string {
	for kept := p.pieces; ; kept = kept[:len(kept)-1] {
		var b strings.Builder
		for _, x := range slices.SortedStableFunc(slices.Values(kept), func(a, b piece) int {
			return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.order, b.order))
		}) {
			b.WriteString(x.text)
		}
		if tokens.Count(b.String()) <= p.budget {
			return b.String()
		}
	}
}
