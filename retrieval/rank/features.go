// Package rank is the second stage of a search: a linear model over named
// signals. It takes candidates and corpus statistics as plain data, wherever they were stored.
package rank

import (
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/index/terms"
)

// Candidate is a file that the first stage nominated.
type Candidate struct {
	document.Document
	History history.Signals
	// Repo and Revision are set for a file of a team's index.
	Repo, Revision string
	// Embedder holds what an embedding server's model adds to each chunk's score, or is nil.
	Embedder []float32
}

// ChunkValues and FileValues hold the values of signals.
type (
	ChunkValues [ChunkSignals]float32
	FileValues  [FileSignals]float32
)

// Features holds every signal of a query's candidates.
type Features struct {
	Files  []FileValues
	Chunks []ChunkValues
	// Starts[i] is where file i's chunks begin. A last entry ends them.
	Starts []int
}

// ChunksOf returns the values of one file's chunks.
func (f *Features) ChunksOf(file int) []ChunkValues { return f.Chunks[f.Starts[file]:f.Starts[file+1]] }

type weightedFrame struct {
	Frame
	weight float32
}

// extractor holds what is worked out once for a query, and scratch space.
type extractor struct {
	matcher
	query *Query
	// By term, times the term's weight: rarity among chunks and among files, and a share of the query's meaning.
	idf, fileIDF, importance [MaxTerms]float32
	totalIDF                 float32
	telling                  float32 // the IDF of a word that few chunks hold
	chunkLength, fileLength  float32
	nameWeights              []float32
	frameWeights             []float32

	// Of the file at hand.
	inChunk, inFile [MaxTerms]tally
	inPath          [MaxTerms]float32
	pathCoverage    float32
	frames          []weightedFrame
}

var extractors = sync.Pool{New: func() any { return new(extractor) }}

// Extract computes the signals, reusing f's memory.
func (f *Features) Extract(q *Query, corpus Corpus, candidates []Candidate) {
	f.Starts = append(f.Starts[:0], 0)
	for i := range candidates {
		f.Starts = append(f.Starts, f.Starts[i]+len(candidates[i].Chunks))
	}
	f.Files = zeroed(f.Files, len(candidates))
	f.Chunks = zeroed(f.Chunks, f.Starts[len(candidates)])
	// A file's signals need no other file's, so two workers share them. More would each compare the same words again.
	var next atomic.Int32
	work := func() {
		x := extractors.Get().(*extractor)
		x.prepare(q, corpus, candidates)
		for file := int(next.Add(1)) - 1; file < len(candidates); file = int(next.Add(1)) - 1 {
			x.extract(&f.Files[file], f.ChunksOf(file), &candidates[file])
		}
		extractors.Put(x) // not deferred: after a panic its tallies are not zero
	}
	var helper conc.WaitGroup
	if len(candidates) > 1 {
		helper.Go(func() {
			debug.SetPanicOnFault(true) // candidates may be mapped from a file that is cut; the caller recovers
			work()
		})
	}
	func() {
		defer helper.Wait()
		work()
	}()
	f.scale()
	f.lendCallers(candidates)
}

func (x *extractor) extract(file *FileValues, chunks []ChunkValues, c *Candidate) {
	x.pathSignals(file, c)
	matches := x.find(c.Tokens)
	for i := range c.Chunks {
		n := 0
		for n < len(matches) && matches[n].at < c.Chunks[i].Tokens.End {
			n++
		}
		x.chunkSignals(&chunks[i], c, i, matches[:n])
		matches = matches[n:]
	}
	x.fileSignals(file, c, chunks)
}

func zeroed[T any](values []T, n int) []T {
	values = slices.Grow(values[:0], n)[:n]
	clear(values)
	return values
}

func (x *extractor) prepare(q *Query, corpus Corpus, candidates []Candidate) {
	x.query = q
	x.reset(q)
	x.chunkLength = float32(corpus.Tokens+1) / float32(corpus.Chunks+1)
	x.fileLength = float32(corpus.Tokens+1) / float32(corpus.Files+1)
	x.telling = IDF(1+corpus.Chunks/1000, corpus.Chunks+1)

	var total float32
	x.totalIDF = 1e-6
	for i, t := range q.Terms {
		spread := corpus.Spread[t.ID]
		x.idf[i] = t.Weight * IDF(spread.Chunks, corpus.Chunks)
		x.fileIDF[i] = t.Weight * IDF(spread.Files, corpus.Files)
		// A word that the project lacks is not rare there, only foreign: it counts as a telling one.
		x.importance[i] = min(x.idf[i], t.Weight*x.telling)
		if spread.Chunks > 0 {
			x.totalIDF += x.idf[i]
		} else if t.Guessed {
			x.importance[i] = 0
		}
		total += x.importance[i]
	}
	for i := range q.Terms {
		x.importance[i] /= max(total, 1e-6)
	}

	x.nameWeights = x.nameWeights[:0]
	for _, n := range q.Names {
		weight := float32(1)
		if !q.isName {
			weight = x.rarity(n.Name, corpus) * (0.6 + 0.4*indicator(n.InTitle))
		}
		x.nameWeights = append(x.nameWeights, weight)
	}
	// Frames of other projects do not count, so the innermost of this one's has weight 1.
	x.frameWeights = x.frameWeights[:0]
	inside := float32(0)
	for _, f := range q.Frames {
		x.frameWeights = append(x.frameWeights, 1/float32(math.Sqrt(float64(1+inside))))
		inside += indicator(slices.ContainsFunc(candidates, func(c Candidate) bool { return PathMatch(f.Path, c.Path) > 0.5 }))
	}
}

// rarity is 1 for a name that few chunks hold, and less for one that is everywhere.
func (x *extractor) rarity(name string, corpus Corpus) float32 {
	split := terms.Split(name)
	if len(split) == 0 {
		return 0
	}
	spread := corpus.Spread[document.TermOf(x.query.model, split[len(split)-1].Stem)]
	return min(1, IDF(spread.Chunks, corpus.Chunks)/x.telling)
}

// scale divides each relative signal by its best value.
func (f *Features) scale() {
	var bestChunk ChunkValues
	for i := range f.Chunks {
		for s, value := range &f.Chunks[i] {
			if value > bestChunk[s] {
				bestChunk[s] = value
			}
		}
	}
	var best FileValues
	for i := range f.Files {
		for s, value := range &f.Files[i] {
			best[s] = max(best[s], value)
		}
	}
	for s, top := range slices.Concat(bestChunk[:], best[:]) {
		switch {
		case signals[s].property&relative == 0 || top == 0:
		case s < ChunkSignals:
			for i := range f.Chunks {
				f.Chunks[i][s] *= 1 / top
			}
		default:
			for i := range f.Files {
				f.Files[i][s-ChunkSignals] /= top
			}
		}
	}
}
