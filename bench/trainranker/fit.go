package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

const (
	batchSize = 32
	epochs    = 24
	firstRate = 0.08
	// The sets of weights are drawn towards each other, and more weakly towards zero.
	together, shrink = 0.0005, 0.00003
	// How much finding the right definition counts beside finding the right file.
	spanShare = 0.7
)

type parameters [rank.Shapes]rank.Weights

// fit minimises a softmax loss over each query's files and one over the right files' chunks, by Adam.
func fit(cases []*labelled, without []rank.Signal) *rank.Model {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *labelled) bool { return len(c.goldFiles) == 0 || c.misleads() })
	random := rand.New(rand.NewPCG(1, 2))
	var w, mean, square parameters
	var t trainer
	step, steps := 0.0, float64(epochs*(len(cases)/batchSize+1))
	for range epochs {
		random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
		for batch := range slices.Chunk(cases, batchSize) {
			var gradient parameters
			for _, c := range batch {
				t.addGradient(&gradient, &w, c)
			}
			step++
			rate := float32(firstRate * (1 - step/(steps+1)) * math.Sqrt(1-math.Pow(0.99, step)) / (1 - math.Pow(0.9, step)))
			for s := range rank.Signals {
				var centre float32
				for k := range w {
					centre += w[k][s] / rank.Shapes
				}
				for k := range w {
					g := gradient[k][s]/batchSize + together*(w[k][s]-centre) + shrink*w[k][s]
					mean[k][s] += 0.1 * (g - mean[k][s])
					square[k][s] += 0.01 * (g*g - square[k][s])
					w[k][s] -= rate * mean[k][s] / (float32(math.Sqrt(float64(square[k][s]))) + 1e-4)
					// Some sets avoid the answer's own words, which must not teach that a match is bad.
					if w[k][s] < 0 && !rank.Signal(s).IsPrior() || slices.Contains(without, rank.Signal(s)) {
						w[k][s] = 0
					}
				}
			}
		}
	}
	model := &rank.Model{Signals: make(map[string]rank.Shape)}
	for s := range rank.Signals {
		var shape rank.Shape
		for k := range shape {
			shape[k] = round(w[k][s])
		}
		model.Signals[rank.Signal(s).String()] = shape
	}
	return model
}

func round(x float32) float32 { return float32(math.Round(float64(x)*100) / 100) }

// trainer is scratch space.
type trainer struct {
	fileScores, rowScores []float32
	bestRow               []int
}

// addGradient adds one query's. A file scores as its best chunk does.
func (t *trainer) addGradient(gradient, all *parameters, c *labelled) {
	var w, g rank.Weights
	for k, share := range c.parsed.Shape() {
		for s := range w {
			w[s] += share * all[k][s]
		}
	}
	files := c.features.Files
	t.fileScores, t.bestRow, t.rowScores = t.fileScores[:0], t.bestRow[:0], t.rowScores[:0]
	for range files {
		t.fileScores, t.bestRow = append(t.fileScores, -1e9), append(t.bestRow, -1)
	}
	var base float32
	hasSpans := false
	for i := range c.rows {
		r := &c.rows[i]
		if i == 0 || r.file != c.rows[i-1].file {
			base = w.OfFile(&files[r.file])
		}
		score := base + w.OfChunk(&r.values)
		if t.rowScores = append(t.rowScores, score); score > t.fileScores[r.file] {
			t.fileScores[r.file], t.bestRow[r.file] = score, i
		}
		hasSpans = hasSpans || r.gold
	}

	// From here on the scores hold the loss's slope by each score.
	softmax(t.fileScores)
	for _, file := range c.goldFiles {
		t.fileScores[file] -= 1 / float32(len(c.goldFiles))
	}
	if hasSpans {
		for i := range c.rows {
			if !c.rows[i].rival {
				t.rowScores[i] = -1e9
			}
		}
		softmax(t.rowScores)
		right := float32(1e-12)
		for i := range c.rows {
			if c.rows[i].gold {
				right += t.rowScores[i]
			}
		}
		for i := range c.rows {
			if c.rows[i].gold {
				t.rowScores[i] -= t.rowScores[i] / right
			}
			t.rowScores[i] *= spanShare
		}
	} else {
		clear(t.rowScores)
	}
	for file, i := range t.bestRow {
		if i >= 0 {
			t.rowScores[i] += t.fileScores[file]
		}
	}
	clear(t.fileScores)
	for i, slope := range t.rowScores {
		t.fileScores[c.rows[i].file] += slope
		addScaled(g[:rank.ChunkSignals], c.rows[i].values[:], slope)
	}
	for file, slope := range t.fileScores {
		addScaled(g[rank.ChunkSignals:], files[file][:], slope)
	}
	for k, share := range c.parsed.Shape() {
		addScaled(gradient[k][:], g[:], share*c.weight)
	}
}

func addScaled(sum, values []float32, scale float32) {
	if scale > 1e-5 || scale < -1e-5 {
		for i, value := range values {
			sum[i] += scale * value
		}
	}
}

func softmax(scores []float32) {
	top := slices.Max(scores)
	var sum float32
	for i, score := range scores {
		scores[i] = float32(math.Exp(float64(score - top)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

// falseAlarms is the share of well-answered concept questions that may be called weak.
const falseAlarms = 0.04

// fitConfidence tells answered queries from those put to another repository, by logistic regression.
func fitConfidence(cases []*labelled) map[string]float32 {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *labelled) bool {
		return !c.isElsewhere() && (bench.FileHit(c.hits, c.Query.Gold, 5) == 0 || c.family() == "commit" || c.family() == "issue")
	})
	if len(cases) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(cases[0].evidence))
	values := make([][]float32, len(cases))
	for i, c := range cases {
		for _, name := range names {
			values[i] = append(values[i], c.evidence[name])
		}
	}
	w, velocity := make([]float32, len(names)), make([]float32, len(names))
	score := func(i int) (sum float32) {
		for j, value := range values[i] {
			sum += w[j] * value
		}
		return sum
	}
	for range 1500 {
		for j := range velocity {
			velocity[j] *= 0.98
		}
		for i, c := range cases {
			slope := float32(1 / (1 + math.Exp(-float64(score(i)))))
			if !c.isElsewhere() {
				slope--
			}
			addScaled(velocity, values[i], -slope/float32(len(cases)))
		}
		addScaled(w, velocity, 1)
	}
	var answered []float32
	for i, c := range cases {
		if !c.isElsewhere() && c.family() == "concept" {
			answered = append(answered, score(i))
		}
	}
	weights := make(map[string]float32)
	for j, name := range names {
		weights[name] = round(w[j])
	}
	if slices.Sort(answered); len(answered) > 0 {
		weights["bias"] = round(weights["bias"] - answered[int(falseAlarms*float64(len(answered)))])
	}
	return weights
}
