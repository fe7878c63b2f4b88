package rank

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// Shapes counts the sets of weights: for a lone identifier, a phrase, a terse sentence, a report, and plain English.
const Shapes = 5

// Shape says how much of each set of weights a query takes. The shares sum to 1.
type Shape [Shapes]float32

// Shape blends the two sets nearest in length, so that one more word never flips a ranking.
func (q *Query) Shape() (shape Shape) {
	if q.isName {
		return Shape{1}
	}
	lengths := [Shapes]float32{1: 4, 2: 11, 3: 50}
	n := min(max(float32(q.length), lengths[1]), lengths[3])
	below := 1
	if n > lengths[2] {
		below = 2
	}
	shape[below+1] = log(n/lengths[below]) / log(lengths[below+1]/lengths[below])
	shape[below] = 1 - shape[below+1]
	// Who writes whole sentences is less likely to know the code's words than who lists them.
	plain := min(max(float32(q.fillers-2), 0)/3, 1) * (1 - shape[3])
	for i := range shape {
		shape[i] *= 1 - plain
	}
	shape[4] = plain
	return shape
}

// Model holds the trained weights. bench/trainranker writes weights.json in this form.
type Model struct {
	Signals map[string]Shape `json:"signals"`
	// Confidence weighs the evidence that the best hit is a good one.
	Confidence map[string]float32 `json:"confidence"`
}

//go:embed weights.json
var weightsJSON []byte

// Builtin returns the model that ships in the binary.
var Builtin = sync.OnceValue(func() *Model {
	var m Model
	if err := json.Unmarshal(weightsJSON, &m); err != nil {
		panic("rank: weights.json: " + err.Error())
	}
	return &m
})

// Weights holds one weight for each signal.
type Weights [Signals]float32

// Weights returns the weights for a query, with some signals switched off.
func (m *Model) Weights(q *Query, without ...Signal) *Weights {
	var w Weights
	shape := q.Shape()
	for s := range w {
		for i, weight := range m.Signals[Signal(s).String()] {
			w[s] += shape[i] * weight
		}
	}
	q.Wants.insist(&w)
	for _, s := range without {
		w[s] = 0
	}
	return &w
}

// DenseWeights rank by the chunk's vector alone.
func DenseWeights() *Weights { return &Weights{cosine: 1} }

// uses reports which kinds of evidence count: words in common, and the vectors.
func (w *Weights) uses() (lexical, dense bool) {
	for s, weight := range w {
		if weight > 0 && signals[s].property&semantic != 0 {
			dense = true
		} else if weight > 0 && !Signal(s).IsPrior() {
			lexical = true
		}
	}
	return lexical, dense
}

// OfChunk is the part of a hit's score that its chunk earns.
func (w *Weights) OfChunk(v *ChunkValues) float32 { return dot(w[:ChunkSignals], v[:]) }

// OfFile is the part that its file earns.
func (w *Weights) OfFile(v *FileValues) float32 { return dot(w[ChunkSignals:], v[:]) }

func dot(a, b []float32) float32 {
	var even, odd float32
	b = b[:len(a)]
	for i := 1; i < len(a); i += 2 {
		even += a[i-1] * b[i-1]
		odd += a[i] * b[i]
	}
	if len(a)%2 == 1 {
		even += a[len(a)-1] * b[len(a)-1]
	}
	return even + odd
}
