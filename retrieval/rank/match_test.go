package rank

import (
	"os"
	"slices"
	"testing"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// One matcher serves each query in turn, so nothing that it remembers may outlast a reset.
func TestFindAgreesWithComparingEveryPair(t *testing.T) {
	text, err := os.ReadFile("chunk.go")
	if err != nil {
		t.Fatal(err)
	}
	model, m := embed.Builtin(), new(matcher)
	tokens := document.NewAnalyzer(model).Analyze("chunk.go", text, syntax.Parse("chunk.go", text)).Tokens
	for _, question := range []string{"rate the quoted text", "sumIDF of roughLog2", "adjacent words in a sentence", "rate the quoted text"} {
		q := Parse(model, question)
		var want, got [][2]int
		for at, token := range tokens {
			for i, term := range q.Terms {
				a, known := token.Term().Row()
				b, alsoKnown := term.ID.Row()
				if token.Term() == term.ID || known && alsoKnown && !term.Guessed && embed.Cosine(model.Row(a), model.Row(b)) >= minSimilarity {
					want = append(want, [2]int{at, i})
				}
			}
		}
		m.reset(q)
		for _, found := range m.find(tokens) {
			got = append(got, [2]int{int(found.at), int(found.term)})
			if found.exact() != (tokens[found.at].Term() == q.Terms[found.term].ID) {
				t.Errorf("%q: token %d has similarity %v", question, found.at, found.similarity)
			}
		}
		slices.SortFunc(got, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%q: %d matches, want %d", question, len(got), len(want))
		}
	}
}
