package bench

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

// Report is the outcome of a run. As JSON, it is also a later run's baseline.
type Report struct {
	Groups  []Group  `json:"groups"`
	Queries []Result `json:"queries"`
	// Comparison is set when there was a baseline.
	Comparison *Comparison `json:"comparison,omitempty"`
}

// Result is how one query fared.
type Result struct {
	ID       string `json:"id"`
	Kind     string `json:"kind"`
	Repo     string `json:"repo,omitempty"`
	Language string `json:"language"`  // of the first gold file
	Rank     int    `json:"rank"`      // of the first gold file; 0 if not found
	SpanRank int    `json:"span_rank"` // of the first hit on a gold span; 0 if not found
	// Values holds each metric that applies to the query.
	Values map[string]float64 `json:"values"`
}

// Group is the summary of all queries, or those of one kind or language.
type Group struct {
	By      string              `json:"by"` // "all", "kind" or "language"
	Name    string              `json:"name"`
	Queries int                 `json:"queries"`
	Values  map[string]Estimate `json:"values"`
}

// Estimate is a figure with its 95% confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// The names of the metrics. The last two are summarised by their medians, and the others by their means.
const (
	ndcg10       = "ndcg@10"
	mrr          = "mrr"
	acc1         = "acc@1"
	acc5         = "acc@5"
	hit5         = "hit@5"
	spanHit5     = "span_hit@5"
	weak         = "weak" // the answer said that nothing matches well
	tokensRead   = "tokens"
	milliseconds = "ms"
)

// metrics is the order of a report's columns.
var metrics = []string{ndcg10, mrr, acc1, acc5, hit5, spanHit5, weak, tokensRead, milliseconds}

// answer is what the engine did with a query.
type answer struct {
	hits    []Hit
	weak    bool
	latency time.Duration
}

func score(q Query, a answer) Result {
	hits := a.hits
	r := Result{
		ID: q.ID, Kind: q.Kind, Repo: q.Repo, Language: syntax.Language(q.Gold[0].Path),
		Rank:     Rank(hits, q.Gold),
		SpanRank: 1 + slices.IndexFunc(hits, func(hit Hit) bool { return OnSpan(hit, q.Gold) }),
		Values: map[string]float64{
			ndcg10:       round(NDCG(hits, q.Gold, 10)),
			mrr:          round(ReciprocalRank(hits, q.Gold, 10)),
			acc1:         Accuracy(hits, q.Gold, 1),
			acc5:         Accuracy(hits, q.Gold, 5),
			hit5:         FileHit(hits, q.Gold, 5),
			weak:         oneIf(a.weak),
			milliseconds: round(a.latency.Seconds() * 1000),
		},
	}
	read := r.SpanRank
	if HasSpans(q.Gold) {
		r.Values[spanHit5] = SpanHit(hits, q.Gold, 5)
	} else {
		read = 1 + slices.IndexFunc(hits, func(hit Hit) bool { return Rank([]Hit{hit}, q.Gold) > 0 })
	}
	for _, hit := range hits[:read] {
		r.Values[tokensRead] += float64(tokens.Count(hit.Text))
	}
	return r
}

func newReport(results []Result) *Report {
	report := &Report{Queries: results, Groups: []Group{summarize("all", "all", results)}}
	add := func(by string, key func(Result) string) {
		groups := groupBy(results, key)
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			report.Groups = append(report.Groups, summarize(by, name, groups[name]))
		}
	}
	add("kind", func(r Result) string { return r.Kind })
	add("language", func(r Result) string { return r.Language })
	return report
}

func summarize(by, name string, results []Result) Group {
	group := Group{by, name, len(results), map[string]Estimate{}}
	for _, metric := range metrics {
		var values []float64
		for _, r := range results {
			if value, ok := r.Values[metric]; ok {
				values = append(values, value)
			}
		}
		switch {
		case len(values) == 0:
		case metric == tokensRead || metric == milliseconds:
			group.Values[metric] = median(values)
		default:
			group.Values[metric] = mean(values)
		}
	}
	return group
}

// z95 is how many standard errors a 95% interval reaches to each side.
const z95 = 1.96

// mean gives Wilson's interval, with the values' own variance so that it suits
// any scores from 0 to 1. Unlike the normal one, it stays wide when a few queries all agree.
func mean(values []float64) Estimate {
	n := float64(len(values))
	var average, variance float64
	for _, v := range values {
		average += v / n
	}
	for _, v := range values {
		variance += (v - average) * (v - average) / n
	}
	shrink := 1 + z95*z95/n
	centre := (average + z95*z95/(2*n)) / shrink
	reach := z95 * math.Sqrt(variance/n+z95*z95/(4*n*n)) / shrink
	return Estimate{round(average), round(max(0, centre-reach)), round(min(1, centre+reach))}
}

// median takes its interval from the order statistics.
func median(values []float64) Estimate {
	slices.Sort(values)
	last := len(values) - 1
	low := max(0, int((float64(last)-z95*math.Sqrt(float64(len(values))))/2))
	return Estimate{round((values[last/2] + values[(last+1)/2]) / 2), values[low], values[last-low]}
}

// round keeps reports short, and equal on processors that differ in their last bits.
func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
