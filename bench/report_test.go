package bench

import (
	"fmt"
	"slices"
	"testing"
)

func TestIntervals(t *testing.T) {
	outcomes := make([]float64, 100)
	var ranks []float64
	for i := range outcomes {
		outcomes[i] = oneIf(i < 80)
		ranks = append(ranks, float64(100-i))
	}
	for _, c := range []struct{ got, want Estimate }{
		{mean(outcomes), Estimate{0.8, 0.7112, 0.8666}}, // Wilson's interval for 80 of 100
		{mean([]float64{1}), Estimate{1, 0.2065, 1}},
		{median(ranks), Estimate{50.5, 40, 61}},
		{median([]float64{7}), Estimate{7, 7, 7}},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestTokensStopAtTheFirstRightHit(t *testing.T) {
	hits := []Hit{{"x", 1, 1, "one"}, {"a", 1, 1, "one two"}, {"a", 9, 9, "one two three"}, {"b", 1, 1, "more"}}
	for gold, want := range map[Gold]float64{{Path: "a"}: 3, {Path: "a", Start: 9, End: 9}: 6, {Path: "c"}: 0} {
		got, found := score(Query{Gold: []Gold{gold}}, answer{hits: hits}).Values[tokensRead]
		if got != want || found != (want > 0) {
			t.Errorf("%v: %v tokens, want %v", gold, got, want)
		}
	}
}

// ranked reports on queries of one kind whose answers came at the given ranks.
func ranked(kind string, ranks ...int) (results []Result) {
	for i, rank := range ranks {
		var hits []Hit
		for place := rank - 1; place >= 0; place-- {
			hits = append(hits, Hit{Path: fmt.Sprint(place), Start: 1, End: 1})
		}
		results = append(results, score(Query{ID: fmt.Sprint(i), Kind: kind, Gold: []Gold{{Path: "0", Start: 1, End: 1}}}, answer{hits: hits}))
	}
	return results
}

func TestRealDrops(t *testing.T) {
	// Of n queries at rank 2, the first few move.
	run := func(kind string, n int, moved ...int) []Result {
		return ranked(kind, append(moved, slices.Repeat([]int{2}, n-len(moved))...)...)
	}
	for name, c := range map[string]struct {
		before, after []Result
		moves         int
		drops         []string
	}{
		"no change":           {run("a", 70), run("a", 70), 0, nil},
		"two queries lost":    {run("a", 70), run("a", 70, 0, 0), 2, nil},
		"a shuffle":           {run("a", 70), run("a", 70, 0, 1, 9, 1, 5, 1, 0, 3), 8, nil},
		"a gain":              {run("a", 70), run("a", 70, 1, 1, 1, 1, 1, 1), 6, nil},
		"a trifle":            {run("a", 700), run("a", 700, 3, 3, 3, 3, 3, 3), 6, nil},
		"many slip":           {run("a", 70), run("a", 70, 3, 4, 3, 5, 1, 3, 6, 0, 9), 9, []string{"all"}},
		"a small set is lost": {run("a", 3), run("a", 3, 0, 0, 0), 3, []string{"all"}},
		"one kind collapses": {
			append(run("a", 10), run("b", 5)...),
			append(run("a", 10, 1, 1, 1, 1, 1, 1, 1, 1, 1), run("b", 5, 0, 0, 0, 0, 0)...), 14, []string{"b"},
		},
	} {
		report := newReport(c.after)
		if err := report.Compare(newReport(c.before)); err != nil {
			t.Fatal(err)
		}
		if got := report.Comparison; len(got.Moves) != c.moves || !slices.Equal(got.Drops, c.drops) {
			t.Errorf("%s: %d moves and drops %q, want %d and %q", name, len(got.Moves), got.Drops, c.moves, c.drops)
		}
	}
	if newReport(run("a", 3)).Compare(newReport(run("b", 3))) == nil {
		t.Error("compared with a baseline of other queries")
	}
}
