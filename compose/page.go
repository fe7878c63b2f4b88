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

// add takes text if it fits, and says whether it did.
func (p *page) add(s section, order int, text string) bool {
	if len(text) > p.bytesLeft {
		return false
	}
	cost := tokens.Count(text)
	if cost > p.tokensLeft {
		return false
	}
	p.tokensLeft -= cost
	p.bytesLeft -= len(text)
	p.pieces = append(p.pieces, piece{s, order, text, cost})
	return true
}

// remove gives a piece's cost back.
func (p *page) remove(s section, order int) {
	if i := slices.IndexFunc(p.pieces, func(x piece) bool { return x.section == s && x.order == order }); i >= 0 {
		p.tokensLeft += p.pieces[i].tokens
		p.bytesLeft += len(p.pieces[i].text)
		p.pieces = slices.Delete(p.pieces, i, i+1)
	}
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
