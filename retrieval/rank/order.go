package rank

import (
	"bytes"
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
)

// Place is one chunk of one candidate.
type Place struct{ File, Chunk int }

// Hit is a ranked place.
type Hit struct {
	Place
	Score float32
	// Copies are near-identical places that are folded into this one.
	Copies []Place
}

// Each further hit in a file gives up this share of the spread of the files'
// scores, so that one large file does not fill the page.
const repeatPenalty = 0.08

// Order returns the best hits. Ties go to the earlier candidate.
func (f *Features) Order(candidates []Candidate, w *Weights, limit int, admit func(Place) bool) []Hit {
	// Each file offers its best chunk that is left, and the best offer wins.
	scores := make([]float32, len(f.Chunks))
	offers := make([]Hit, len(candidates))
	taken := make([]float32, len(candidates))
	none := float32(math.Inf(-1))
	var penalty float32
	offer := func(file int) {
		offers[file] = Hit{Place: Place{file, 0}, Score: none}
		for i, score := range scores[f.Starts[file]:f.Starts[file+1]] {
			if score -= taken[file] * penalty; score > offers[file].Score {
				offers[file].Chunk, offers[file].Score = i, score
			}
		}
	}
	var firsts []float32
	lexical, dense := w.uses()
	for file := range candidates {
		base := w.OfFile(&f.Files[file])
		for i := f.Starts[file]; i < f.Starts[file+1]; i++ {
			scores[i] = none
			if f.related(i, file, lexical, dense) || candidates[file].added(i-f.Starts[file]) > 0 {
				scores[i] = base + w.OfChunk(&f.Chunks[i]) + candidates[file].added(i-f.Starts[file])
			}
		}
		if offer(file); offers[file].Score != none {
			firsts = append(firsts, offers[file].Score)
		}
	}
	if len(firsts) == 0 {
		return nil
	}
	slices.Sort(firsts)
	penalty = repeatPenalty * (firsts[len(firsts)-1] - firsts[max(0, len(firsts)-20)])

	var hits []Hit
	// Going a little past the limit finds the copies of the last hits.
	for spare := maxSpare; spare > 0; {
		next := slices.MaxFunc(offers, func(a, b Hit) int { return cmp.Compare(a.Score, b.Score) })
		if next.Score == none {
			break
		}
		scores[f.Starts[next.File]+next.Chunk] = none
		if len(hits) == limit {
			spare--
		}
		if (admit == nil || admit(next.Place)) && !fold(hits, next.Place, candidates) && len(hits) < limit {
			hits = append(hits, next)
			taken[next.File]++
		}
		offer(next.File)
	}
	return hits
}

const maxSpare = 10

func (c *Candidate) added(chunk int) float32 {
	if c.Embedder == nil {
		return 0
	}
	return c.Embedder[chunk]
}

// related reports whether anything but its priors speaks for a chunk.
func (f *Features) related(chunk, file int, lexical, dense bool) bool {
	v, whole := &f.Chunks[chunk], &f.Files[file]
	if dense && v[cosine] > 0 {
		return true
	}
	named := *whole.at(stemMatch) + *whole.at(folderMatch) + *whole.at(pathNamed) + *whole.at(commitVotes)
	return lexical && (v[bm25]+v[nameMatch]+v[frame] > 0 || chunk == f.Starts[file] && named > 0)
}

// fold reports whether an earlier hit already stands for a place: one that overlaps it, or a near copy.
func fold(hits []Hit, p Place, candidates []Candidate) bool {
	d := &candidates[p.File].Document
	chunk := &d.Chunks[p.Chunk]
	for i := range hits {
		h := &hits[i]
		other := &candidates[h.File].Document
		earlier := &other.Chunks[h.Chunk]
		switch {
		case h.File == p.File && earlier.Hit.First <= chunk.Hit.Last && chunk.Hit.First <= earlier.Hit.Last:
			return true
		case nearCopies(d, p.Chunk, other, h.Chunk):
			h.Copies = append(h.Copies, p)
			return true
		}
	}
	return false
}

// nearCopies reports whether two chunks have much the same text. Namesakes in
// one folder, such as one for each platform, may differ more than others.
func nearCopies(a *document.Document, i int, b *document.Document, j int) bool {
	x, y := a.TokensOf(&a.Chunks[i]), b.TokensOf(&b.Chunks[j])
	if min(len(x), len(y)) < 12 || embed.Cosine(&a.Vectors[i], &b.Vectors[j]) < 0.8 {
		return false
	}
	needed := 0.95
	if name := a.NameOf(&a.Chunks[i]); len(name) > 0 && bytes.Equal(name, b.NameOf(&b.Chunks[j])) {
		needed = 0.9
		if a.Path != b.Path && path.Dir(a.Path) == path.Dir(b.Path) {
			needed = 0.8
		}
	} else if a.Traits&b.Traits&document.Generated != 0 {
		needed = 0.8
	}
	longer := float64(max(len(x), len(y)))
	if float64(min(len(x), len(y))) < needed*longer {
		return false
	}
	counts := make(map[document.Token]int, len(x))
	for _, token := range x {
		counts[token]++
	}
	shared := 0.0
	for _, token := range y {
		if counts[token]--; counts[token] >= 0 {
			shared++
		}
	}
	return shared >= needed*longer
}

// Contribution is what one signal adds to a hit's score.
type Contribution struct {
	Signal string  `json:"signal"`
	Value  float32 `json:"value"`
	Weight float32 `json:"weight"`
}

// Explain lists the signals that count for or against a hit, weightiest first. They sum to its score.
func (f *Features) Explain(c *Candidate, h Hit, w *Weights) []Contribution {
	chunk, file := &f.ChunksOf(h.File)[h.Chunk], &f.Files[h.File]
	var all []Contribution
	for s, value := range slices.Concat(chunk[:], file[:]) {
		if value*w[s] != 0 {
			all = append(all, Contribution{Signal(s).String(), value, w[s]})
		}
	}
	if c.Embedder != nil {
		all = append(all, Contribution{"embedder", c.added(h.Chunk), 1})
	}
	if given := h.Score - (w.OfFile(file) + w.OfChunk(chunk) + c.added(h.Chunk)); given < -1e-4 {
		all = append(all, Contribution{"same_file", 1, given})
	}
	slices.SortStableFunc(all, func(a, b Contribution) int { return cmp.Compare(b.Value*b.Weight, a.Value*a.Weight) })
	return all
}
