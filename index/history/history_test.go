package history

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/leanctx/lean-ctx/index/terms"
	"github.com/leanctx/lean-ctx/internal/git/gittest"
)

func mustLoad(t testing.TB, root, dir string, previous *History) *History {
	t.Helper()
	h, err := Load(t.Context(), root, dir, previous)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func query(text string) (query []Term) {
	for _, term := range terms.Split(text) {
		query = append(query, Term{term.Stem, 1})
	}
	return query
}

func wantTop(t *testing.T, h *History, text string, want ...string) {
	t.Helper()
	if got := h.Match(query(text)).Top(10); !slices.Equal(got, want) {
		t.Errorf("%q matches %q, want %q", text, got, want)
	}
}

func started(t *testing.T) *gittest.Repo {
	repo := gittest.New(t)
	repo.Commit("Import everything", "start", "0")
	return repo
}

func TestSignals(t *testing.T) {
	repo := started(t)
	repo.Commit("Retry failed uploads\n\nSigned-off-by: Zebra <zebra@example.com>", "net/upload.go", "1")
	repo.Commit("Cap the retries of uploads", "net/upload.go", "2", "limits.go", "1")
	repo.Commit("Colour the prompt", "prompt.go", "3")
	h := mustLoad(t, repo.Dir, t.TempDir(), nil)
	wantTop(t, h, "retrying an upload", "net/upload.go", "limits.go")
	wantTop(t, h, "zebra")
	wantTop(t, h, "import")

	m := h.Match(query("retrying an upload"))
	upload, limits, prompt := m.Of("net/upload.go"), m.Of("limits.go"), m.Of("prompt.go")
	if upload != (Signals{1, 1, 1, limits.Recency}) || prompt != (Signals{0, 0, limits.Churn, 1}) || m.Of("other") != (Signals{}) ||
		min(limits.Messages, limits.Votes, limits.Churn, limits.Recency) <= 0 || max(limits.Messages, limits.Votes, limits.Churn, limits.Recency) >= 1 {
		t.Errorf("upload %+v, limits %+v, prompt %+v", upload, limits, prompt)
	}
	wantTop(t, mustLoad(t, filepath.Join(repo.Dir, "net"), t.TempDir(), nil), "cap", "upload.go")
}

func TestRenamesDeletionsAndSweeps(t *testing.T) {
	repo := started(t)
	repo.Commit("apple", "old/exact.go", "exact")
	repo.Commit("banana", "old/edited.go", "edited")
	repo.Commit("cherry", "old/gone.go", "gone")
	repo.Commit("damson", "back.go", "back")
	sweep := []string{"old", "", "back.go", "", "middle.go", "exact", "new/edited.go", "edited again"}
	for i := range maxFiles {
		sweep = append(sweep, fmt.Sprint("generated", i), fmt.Sprint(i))
	}
	repo.Commit("sweep", sweep...)
	repo.Commit("", "middle.go", "", "last.go", "exact", "back.go", "restored")
	h := mustLoad(t, repo.Dir, t.TempDir(), nil)
	wantTop(t, h, "apple", "last.go")
	wantTop(t, h, "banana", "new/edited.go")
	wantTop(t, h, "cherry")
	wantTop(t, h, "damson", "back.go")
	wantTop(t, h, "sweep")
}

func TestNothingToRead(t *testing.T) {
	wantTop(t, mustLoad(t, t.TempDir(), t.TempDir(), nil), "apple")
	wantTop(t, mustLoad(t, gittest.New(t).Dir, t.TempDir(), nil), "apple")

	repo := started(t)
	repo.Commit("apple", "a", "1")
	repo.Commit("banana", "b", "2")
	shallow := t.TempDir()
	repo.Git("clone", "--depth=2", "file://"+repo.Dir, shallow)
	wantTop(t, mustLoad(t, shallow, t.TempDir(), nil), "apple banana", "b")

	dir := t.TempDir()
	t.Run("without git", func(t *testing.T) {
		t.Setenv("PATH", "")
		wantTop(t, mustLoad(t, repo.Dir, dir, nil), "apple")
	})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Load(cancelled, repo.Dir, dir, nil); err == nil {
		t.Error("a cancelled load succeeded")
	}
	wantTop(t, mustLoad(t, repo.Dir, dir, nil), "apple", "a")
}

func TestCommitsAreReadOnce(t *testing.T) {
	repo, dir := started(t), t.TempDir()
	tree := repo.Git("rev-parse", repo.Commit("apple", "a", "1")+"^{tree}")
	repo.Commit("banana", "b", "2")
	h := mustLoad(t, repo.Dir, dir, nil)
	t.Run("without git", func(t *testing.T) {
		t.Setenv("PATH", "")
		if mustLoad(t, repo.Dir, dir, h) != h {
			t.Error("reloaded though HEAD has not moved")
		}
		wantTop(t, mustLoad(t, repo.Dir, dir, nil), "apple", "a")
	})
	repo.Commit("cherry", "c", "3")
	repo.Write(".git/objects/"+tree[:2]+"/"+tree[2:], "") // the old commits can no longer be diffed
	wantTop(t, mustLoad(t, repo.Dir, dir, h), "apple banana cherry", "a", "b", "c")
}

func TestIncrementalEqualsRebuilt(t *testing.T) {
	const window = 6
	repo, dir, random := started(t), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	commits := []string{repo.Git("rev-parse", "HEAD")}
	var h *History
	for step := range 30 {
		switch other := commits[random.IntN(len(commits))]; random.IntN(6) {
		case 0:
			repo.Git("checkout", "-B", fmt.Sprint("branch", step%3), other)
		case 1:
			repo.Git("merge", "-s", "ours", "-m", "merge", other)
		default:
			file := func() string { return fmt.Sprint("f", random.IntN(5)) }
			commits = append(commits, repo.Commit(fmt.Sprint("step", step), file(), "", file(), fmt.Sprint(random.IntN(3))))
		}
		var err error
		if h, err = load(t.Context(), repo.Dir, dir, h, window); err != nil {
			t.Fatal(err)
		}
		rebuilt, err := load(t.Context(), repo.Dir, t.TempDir(), nil, window)
		if err != nil || len(h.commitLength) > window || !slices.Equal(encode(h, nil), encode(rebuilt, nil)) {
			t.Fatalf("step %d: %+v, rebuilt %+v, error %v", step, h, rebuilt, err)
		}
	}
}

func TestDamageIsRebuilt(t *testing.T) {
	repo, dir := started(t), t.TempDir()
	repo.Commit("apple", "a", "1")
	want, path := mustLoad(t, repo.Dir, dir, nil), filepath.Join(dir, fileName)
	whole, _ := os.ReadFile(path)
	if !reflect.DeepEqual(openIndex(path), want) || len(openJournal(path)) != 2 {
		t.Fatal("the file does not hold what was saved")
	}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x40
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			path := filepath.Join(dir, fmt.Sprint(i, len(damaged)))
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if h := openIndex(path); openJournal(path) != nil || h != nil && !reflect.DeepEqual(h, want) {
				t.Fatalf("damage at byte %d went unnoticed", i)
			}
		}
	}
	if err := os.Truncate(path, 40); err != nil {
		t.Fatal(err)
	}
	wantTop(t, mustLoad(t, repo.Dir, dir, nil), "apple", "a")
}

func TestBestEqualsSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		scores := make([]float32, random.IntN(30))
		var want []int
		for i := range scores {
			if scores[i] = float32(random.IntN(6)); scores[i] > 0 {
				want = append(want, i)
			}
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		n := random.IntN(10)
		if got := best(n, len(scores), func(i int) float32 { return scores[i] }); !slices.Equal(got, want[:min(n, len(want))]) {
			t.Fatalf("best %d of %v: %v", n, scores, got)
		}
	}
}

// BenchmarkHistory measures the repository that REPO names, or else this one.
func BenchmarkHistory(b *testing.B) {
	root, dir := cmp.Or(os.Getenv("REPO"), "../.."), b.TempDir()
	h, q := mustLoad(b, root, dir, nil), query("fix the session cookie on redirects")
	for name, run := range map[string]func(){
		"cold":  func() { mustLoad(b, root, b.TempDir(), nil) },
		"open":  func() { mustLoad(b, root, dir, nil) },
		"match": func() { h.Match(q).Top(20) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
