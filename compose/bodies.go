package compose

import (
	"cmp"
	"slices"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
)

const (
	// The best hit has this many tokens before anything competes with it.
	bestTokens = 400
	// An excerpt with less room than this is not worth its title and gaps.
	minExcerptTokens = 150
	// A body must have this chance of being the wanted one for each budget's worth of tokens that it
	// takes. When it was tuned, that lost no right function and cut a third off the answer to a quoted error.
	minChance = 0.075
)

// extent is how much of a hit's body is on the page.
type extent int

const (
	hidden extent = iota
	excerpt
	whole
)

// addBodies buys whole bodies, the likeliest for their tokens first, and then an excerpt of the best one that is left.
func (a *answer) addBodies() {
	type offer struct {
		hit   int
		text  string
		worth float64
	}
	chances := retrieval.Chances(a.Hits, 1)
	// Tests resemble a report's example more than the faulty code does. One shows the usage, and more only fill the page.
	if a.isReport() && a.Query.Wants.Test == 0 {
		seen := false
		for i, h := range a.Hits {
			if document.TraitsOf(h.Path, nil).Has(document.Test) {
				if seen {
					chances[i] = 0
				}
				seen = true
			}
		}
	}
	worth := func(hit, cost int) float64 { return chances[hit] * float64(a.budget) / float64(max(cost, 1)) }
	var offers []offer
	for i := range a.Hits {
		if a.shown[i] != whole && worth(i, gapTokens) >= minChance {
			text := a.body(i).whole()
			offers = append(offers, offer{i, text, worth(i, tokens.Count(text)-a.cost(bodiesSection, i))})
		}
	}
	slices.SortStableFunc(offers, func(x, y offer) int { return cmp.Compare(y.worth, x.worth) })
	for _, o := range offers {
		if o.worth >= minChance && a.add(bodiesSection, o.hit, o.text) {
			a.shown[o.hit] = whole
		}
	}
	for i := range a.Hits {
		if room := a.tokensLeft + a.cost(bodiesSection, i); a.shown[i] != whole && room >= minExcerptTokens && worth(i, room) >= minChance {
			a.addBody(i, room)
			return
		}
	}
}

// addBody shows a hit within some tokens: whole, or else around its best line.
func (a *answer) addBody(i, room int) {
	b := a.body(i)
	if text := b.whole(); tokens.Count(text) <= room && a.add(bodiesSection, i, text) {
		a.shown[i] = whole
	} else if text := b.excerpt(a.Hits[i].BestLine(a.Query).Number, room, a.bytesLeft); text != "" && a.add(bodiesSection, i, text) {
		a.shown[i] = excerpt
	}
}

// body names a hit from below the list, which nothing else on the page does: many classes have an __init__.
func (a *answer) body(i int) *body {
	h := &a.Hits[i]
	b := foldedBody(h)
	if i >= maxPlaces(a.budget) && h.Symbol != "" {
		b.title = "-- " + place(h.Place) + " " + readers.Cut(h.Symbol, previewRunes) + " --\n"
	}
	return b
}
