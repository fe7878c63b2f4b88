package compose

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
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

// Hits says how many hits an answer of this budget can use: a short body may be worth showing from below the list.
func Hits(budget int) int { return 2 * maxPlaces(budget) }

func maxPlaces(budget int) int { return min(max(8, budget/250), 40) }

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
	keywords := r.Keywords()
	local, isLocal := source.(retrieval.Local)
	var navigator *navigate.Navigator
	if isLocal {
		navigator = navigate.New(local.Snapshot, options.Redact)
		joined := *r
		joined.Hits = joinParts(navigator, r.Hits)
		r = &joined
	}
	a := answer{
		page:   page{budget: options.Budget, tokensLeft: options.Budget, bytesLeft: cmp.Or(options.MaxBytes, math.MaxInt)},
		Result: r,
		shown:  make([]extent, len(r.Hits)),
	}
	if !a.add(headSection, 0, preface(r)) || len(r.Hits) > 0 && !a.addPlace(0, false) {
		return "", fmt.Errorf("a budget of %d tokens is too small for any answer", options.Budget)
	}
	if len(r.Hits) == 0 {
		return a.String(), nil
	}
	if len(keywords) > 0 {
		a.add(headSection, 1, "keywords: "+strings.Join(keywords, ", ")+"\n")
	}
	listed := min(len(r.Hits), maxPlaces(options.Budget))
	for i := 1; i < listed && a.tokensLeft > options.Budget*3/4 && a.addPlace(i, false); {
		i++
	}
	a.addBody(0, min(a.tokensLeft, bestTokens))
	var occurrences []retrieval.Occurrences
	if isLocal {
		a.addNeighbors(navigator)
		var err error
		if occurrences, err = local.Exact(r, options.Redact); err != nil {
			return "", err
		}
	}
	a.addMatches(occurrences)
	if !r.Weak {
		a.addBodies()
		a.addMatches(occurrences) // less those that the bodies now show
	}
	for i := range listed {
		if (a.shown[i] != hidden || !a.addPlace(i, true)) && !a.addPlace(i, false) {
			break
		}
	}
	return a.String(), nil
}

type answer struct {
	page
	*retrieval.Result
	shown []extent
}

// isReport tells a pasted report from a question.
func (a *answer) isReport() bool { return strings.Count(strings.TrimSpace(a.Request.Text), "\n") >= 3 }

// addPlace lists a hit, in place of its earlier listing.
func (a *answer) addPlace(i int, withLine bool) bool {
	h := &a.Hits[i]
	text := heading(h)
	if withLine {
		text += "  " + readers.Cut(strings.TrimSpace(cmp.Or(h.BestLine(a.Query), declaration(h)).Text), previewRunes)
	}
	return a.add(placesSection, i, text+"\n")
}
