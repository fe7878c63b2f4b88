package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/terms"
)

// MaxTerms bounds the work on a long query, and lets a set of its terms be one uint64.
const MaxTerms = 64

// Query is a question, analysed.
type Query struct {
	// Terms holds the most telling terms, in order of first appearance.
	Terms  []Term
	Vector embed.Vector
	Mentions
	Wants Wants

	model   *embed.Model
	length  int  // distinct words, before the cut to MaxTerms
	fillers int  // words such as "the" and "where"
	isName  bool // the whole query is one identifier
}

// Term is one distinct term of a query.
type Term struct {
	terms.Term
	ID     document.Term
	Weight float32 // grows with repeats
	// InTitle marks the terms of a long query's first line, and all of a short one's.
	InTitle bool
	// Guessed marks two words that may be one in the code, as "rate limit" is in "ratelimit".
	Guessed bool
	next    uint64 // the terms that follow this one somewhere in the query
}

// Parse analyses a question.
func Parse(model *embed.Model, text string) *Query {
	text = strings.TrimSpace(text)
	title, body, _ := strings.Cut(text, "\n")
	q := &Query{model: model, Mentions: findMentions(text), Wants: findWants(title, len(body) > 100)}
	q.isName = len(q.Names) > 0 && !strings.ContainsAny(text, " \n\t")

	sequence := terms.Split(q.Wants.strip(title))
	inTitle := len(sequence)
	for _, word := range words(title) {
		if len(terms.Split(word)) == 0 && body == "" {
			q.fillers++
		}
	}
	sequence = append(sequence, terms.Split(body)...)
	q.collect(sequence, inTitle)
	q.keepMostTelling()
	q.link(sequence)
	if q.length <= 8 {
		q.guessCompounds(sequence)
	}
	return q
}

// collect counts the distinct terms, and sums their vectors.
func (q *Query) collect(sequence []terms.Term, inTitle int) {
	position := make(map[string]int, len(sequence))
	for i, t := range sequence {
		at, ok := position[t.Stem]
		if !ok {
			at, position[t.Stem] = len(q.Terms), len(q.Terms)
			q.Terms = append(q.Terms, Term{Term: t, ID: document.TermOf(q.model, t.Stem), InTitle: i < inTitle})
			if !t.Joined {
				q.length++
			}
		}
		q.Terms[at].Weight++
	}
	var sum embed.Sum
	for i := range q.Terms {
		t := &q.Terms[i]
		t.Weight = 1 + log(t.Weight)/2
		if t.InTitle && inTitle < len(sequence) {
			t.Weight++
		}
		if row, ok := t.ID.Row(); ok {
			q.model.Add(&sum, row, t.Weight)
		}
	}
	q.Vector = sum.Vector()
}

func (q *Query) keepMostTelling() {
	if len(q.Terms) <= MaxTerms {
		return
	}
	// The model's rows are as long as their words are telling. A word that it lacks is as rare as its rarest.
	var rarest float32
	for _, t := range q.Terms {
		if row, ok := t.ID.Row(); ok {
			rarest = max(rarest, q.model.Weight(row))
		}
	}
	worth := func(t Term) float32 {
		if row, ok := t.ID.Row(); ok {
			return t.Weight * t.Weight * q.model.Weight(row)
		}
		if t.Stem[0] <= '9' { // line numbers and versions
			return 0
		}
		return t.Weight * t.Weight * max(rarest, 1) * 0.7
	}
	best := slices.Clone(q.Terms)
	slices.SortStableFunc(best, func(a, b Term) int { return cmp.Compare(worth(b), worth(a)) })
	q.Terms = slices.DeleteFunc(q.Terms, func(t Term) bool { return !slices.Contains(best[:MaxTerms], t) })
}

func (q *Query) indexOf(stem string) int {
	return slices.IndexFunc(q.Terms, func(t Term) bool { return t.Stem == stem })
}

// link notes which terms follow each other.
func (q *Query) link(sequence []terms.Term) {
	previous := -1
	for _, t := range sequence {
		if t.Joined {
			continue
		}
		at := q.indexOf(t.Stem)
		if at >= 0 && previous >= 0 && at != previous {
			q.Terms[previous].next |= 1 << at
		}
		previous = at
	}
}

func (q *Query) guessCompounds(sequence []terms.Term) {
	for i := 1; i < len(sequence) && len(q.Terms) < MaxTerms; i++ {
		if sequence[i-1].Joined || sequence[i].Joined {
			continue
		}
		if joined := terms.Split(sequence[i-1].Word + sequence[i].Word); len(joined) == 1 && q.indexOf(joined[0].Stem) < 0 {
			q.Terms = append(q.Terms, Term{Term: joined[0], ID: document.TermOf(q.model, joined[0].Stem), Weight: 0.5, InTitle: true, Guessed: true})
		}
	}
}

// Corpus holds what the ranker needs to know of the whole collection.
type Corpus struct {
	Files, Chunks, Tokens int
	// Spread says, for each of the query's terms, how many hold it.
	Spread map[document.Term]Spread
}

// Spread counts the chunks and the files that hold a term.
type Spread struct{ Chunks, Files int }

// IDF is BM25's inverse document frequency.
func IDF(holding, all int) float32 {
	return log(1 + (float32(all-holding)+0.5)/(float32(holding)+0.5))
}

// BM25's parameters, at their textbook values.
const (
	k1 = 1.2
	b  = 0.75
)

// LengthNorm is BM25's penalty on a text of this length.
func LengthNorm(length, average float32) float32 { return k1 * (1 - b + b*length/average) }

// Saturate is BM25's term frequency, from 0 up to 1.
func Saturate(count, norm float32) float32 { return count / (count + norm) }

func log(x float32) float32 { return float32(math.Log(float64(x))) }
