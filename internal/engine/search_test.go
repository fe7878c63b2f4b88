package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/retrieval"
)

func randomWords(random *rand.Rand, n int) string {
	words := strings.Fields("retry socket parse header cache token queue buffer flush timeout 読み込み größe redirect cookie checksum")
	picked := make([]string, n)
	for i := range picked {
		picked[i] = words[random.IntN(len(words))]
	}
	return strings.Join(picked, " ")
}

// randomProject has functions of every length, and a dozen Python files among many of Go.
func randomProject(t *testing.T, random *rand.Rand) *Engine {
	root := t.TempDir()
	for i := range 150 {
		name, text := fmt.Sprintf("f%d.go", i), fmt.Sprintf("package p\n\n// %s\nfunc run%d() {\n", randomWords(random, 6), i)
		for range 1 + random.IntN(1+i) {
			text += fmt.Sprintf("\tuse(%q)\n", randomWords(random, 1+random.IntN(12)))
		}
		if text += "}\n"; i < 12 {
			name, text = fmt.Sprintf("f%d.py", i), fmt.Sprintf("def task%d():\n    return 'retry'\n", i)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e, err := Open(root, Options{Dirs: config.DirsIn(t.TempDir())})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func TestSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	e := randomProject(t, random)
	search := func(request retrieval.Request) []retrieval.Hit {
		result, err := e.Search(t.Context(), "", request)
		if err != nil {
			t.Fatal(err)
		}
		return result.Hits
	}

	t.Run("compose keeps to its budget", func(t *testing.T) {
		for range 60 {
			budget, maxBytes := 40+random.IntN(1<<random.IntN(13)), 300+random.IntN(9000)
			task := randomWords(random, 3) + " `run77`"
			out, err := e.Call(t.Context(), Call{Tool: "ctx_compose", Args: map[string]any{"task": task, "budget": budget}, MaxBytes: maxBytes})
			if n := tokens.Count(out.Text); err != nil || n > budget || len(out.Text) > maxBytes || !strings.Contains(out.Text, ".go:") || !utf8.ValidString(out.Text) {
				t.Fatalf("budget %d, %d bytes: %d tokens, %v\n%s", budget, maxBytes, n, err, out.Text)
			}
		}
	})

	t.Run("hits quote their lines, in order of a score that the signals explain", func(t *testing.T) {
		for _, mode := range []retrieval.Mode{retrieval.Hybrid, retrieval.BM25, retrieval.Dense} {
			hits := search(retrieval.Request{Text: randomWords(random, 4), Mode: mode, Limit: 100, Explain: true})
			if len(hits) < 50 {
				t.Fatalf("%s: %d hits", mode, len(hits))
			}
			for i, hit := range hits {
				data, _ := os.ReadFile(filepath.Join(e.Root(), hit.Path))
				if want := strings.Join(strings.Split(string(data), "\n")[hit.Start-1:hit.End], "\n"); hit.Text != want || hit.End-hit.Start >= 120 {
					t.Fatalf("%s: %+v", mode, hit)
				}
				sum := 0.0
				for _, s := range hit.Signals {
					sum += float64(s.Value * s.Weight)
				}
				if math.Abs(sum-float64(hit.Score)) > 1e-3 || i > 0 && hit.Score > hits[i-1].Score {
					t.Fatalf("%s: hit %d scores %v, and its signals sum to %v", mode, i, hit.Score, sum)
				}
			}
		}
	})

	t.Run("a narrow filter fills its page", func(t *testing.T) {
		for _, filter := range []retrieval.Filter{{Languages: []string{"python"}}, {Glob: "*.py"}} {
			hits := search(retrieval.Request{Text: "retry socket header", Filter: filter})
			for _, hit := range hits {
				if !strings.HasSuffix(hit.Path, ".py") {
					t.Errorf("%+v admits %s", filter, hit.Path)
				}
			}
			if len(hits) != retrieval.DefaultLimit {
				t.Errorf("%+v: %d hits", filter, len(hits))
			}
		}
	})
}
