package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/bench"
)

type mean struct{ sum, n float64 }

func (m *mean) add(x float64) { m.sum, m.n = m.sum+x, m.n+1 }

func (m mean) String() string {
	if m.n == 0 {
		return "    -"
	}
	return fmt.Sprintf("%.3f", m.sum/m.n)
}

type figures struct{ ndcg, top1, top5, file, span, spanRank, nominated, weak mean }

func measure(cases []*labelled, group func(*labelled) string) map[string]*figures {
	groups := make(map[string]*figures)
	for _, c := range cases {
		name := group(c)
		if groups[name] == nil {
			groups[name] = new(figures)
		}
		f, gold := groups[name], c.Query.Gold
		if c.weak && (c.isElsewhere() || bench.FileHit(c.hits, gold, 5) == 1) {
			f.weak.add(1)
		} else if c.isElsewhere() || bench.FileHit(c.hits, gold, 5) == 1 {
			f.weak.add(0)
		}
		if c.isElsewhere() {
			continue
		}
		f.ndcg.add(bench.NDCG(c.hits, gold, 10))
		f.top1.add(bench.Accuracy(c.hits, gold, 1))
		f.top5.add(bench.Accuracy(c.hits, gold, 5))
		f.file.add(bench.FileHit(c.hits, gold, 5))
		f.nominated.add(math.Min(1, float64(len(c.goldFiles))))
		if bench.HasSpans(gold) {
			f.span.add(bench.SpanHit(c.hits, gold, 5))
			f.spanRank.add(max(0, 1/float64(1+spanRank(c))))
		}
	}
	return groups
}

func spanRank(c *labelled) int {
	if i := slices.IndexFunc(c.hits, func(h bench.Hit) bool { return bench.OnSpan(h, c.Query.Gold) }); i >= 0 {
		return i
	}
	return math.MaxInt32
}

func setAndFamily(c *labelled) string { return c.Set + " " + c.family() }

// report prints the figures of each set. "weak" is the share of answered
// queries, or of those put elsewhere, for which nothing is said to match well.
func report(cases []*labelled, misses string) {
	fmt.Printf("%-34s %5s NDCG  Acc@1 Acc@5 file5 span5 nomin weak\n", "set", "n")
	groups := measure(cases, setAndFamily)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		f := groups[name]
		fmt.Printf("%-34s %5.0f %v %v %v %v %v %v %v\n", name, max(f.ndcg.n, f.weak.n), f.ndcg, f.top1, f.top5, f.file, f.span, f.nominated, f.weak)
	}
	fmt.Printf("%-30s %s\n", "all signals", summary(cases))
	for _, c := range cases {
		if c.Set == misses && (bench.ReciprocalRank(c.hits, c.Query.Gold, 2) == 0 || bench.HasSpans(c.Query.Gold) && spanRank(c) >= 5) {
			fmt.Printf("\n%s: %.200q\n  want %v, file rank %d\n", c.Query.ID, c.Query.Text, c.Query.Gold, bench.Rank(c.hits, c.Query.Gold))
			for _, h := range c.hits[:min(3, len(c.hits))] {
				fmt.Printf("  got  %s:%d %s\n", h.Path, h.Start, h.Text)
			}
		}
	}
}

// summary gives each family's NDCG@10 and reciprocal rank of the right span, and the mean of them all.
func summary(cases []*labelled) string {
	groups := measure(cases, (*labelled).family)
	var b strings.Builder
	var overall mean
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		f := groups[name]
		fmt.Fprintf(&b, " %.4s %v", name, f.ndcg)
		overall.add(f.ndcg.sum / f.ndcg.n)
		if f.spanRank.n > 0 {
			fmt.Fprintf(&b, "/%v", f.spanRank)
			overall.add(f.spanRank.sum / f.spanRank.n)
		}
	}
	return fmt.Sprintf("%.4f %s", overall.sum/overall.n, b.String())
}
