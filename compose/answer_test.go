package compose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

func hitOf(path string, score float32, text string) retrieval.Hit {
	return retrieval.Hit{Place: retrieval.Place{Path: path, Start: 1, End: 1 + strings.Count(text, "\n")}, Symbol: "f", Score: score, Text: text}
}

func goHit(path string, score float32, lines int) retrieval.Hit {
	return hitOf(path, score, "func f() {\n"+strings.Repeat("\ttotal += step(total)\n", lines)+"}")
}

func answerOf(t *testing.T, budget int, hits ...retrieval.Hit) string {
	t.Helper()
	text, err := Answer(nil, &retrieval.Result{Query: rank.Parse(embed.Builtin(), "lease"), Hits: hits}, Options{Budget: budget})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestBodiesAreBoughtByChanceForEachToken(t *testing.T) {
	text := answerOf(t, 600, goHit("best.go", 5, 10), goHit("long.go", 4.9, 50), goHit("a.go", 4.8, 15), goHit("b.go", 4.7, 15), goHit("unlikely.go", -5, 2))
	// The two short ones are whole, the long one has what is left, and the unlikely one is only listed.
	if strings.Count(text, "\n17 }\n") != 2 || !strings.Contains(text, "-52\n-- a.go") || !strings.Contains(text, "\nunlikely.go:1-4") || strings.Contains(text, "-- unlikely") {
		t.Errorf("wrong bodies:\n%s", text)
	}
	if text := answerOf(t, 1500, goHit("best.go", 5, 100), goHit("a.go", 1, 60)); strings.Contains(text, "…") || !strings.Contains(text, "\n102 }") {
		t.Errorf("a clear winner must be shown whole:\n%s", text)
	}
}

func TestAFoldedDocstringAccountsForEveryLine(t *testing.T) {
	source := "def f(\n    a,\n):\n    r\"\"\"Sums.\n\n" + strings.Repeat("    More on it.\n", 30) + "    \"\"\"\n" + strings.Repeat("    a += 1\n", 10) + "    lease()" + strings.Repeat("\n    a += 1", 40)
	if text := answerOf(t, 1500, hitOf("a.py", 1, source)); !strings.Contains(text, "4     r\"\"\"Sums.\n… lines 6-35\n36     \"\"\"\n37 ") {
		t.Errorf("not folded:\n%s", text)
	}
	lines := strings.Split(source, "\n")
	for budget := 120; budget < 400; budget += 3 {
		_, body, _ := strings.Cut(answerOf(t, budget, hitOf("a.py", 1, source)), " --\n")
		seen := []int{}
		for line := range strings.Lines(body) {
			var first, last int
			if n, _ := fmt.Sscanf(strings.Replace(line, "lines", "line", 1), "… line %d-%d", &first, &last); n == 0 {
				number, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
				if first, _ = strconv.Atoi(number); text != lines[first-1] {
					t.Fatalf("budget %d: wrong line %q", budget, line)
				}
			}
			for n := first; n <= max(first, last); n++ {
				seen = append(seen, n)
			}
		}
		if seen = slices.DeleteFunc(seen, func(n int) bool { return lines[n-1] == "" }); len(seen) != len(lines)-1 || !slices.IsSorted(seen) {
			t.Fatalf("budget %d: lines are missing or repeated:\n%s", budget, body)
		}
	}
}

func TestABodyFromBelowTheListIsNamed(t *testing.T) {
	var hits []retrieval.Hit
	for i := range 9 {
		hits = append(hits, goHit(fmt.Sprint(i, ".go"), 1, 1))
	}
	if text := answerOf(t, 1500, hits...); !strings.Contains(text, "-- 7.go:1-3 --") || !strings.Contains(text, "-- 8.go:1-3 f --") {
		t.Errorf("wrong titles:\n%s", text)
	}
}

func TestAReportGetsTheBodyOfOneTest(t *testing.T) {
	hits := []retrieval.Hit{goHit("a.go", 1, 1), goHit("a_test.go", 1, 1), goHit("b_test.go", 1, 1), goHit("b.go", 1, 1)}
	for task, bodies := range map[string]int{"lease is lost\n\nsteps:\nrun it": 3, "lease is lost": 4, "test for a lost lease\n\nsteps:\nrun it": 4} {
		text, err := Answer(nil, &retrieval.Result{Query: rank.Parse(embed.Builtin(), task), Request: retrieval.Request{Text: task}, Hits: hits}, Options{Budget: 1500})
		if err != nil || strings.Count(text, "\n-- ") != bodies || !strings.Contains(text, "-- a_test.go") || !strings.Contains(text, "\nb_test.go:1-3") {
			t.Errorf("%q: %v\n%s", task, err, text)
		}
	}
}
