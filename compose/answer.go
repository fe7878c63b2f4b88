package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Budgets, in tokens.
const (
	DefaultBudget = 1500
	MaxBudget     = 100_000
)

// CheckBudget returns the budget to use: the default for zero.
func CheckBudget(budget int) (int, error) {
	if budget < 0 || budget > MaxBudget {
		return 0, fmt.Errorf("the budget is %d: use 1 to %d tokens", budget, MaxBudget)
	}
	return cmp.Or(budget, DefaultBudget), nil
}

// Hits says how many hits an answer of this budget can use.
func Hits(budget int) int { return min(max(8, budget/250), 40) }

// Options shape an answer.
type Options struct {
	Budget   int
	MaxBytes int // 0 for no limit
	Redact   retrieval.Redact
}

// Answer gives keywords, ranked places, the best bodies, what touches the best
// one, and exact matches. Parts are paid for in order of worth, so a small
// budget loses the least useful first.
func Answer(source retrieval.Source, r *retrieval.Result, options Options) (string, error) {
	a := answer{
		page:   page{budget: options.Budget, tokensLeft: options.Budget, bytesLeft: cmp.Or(options.MaxBytes, math.MaxInt)},
		Result: r,
		shown:  make([]bool, len(r.Hits)),
	}
	if !a.add(headSection, 0, preface(r)) || len(r.Hits) > 0 && !a.addPlace(0, false) {
		return "", fmt.Errorf("a budget of %d tokens is too small for any answer", options.Budget)
	}
	if len(r.Hits) == 0 {
		return a.String(), nil
	}
	if len(r.Keywords) > 0 {
		a.add(headSection, 1, "keywords: "+strings.Join(r.Keywords, ", ")+"\n")
	}
	places := 1
	for places < len(r.Hits) && a.tokensLeft > options.Budget*3/4 && a.addPlace(places, false) {
		places++
	}
	// An excerpt of the best body leaves room for the rest.
	a.addBody(0, max(a.tokensLeft*3/5, min(a.tokensLeft, 300)))
	if local, ok := source.(retrieval.Local); ok {
		a.addNeighbors(local, options.Redact)
		occurrences, err := local.Exact(r, options.Redact)
		if err != nil {
			return "", err
		}
		a.addMatches(occurrences)
	}
	for i := 1; i < places && !r.Weak; i++ {
		// The runners-up are worth an excerpt, and the rest only if they fit whole.
		share := 0
		if i <= 2 {
			share = a.tokensLeft * 2 / 3
		}
		a.addBody(i, share)
	}
	for i := range r.Hits {
		if !a.shown[i] && !a.addPlace(i, true) && !a.addPlace(i, false) {
			break
		}
	}
	return a.String(), nil
}

type answer struct {
	page
	*retrieval.Result
	shown []bool // the hits whose bodies are on the page
}

// addPlace lists a hit, in place of its earlier listing.
func (a *answer) addPlace(i int, withLine bool) bool {
	h := &a.Hits[i]
	text := heading(h)
	if withLine {
		text += "  " + readers.Cut(strings.TrimSpace(cmp.Or(h.BestLine(a.Query), declaration(h)).Text), previewRunes)
	}
	a.remove(placesSection, i)
	return a.add(placesSection, i, text+"\n")
}

// addBody shows a hit whole if it fits, or else within excerptTokens.
func (a *answer) addBody(i, excerptTokens int) {
	h := &a.Hits[i]
	b := newBody(h)
	if a.shown[i] = a.add(bodiesSection, i, b.whole()); !a.shown[i] && excerptTokens > 0 {
		if text := b.excerpt(h.BestLine(a.Query).Number, excerptTokens, a.bytesLeft); text != "" {
			a.shown[i] = a.add(bodiesSection, i, text)
		}
	}
}

const matchesShown = 3

func (a *answer) addMatches(all []retrieval.Occurrences) {
	for i, o := range all {
		lines := slices.DeleteFunc(o.Lines, func(line retrieval.FileLine) bool {
			h := &a.Hits[0]
			return a.shown[0] && line.Path == h.Path && h.Start <= line.Number && line.Number <= h.End
		})
		if len(lines) == 0 {
			continue
		}
		text := "matches of " + readers.Cut(o.Literal, 40) + ":\n"
		if len(lines) > matchesShown {
			text = fmt.Sprintf("matches of %s (%d of %d):\n", readers.Cut(o.Literal, 40), matchesShown, len(lines))
		}
		for _, line := range lines[:min(len(lines), matchesShown)] {
			text += fmt.Sprintf("%s:%d %s\n", readers.Printable(line.Path), line.Number, readers.Cut(line.Text, previewRunes))
		}
		a.add(matchesSection, i, text)
	}
}
