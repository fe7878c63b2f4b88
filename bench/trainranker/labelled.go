package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// labelled is one query with its candidates.
type labelled struct {
	Set   string
	Query bench.Query

	parsed     *rank.Query
	corpus     rank.Corpus
	candidates []rank.Candidate
	features   rank.Features

	// What training sees: the chunks that stand a chance, in order of file.
	rows      []row
	goldFiles []int
	weight    float32

	// The latest answer.
	hits     []bench.Hit
	evidence map[string]float32
	weak     bool
}

type row struct {
	values rank.ChunkValues
	file   int
	gold   bool
	rival  bool // its file is a right one
}

const (
	rowsOverall = 200
	rowsOfAFile = 3
)

func (c *labelled) hit(p rank.Place) bench.Hit {
	d := &c.candidates[p.File]
	chunk := &d.Chunks[p.Chunk]
	return bench.Hit{Path: d.Path, Start: int(chunk.Hit.First), End: int(chunk.Hit.Last), Text: string(d.NameOf(chunk))}
}

func (c *labelled) extract(model *embed.Model) {
	c.parsed = rank.Parse(model, c.Query.Text)
	c.features.Extract(c.parsed, c.corpus, c.candidates)

	// Chunks are thinned by equal weights, so that no fitted weight leaks into another fold.
	var equal rank.Weights
	for s := range rank.ChunkSignals {
		if !rank.Signal(s).IsPrior() {
			equal[s] = 1
		}
	}
	scores := make([]float32, len(c.features.Chunks))
	for i := range scores {
		scores[i] = equal.OfChunk(&c.features.Chunks[i])
	}
	nth := func(scores []float32, n int) float32 {
		sorted := slices.SortedFunc(slices.Values(scores), func(a, b float32) int { return cmp.Compare(b, a) })
		return sorted[min(n, len(sorted))-1]
	}
	if len(scores) == 0 {
		return
	}
	overall := nth(scores, rowsOverall)
	for file := range c.candidates {
		own := scores[c.features.Starts[file]:c.features.Starts[file+1]]
		if len(own) == 0 {
			continue
		}
		isGold := slices.ContainsFunc(c.Query.Gold, func(g bench.Gold) bool { return g.Path == c.candidates[file].Path })
		if isGold {
			c.goldFiles = append(c.goldFiles, file)
		}
		floor := min(overall, nth(own, rowsOfAFile))
		for i, values := range c.features.ChunksOf(file) {
			if gold := isGold && bench.OnSpan(c.hit(rank.Place{File: file, Chunk: i}), c.Query.Gold); gold || own[i] >= floor && own[i] > 0 || i == 0 {
				c.rows = append(c.rows, row{values, file, gold, isGold})
			}
		}
	}
}

// hitsJudged is enough hits for ten distinct files.
const hitsJudged = 50

// answer ranks the candidates as a search would.
func (c *labelled) answer(model *rank.Model) {
	ranked := c.features.Order(c.candidates, model.Weights(c.parsed), hitsJudged, nil)
	c.hits = c.hits[:0]
	for _, h := range ranked {
		c.hits = append(c.hits, c.hit(h.Place))
	}
	c.evidence = c.features.Evidence(c.parsed, ranked)
}

// family is what a query is like, whichever file it came from.
func (c *labelled) family() string {
	if c.Query.Root != "" || slices.Contains([]string{"semantic", "architecture", "symbol"}, c.Query.Kind) {
		return "topic"
	}
	return c.Query.Kind
}

// misleads reports a commit's subject that asks for a test or a page, since only source files are labelled as its answers.
func (c *labelled) misleads() bool {
	return c.family() == "commit" && max(c.parsed.Wants.Test, c.parsed.Wants.Docs) == 1
}

func (c *labelled) isElsewhere() bool { return strings.HasSuffix(c.Set, elsewhereSuffix) }

// Queries that are nearly all answered have little to teach, and topics are what agents ask most.
var familyWeights = map[string]float32{"function": 0.3, "symptom": 0.5, "topic": 1.5}

// balance keeps a family of queries that is cheap to make from drowning the others.
func balance(cases []*labelled) {
	sizes := make(map[string]float64)
	for _, c := range cases {
		if !c.isElsewhere() {
			sizes[c.family()]++
		}
	}
	for _, c := range cases {
		c.weight = float32(20/math.Sqrt(sizes[c.family()])) * cmp.Or(familyWeights[c.family()], 1)
	}
}
