package main

import (
	"iter"
	"math"
	"math/rand/v2"
)

// example is a question and the text that answers it.
type example struct{ question, answer []pick }

// sampler makes examples out of passages.
type sampler struct {
	recipe
	random   *rand.Rand
	glossary glossary
	runs     [][]passage
	counts   []float32 // by row; all zero between uses
}

func newSampler(c *corpus, r recipe) *sampler {
	s := &sampler{recipe: r, random: rand.New(rand.NewPCG(1, 1)), glossary: readGlossary(glossaryText, c.rowOf), counts: make([]float32, len(c.stems))}
	for _, p := range c.projects {
		for rest := p.Passages; len(rest) > 0; {
			n := 1
			for n < min(r.run, len(rest)) && rest[n].File == rest[0].File {
				n++
			}
			s.runs, rest = append(s.runs, rest[:n]), rest[n:]
		}
	}
	return s
}

// epoch yields at most one example for each passage, in batches that last until the next.
func (s *sampler) epoch() iter.Seq[[]example] {
	return func(yield func([]example) bool) {
		s.random.Shuffle(len(s.runs), func(i, j int) { s.runs[i], s.runs[j] = s.runs[j], s.runs[i] })
		batch, n := make([]example, s.batch), 0
		for _, run := range s.runs {
			for i := range run {
				if !s.fill(&batch[n], &run[i]) {
					continue
				}
				if n = (n + 1) % len(batch); n == 0 && !yield(batch) {
					return
				}
			}
		}
	}
}

func (s *sampler) chance(p float32) bool { return s.random.Float32() < p }

// fill asks one of the passage's sentences of the rest of it.
func (s *sampler) fill(e *example, p *passage) bool {
	asked, total := -1, float32(0)
	for i := range p.Sentences {
		chance := s.ask[p.Sentences[i].Kind]
		if total += chance; s.chance(chance / total) {
			asked = i
		}
	}
	if asked < 0 || !s.chance(total) {
		return false
	}
	reworded := s.chance(s.reworded)
	e.question = e.question[:0]
	for words := p.Sentences[asked].Words; len(words) > 0; {
		phrase, length := words[:1], 1
		if reworded && s.chance(s.reword) {
			if phrases, n := s.glossary.lookUp(words); len(phrases) > 0 {
				phrase, length = phrases[s.random.IntN(len(phrases))], n
			}
		}
		e.question, words = s.count(e.question, phrase), words[length:]
	}
	e.question = s.weigh(e.question, s.dropFromQuestion)

	e.answer = s.count(s.count(s.count(e.answer[:0], p.Path), p.Name), p.Body)
	self, others := reworded && s.chance(s.self), s.chance(s.others)
	for i, sentence := range p.Sentences {
		if i == asked && self || i != asked && others {
			e.answer = s.count(e.answer, sentence.Words)
		}
	}
	e.answer = s.weigh(e.answer, s.dropFromAnswer)
	return len(e.question) > 0 && len(e.answer) > 0
}

// count adds words to a bag, which weigh must finish before the next begins.
func (s *sampler) count(bag []pick, words []int32) []pick {
	for _, word := range words {
		if s.counts[word]++; s.counts[word] == 1 {
			bag = append(bag, pick{row: word})
		}
	}
	return bag
}

// weigh gives each word the square root of its count, as the index does, and drops some.
func (s *sampler) weigh(bag []pick, dropout float32) []pick {
	kept := bag[:0]
	for _, p := range bag {
		if !s.chance(dropout) {
			kept = append(kept, pick{p.row, float32(math.Sqrt(float64(s.counts[p.row])))})
		}
		s.counts[p.row] = 0
	}
	return kept
}
