package bench

import (
	"math"
	"slices"
)

// A longer hit would overlap a gold span without pointing at it.
const maxSpanLines = 120

// Hit is one search result. The metrics take hits best first, and give 0 to 1.
type Hit struct {
	Path       string
	Start, End int
	Text       string
}

// goldRanks returns the ranks of the gold files among the distinct files of
// hits, ascending from 1, and how many gold files there are.
func goldRanks(hits []Hit, gold []Gold) (ranks []int, wanted int) {
	isGold, seen := map[string]bool{}, map[string]bool{}
	for _, g := range gold {
		isGold[g.Path] = true
	}
	for _, hit := range hits {
		if !seen[hit.Path] {
			if seen[hit.Path] = true; isGold[hit.Path] {
				ranks = append(ranks, len(seen))
			}
		}
	}
	return ranks, len(isGold)
}

// Rank is the place of the first gold file among the distinct files, from 1, or 0 if there is none.
func Rank(hits []Hit, gold []Gold) int {
	if ranks, _ := goldRanks(hits, gold); len(ranks) > 0 {
		return ranks[0]
	}
	return 0
}

// NDCG is the normalised discounted gain of the top k files, with a gain of 1 for each gold file.
func NDCG(hits []Hit, gold []Gold, k int) float64 {
	ranks, wanted := goldRanks(hits, gold)
	var gain, ideal float64
	for rank := 1; rank <= k; rank++ {
		discount := 1 / math.Log2(float64(rank+1))
		if slices.Contains(ranks, rank) {
			gain += discount
		}
		if rank <= wanted {
			ideal += discount
		}
	}
	return gain / ideal
}

// ReciprocalRank is one over the rank of the first gold file, if that is in the top k. Its mean is MRR.
func ReciprocalRank(hits []Hit, gold []Gold, k int) float64 {
	if rank := Rank(hits, gold); rank > 0 && rank <= k {
		return 1 / float64(rank)
	}
	return 0
}

// Accuracy is 1 if every gold file is in the top k files.
func Accuracy(hits []Hit, gold []Gold, k int) float64 {
	ranks, wanted := goldRanks(hits, gold)
	return oneIf(len(ranks) == wanted && ranks[wanted-1] <= k)
}

// FileHit is 1 if any gold file is in the top k files.
func FileHit(hits []Hit, gold []Gold, k int) float64 {
	return oneIf(ReciprocalRank(hits, gold, k) > 0)
}

// SpanHit is 1 if one of the top k hits overlaps a gold span. It means something only where HasSpans.
func SpanHit(hits []Hit, gold []Gold, k int) float64 {
	return oneIf(slices.ContainsFunc(hits[:min(k, len(hits))], func(hit Hit) bool { return OnSpan(hit, gold) }))
}

// HasSpans reports whether any of gold names lines.
func HasSpans(gold []Gold) bool {
	return slices.ContainsFunc(gold, func(g Gold) bool { return g.Start > 0 })
}

// OnSpan reports whether hit is at most 120 lines and overlaps a gold span.
func OnSpan(hit Hit, gold []Gold) bool {
	return hit.End-hit.Start < maxSpanLines && slices.ContainsFunc(gold, func(g Gold) bool {
		return g.Path == hit.Path && g.Start > 0 && hit.Start <= g.End && g.Start <= hit.End
	})
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
