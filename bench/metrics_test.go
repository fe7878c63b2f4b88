package bench

import (
	"math"
	"testing"
)

func TestMetrics(t *testing.T) {
	hits := []Hit{{Path: "x"}, {Path: "x"}, {Path: "a", Start: 1, End: 121}, {Path: "y"}, {Path: "a", Start: 20, End: 139}, {Path: "b"}}
	gold := []Gold{{Path: "a", Start: 10, End: 20}, {Path: "a", Start: 500, End: 510}, {Path: "b"}} // files 2 and 4
	for name, c := range map[string]struct{ got, want float64 }{
		"NDCG@10":        {NDCG(hits, gold, 10), (0.63093 + 0.43068) / 1.63093},
		"NDCG@3":         {NDCG(hits, gold, 3), 0.63093 / 1.63093},
		"NDCG of none":   {NDCG(nil, gold, 10), 0},
		"RR@10":          {ReciprocalRank(hits, gold, 10), 0.5},
		"Acc@3":          {Accuracy(hits, gold, 3), 0},
		"Acc@4":          {Accuracy(hits, gold, 4), 1},
		"Acc, one found": {Accuracy(hits[:5], gold, 10), 0},
		"Hit@1":          {FileHit(hits, gold, 1), 0},
		"Hit@2":          {FileHit(hits, gold, 2), 1},
		"span too long":  {SpanHit(hits, gold, 4), 0},
		"span":           {SpanHit(hits, gold, 5), 1},
		"no span":        {SpanHit(hits[5:], gold, 5), 0},
	} {
		if math.Abs(c.got-c.want) > 1e-4 {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
}
