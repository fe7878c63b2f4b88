package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/internal/git/gittest"
)

func TestWorkspace(t *testing.T) {
	repo := gittest.New(t)
	first, second := repo.Commit("one", "src/a", "1", "b", "1"), repo.Commit("two", "src/a", "2", "b", "")
	repo.Write("src/a", "uncommitted")
	w := Workspace{Repos: filepath.Dir(repo.Dir), Scratch: t.TempDir(), RootOnly: true}
	ask := func(commit, root, gold string) Query {
		return Query{Repo: filepath.Base(repo.Dir), Commit: commit, Root: root, Gold: []Gold{{Path: gold}}, Source: "q:1"}
	}
	var seen []string
	visit := func(tree Tree) error {
		for _, q := range tree.Queries {
			text, err := os.ReadFile(filepath.Join(tree.Dir, q.Gold[0].Path))
			if err != nil {
				return err
			}
			seen = append(seen, fmt.Sprintf("%s=%s", q.Gold[0].Path, text))
		}
		return nil
	}
	err := w.Each(t.Context(), []Query{ask(second, "", "src/a"), ask(first[:10], "src/", "src/a"), ask(first, "src", "b")}, visit)
	if want := []string{"a=1", "../b=1", "src/a=2"}; err != nil || !slices.Equal(seen, want) {
		t.Errorf("saw %q, want %q; error %v", seen, want, err)
	}
	for want, q := range map[string]Query{
		"q:1: the gold path b is not a file": ask(second, "", "b"),
		"q:1: find commit nonesuch":          ask("nonesuch", "", "b"),
		`q:1: "commit" is missing`:           ask("", "", "b"),
		`q:1: the commit is "main"`:          {Repo: GoSource, Commit: "main", Source: "q:1"},
	} {
		if err := w.Each(t.Context(), []Query{q}, visit); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
