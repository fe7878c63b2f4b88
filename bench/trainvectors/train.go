package main

import (
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/leanctx/lean-ctx/index/embed"
)

// train moves the rows so that each question lies nearer its own answer than the others of its batch.
func train(c *corpus, rows []embed.Sum, r recipe) []embed.Sum {
	s, t := newSampler(c, r), newTrainer(rows, r)
	for epoch := range r.epochs {
		var loss, batches float64
		for batch := range s.epoch() {
			loss += t.step(batch)
			batches++
		}
		log.Printf("epoch %d: %.0f batches, loss %.3f", epoch+1, batches, loss/batches)
	}
	return rows
}

// trainer holds the table while it learns.
type trainer struct {
	recipe
	rows    []embed.Sum
	squares []float32 // Adagrad's sum of squared gradients, one for each row
	uses    [][]pick  // for each row, the texts of this batch that hold it
	random  *rand.Rand

	// One for each text of a batch: the questions, then the answers.
	units, gradients []embed.Sum
	directions       []embed.Vector
	pulls            [][]pick // the gradient, in multiples of the other texts' units
}

func newTrainer(rows []embed.Sum, r recipe) *trainer {
	texts := 2 * r.batch
	return &trainer{
		recipe: r, rows: rows, squares: slices.Repeat([]float32{0.01}, len(rows)), uses: make([][]pick, len(rows)),
		random: rand.New(rand.NewPCG(2, 2)),
		units:  make([]embed.Sum, texts), gradients: make([]embed.Sum, texts),
		directions: make([]embed.Vector, texts), pulls: make([][]pick, texts),
	}
}

// step learns from one batch, and returns its mean loss.
func (t *trainer) step(batch []example) float64 {
	for i, e := range batch {
		t.embed(i, e.question)
		t.embed(len(batch)+i, e.answer)
	}
	loss := t.contrast()
	for text := range t.gradients {
		gradient := &t.gradients[text]
		*gradient = embed.Sum{}
		addRows(gradient, t.units, t.pulls[text])
		t.pulls[text] = t.pulls[text][:0]
		// A text's length does not count, so only the part across it is left.
		addScaled(gradient, &t.units[text], -dot(gradient, &t.units[text]))
	}
	t.update()
	return loss
}

func (t *trainer) embed(text int, bag []pick) {
	unit := &t.units[text]
	*unit = embed.Sum{}
	addRows(unit, t.rows, bag)
	length := unit.Length() + 1e-3
	scale(unit, 1/length)
	t.directions[text] = unit.Vector()
	for _, p := range bag {
		t.uses[p.row] = append(t.uses[p.row], pick{int32(text), p.weight / length})
	}
}

// contrast sets pulls to the gradient of the softmax loss.
func (t *trainer) contrast() (loss float64) {
	n := t.batch
	errors := make([]float32, n)
	for question := range n {
		embed.Scan(&t.directions[question], t.directions[n:], errors)
		softmax(errors, t.sharpness)
		loss -= math.Log(float64(errors[question]))
		errors[question]--
		// Most errors are tiny. They are carried along until they add up, which keeps their sum.
		least := float32(0.02)
		carry := t.random.Float32() * least
		for answer, err := range errors {
			if err < least && err > -least {
				if carry += err; carry >= 0 && carry < least {
					continue
				}
				err = float32(math.Copysign(float64(least), float64(carry)))
				carry -= err
			}
			t.pulls[question] = append(t.pulls[question], pick{int32(n + answer), err})
			t.pulls[n+answer] = append(t.pulls[n+answer], pick{int32(question), err})
		}
	}
	return loss / float64(n)
}

// softmax turns cosines into chances.
func softmax(cosines []float32, sharpness float32) {
	var total float32
	for i, cosine := range cosines {
		// (1+x/64)^64 is close enough to exp(x), and several times faster.
		x := 1 + sharpness/64*(cosine-0.5)
		x *= x
		x *= x
		x *= x
		x *= x
		x *= x
		cosines[i] = x * x
		total += x * x
	}
	total = 1 / total
	for i := range cosines {
		cosines[i] *= total
	}
}

// update moves the rows that the batch used.
func (t *trainer) update() {
	for row, uses := range t.uses {
		if len(uses) == 0 {
			continue
		}
		var gradient embed.Sum
		addRows(&gradient, t.gradients, uses)
		t.uses[row] = uses[:0]
		length := gradient.Length()
		t.squares[row] += length * length
		addScaled(&t.rows[row], &gradient, -t.rate/float32(math.Sqrt(float64(t.squares[row]))))
	}
}
