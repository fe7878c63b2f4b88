package retrieval

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// Place is a range of lines of one file.
type Place struct {
	// Repo and Revision, a commit, are set for a place in a team's index.
	Repo     string `json:"repo,omitempty"`
	Revision string `json:"revision,omitempty"`
	// Path is slash-separated and relative to the project's root.
	Path  string `json:"file"`
	Start int    `json:"line"`
	End   int    `json:"end_line"`
}

// Hit is one definition, the best part of a long one, or a stretch of text between definitions.
type Hit struct {
	Place
	Symbol string  `json:"symbol"`
	Kind   string  `json:"kind"`
	Score  float32 `json:"score"`
	// Text holds the lines from Start to End, with secrets redacted and "\n" between lines.
	Text string `json:"content"`
	// Copies are near-identical places that are not listed again.
	Copies  []Place             `json:"copies,omitempty"`
	Signals []rank.Contribution `json:"signals,omitempty"`
}

// Chances says how likely each hit is to be the wanted one, if any is. The ranker is fitted so that scores are log-odds.
// A temperature below 1 favors the first hits more.
func Chances(hits []Hit, temperature float64) []float64 {
	chances, sum := make([]float64, len(hits)), 0.0
	for i, h := range hits {
		chances[i] = math.Exp(float64(h.Score-hits[0].Score) / temperature)
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}

// Redact returns text[start:end] without secrets, and with as many lines.
type Redact func(text []byte, start, end int) string

// quoter fetches the text of hits, each file once.
type quoter struct {
	source     Source
	candidates []rank.Candidate
	redact     Redact
	texts      map[int][]byte
}

func (q *quoter) place(p rank.Place) Place {
	c := &q.candidates[p.File]
	lines := c.Chunks[p.Chunk].Hit
	return Place{Repo: c.Repo, Revision: c.Revision, Path: c.Path, Start: int(lines.First), End: int(lines.Last)}
}

// hit fails if the file has changed since the query began. The engine then asks again.
func (q *quoter) hit(r rank.Hit) (Hit, bool) {
	c := &q.candidates[r.File]
	text, ok := q.texts[r.File]
	if !ok {
		var err error
		if text, err = q.source.TextOf(c); err != nil {
			return Hit{}, false
		}
		if q.texts == nil {
			q.texts = make(map[int][]byte)
		}
		q.texts[r.File] = text
	}
	chunk := &c.Chunks[r.Chunk]
	hit := Hit{Place: q.place(r.Place), Symbol: string(c.NameOf(chunk)), Kind: chunk.Kind.String(), Score: r.Score}
	hit.Text = Quote(text, hit.Place, q.redact)
	if chunk.Kind == syntax.Test || chunk.Kind == syntax.Section { // these names are free text
		hit.Symbol = q.redact([]byte(hit.Symbol), 0, len(hit.Symbol))
	}
	for _, other := range r.Copies {
		hit.Copies = append(hit.Copies, q.place(other))
	}
	return hit, true
}

// byteRange returns where some lines lie in a text, with the last one's line end.
func byteRange(text []byte, lines document.Lines) (start, end int) {
	start = skipLines(text, 0, int(lines.First)-1)
	return start, skipLines(text, start, lines.Len())
}

func skipLines(text []byte, at, n int) int {
	// Counting a block is much quicker than finding each of its line ends.
	const block = 1024
	for ; at+block < len(text); at += block {
		count := bytes.Count(text[at:at+block], []byte{'\n'})
		if count >= n {
			break
		}
		n -= count
	}
	for ; n > 0; n-- {
		i := bytes.IndexByte(text[at:], '\n')
		if i < 0 {
			return len(text)
		}
		at += i + 1
	}
	return at
}

const (
	maxKeywords = 6
	keywordHits = 3
)

// Keywords returns the query's words that the project holds, most telling first.
func (r *Result) Keywords() []string {
	q, corpus, hits := r.Query, r.corpus, r.Hits
	// A pasted report's rarest words are mostly its author's folders and versions. Those that count are in the best hits.
	var best string
	for _, h := range hits[:min(len(hits), keywordHits)] {
		best += strings.ToLower(h.Path + " " + h.Symbol + " " + h.Text + " ")
	}
	held := slices.DeleteFunc(slices.Clone(q.Terms), func(t rank.Term) bool {
		// Numbers and scraps of words are rare, and tell nothing. A short query's are meant.
		scrap := !t.InTitle && (len(t.Word) < 3 || unicode.IsDigit(rune(t.Word[0])))
		return t.Joined || t.Guessed || scrap || corpus.Spread[t.ID].Chunks == 0 || !t.InTitle && !strings.Contains(best, prefix(t.Term))
	})
	worth := func(t rank.Term) float32 { return t.Weight * rank.IDF(corpus.Spread[t.ID].Chunks, corpus.Chunks) }
	slices.SortStableFunc(held, func(a, b rank.Term) int { return cmp.Compare(worth(b), worth(a)) })
	var words []string
	for _, t := range held[:min(len(held), maxKeywords)] {
		words = append(words, t.Word)
	}
	return words
}
