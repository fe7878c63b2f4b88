package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/terms"
)

func randomRows(r *rand.Rand, n int) []embed.Sum {
	rows := make([]embed.Sum, n)
	for i := range rows {
		for j := range embed.Dim {
			rows[i][j] = float32(r.NormFloat64()) / 16
		}
	}
	return rows
}

func TestAddRowsMatchesItsPlainTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	table := randomRows(r, 30)
	var picks []pick
	for _, sum := range table {
		plain := sum
		addRows(&sum, table, picks)
		addRowsPlain(&plain, table, picks)
		if sum != plain {
			t.Fatalf("sums of %d rows differ", len(picks))
		}
		picks = append(picks, pick{r.Int32N(30), r.Float32() - 0.5})
	}
}

func TestReadProjectKeepsOnlyItsOwnCode(t *testing.T) {
	code := func(name string) string {
		return "package p\n\n// Drains the " + name + " queue. It never blocks the caller.\nfunc Drain() {\n\tlog(\"the queue is now empty\")\n}\n"
	}
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"own.go":        {Data: []byte(code("own"))},
		"own_test.go":   {Data: []byte(code("tested"))},
		"vendor/v/v.go": {Data: []byte(code("vendored"))},
		"copied.go":     {Data: []byte("// By The Go Authors.\n\n" + code("copied"))},
		"copyleft.go":   {Data: []byte("// Under the GNU General Public terms.\n\n" + code("copyleft"))},
	}); err != nil {
		t.Fatal(err)
	}
	p, err := readProject(root)
	if err != nil || len(p.Passages) != 1 {
		t.Fatalf("got %+v, %v; want one passage", p, err)
	}
	var got []string
	for _, s := range p.Passages[0].Sentences {
		got = append(got, fmt.Sprint(s.Kind, " ", s.Text))
	}
	want := []string{fmt.Sprint(summary, " Drains the own queue."), fmt.Sprint(detail, " It never blocks the caller."), fmt.Sprint(message, " the queue is now empty")}
	if !slices.Equal(got, want) {
		t.Errorf("sentences are %q, want %q", got, want)
	}
	if slices.ContainsFunc(p.Passages[0].Body, func(word int32) bool { return p.Words[word].Stem == "queue" }) {
		t.Error("the answer holds the question's words")
	}
}

func TestSourcesLeaveOutTheBenchmarks(t *testing.T) {
	files, _ := filepath.Glob("../queries/*.jsonl")
	var queries strings.Builder
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		queries.WriteString(strings.ToLower(strings.ReplaceAll(string(text), `": "`, `":"`)))
	}
	measured := func(debianName string) bool {
		for _, prefix := range []string{"python-", "ruby-", "rust-", "node-", "php-", "haskell-"} {
			debianName = strings.TrimPrefix(debianName, prefix)
		}
		return strings.Contains(queries.String(), "/"+debianName+`","commit"`) || strings.HasPrefix(debianName, "golang-1")
	}
	if !measured("rust-tokio") {
		t.Fatal("a benchmark repository goes unnoticed")
	}
	for line := range strings.Lines(sourceList) {
		if name, _, _ := strings.Cut(line, "\t"); measured(name) {
			t.Errorf("%s is a benchmark repository", name)
		}
	}
}

// Each comment says in one word what its code says in another, from rows that know nothing of either.
func TestTrainingJoinsWordsThatMeanTheSame(t *testing.T) {
	said := strings.Fields("walrus heron badger otter falcon lizard beetle salmon")
	coded := strings.Fields("copper nickel cobalt silver helium sulfur carbon oxygen")
	trained := func() (*corpus, []embed.Sum) {
		p := newProject()
		for i := range 64 {
			a, b := i/8, i%8
			p.addFile(int32(i), "p.go", fmt.Appendf(nil, "package p\n\n// Feeds the %s and the %s.\nfunc F() { %s(%s) }\n", said[a], said[b], coded[a], coded[b]))
		}
		c, r := newCorpus([]*project{p}, 100), shipped
		r.batch, r.epochs = 16, 20
		return c, train(c, randomRows(rand.New(rand.NewPCG(2, 2)), len(c.stems)), r)
	}
	c, rows := trained()
	if _, again := trained(); !slices.Equal(rows, again) {
		t.Error("two runs differ")
	}
	direction := func(word string) *embed.Vector { return new(rows[c.rowOf[terms.Split(word)[0].Stem]].Vector()) }
	for i, word := range said {
		nearest, best := "", float32(math.Inf(-1))
		for _, other := range coded {
			if cosine := embed.Cosine(direction(word), direction(other)); cosine > best {
				nearest, best = other, cosine
			}
		}
		if nearest != coded[i] {
			t.Errorf("%s is nearest to %s, want %s", word, nearest, coded[i])
		}
	}
}
