package bench

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

const (
	// A smaller loss of mean quality is not worth failing a build for, however sure it is.
	minDrop = 0.01
	// How often a change that only shuffles the ranks may pass for a drop, overall and again among the kinds.
	falseAlarms = 0.05
)

// Comparison is how a run differs from its baseline, on the queries that both have.
type Comparison struct {
	Compared int    `json:"compared"`
	Added    int    `json:"added"`   // queries that the baseline lacks
	Missing  int    `json:"missing"` // queries that only the baseline has
	Moves    []Move `json:"moves"`   // worst first
	// Change is the mean change in quality.
	Change float64 `json:"change"`
	// Drops names what really got worse: "all", or kinds of query.
	Drops []string `json:"drops"`
}

// Move is a query whose quality changed.
type Move struct {
	Before Result  `json:"before"`
	After  Result  `json:"after"`
	Change float64 `json:"change"`
}

// ReadBaseline reads an earlier report's JSON.
func ReadBaseline(path string) (*Report, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _ := textfile.Decode(data)
	var report Report
	if err = json.Unmarshal(text, &report); err == nil && len(report.Queries) == 0 {
		err = errors.New("it has no queries")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not the output of bench --json: %w", path, err)
	}
	return &report, nil
}

// quality is NDCG@10, averaged where there are gold spans with the same discount of the first one's rank.
func (r Result) quality() float64 {
	if _, ok := r.Values[spanHit5]; !ok {
		return r.Values[ndcg10]
	}
	var span float64
	if r.SpanRank > 0 {
		span = 1 / math.Log2(float64(r.SpanRank+1))
	}
	return (r.Values[ndcg10] + span) / 2
}

// Compare sets r's Comparison.
func (r *Report) Compare(baseline *Report) error {
	before := map[[2]string]Result{}
	for _, result := range baseline.Queries {
		before[[2]string{result.Kind, result.ID}] = result
	}
	var pairs []Move
	for _, after := range r.Queries {
		if before, ok := before[[2]string{after.Kind, after.ID}]; ok {
			pairs = append(pairs, Move{before, after, round(after.quality() - before.quality())})
		}
	}
	if len(pairs) == 0 {
		return errors.New("the baseline has none of these queries: make a new one with --json")
	}
	c := &Comparison{Compared: len(pairs), Added: len(r.Queries) - len(pairs), Missing: len(before) - len(pairs), Drops: []string{}}
	change, chance := signFlipTest(pairs)
	if c.Change = round(change); change <= -minDrop && chance < falseAlarms {
		c.Drops = append(c.Drops, "all")
	}
	// One kind's collapse must not hide among the others' gains.
	byKind := groupBy(pairs, func(m Move) string { return m.After.Kind })
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		if change, chance := signFlipTest(byKind[kind]); len(byKind) > 1 && change <= -minDrop && chance < falseAlarms/float64(len(byKind)) {
			c.Drops = append(c.Drops, kind)
		}
	}
	c.Moves = slices.DeleteFunc(pairs, func(m Move) bool { return m.Change == 0 })
	slices.SortStableFunc(c.Moves, func(a, b Move) int { return cmp.Compare(a.Change, b.Change) })
	r.Comparison = c
	return nil
}

// signFlipTest returns the mean change, and the chance of one as low if each
// query were as likely to have moved the other way. One or two losses never reach 5%.
func signFlipTest(pairs []Move) (change, chance float64) {
	var sum, squares float64
	for _, m := range pairs {
		sum += m.Change
		squares += m.Change * m.Change
	}
	if squares == 0 {
		return 0, 1
	}
	return sum / float64(len(pairs)), math.Erfc(-sum/math.Sqrt(2*squares)) / 2
}
