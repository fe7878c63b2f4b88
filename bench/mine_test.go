package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/internal/git/gittest"
)

func TestQuestion(t *testing.T) {
	for message, want := range map[string]string{
		"Retry failed uploads (#12)\n\nbody":                 "Retry failed uploads",
		"Retry failed uploads, fixes #12\r\n":                "Retry failed uploads",
		"#12: retry failed uploads https://example.com/pull": "retry failed uploads",
		"Revert \"Retry failed uploads\"":                    "",
		"Fix a typo in the upload queue":                     "",
		"Update it":                                          "",
	} {
		if got := question(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestMine(t *testing.T) {
	const source = "package p\n\ntype A struct{}\n\nfunc (A) Close() {\n\tprintln(1)\n}\n\nfunc Close() {\n\tprintln(2)\n}\n"
	shifted := strings.Replace(source, "\n\n", "\n\nfunc New() {\n\tprintln(3)\n}\n\n", 1)
	edited := strings.Replace(shifted, "println(1)\n", "println(1)\n\tprintln(4)\n", 1)
	repo := gittest.New(t)
	base := repo.Commit("Start", "sub/a.go", source)
	repo.Commit("Add another constructor function", "sub/a.go", shifted)
	repo.Commit("Flush pending writes when closing", "sub/a.go", edited, "sub/a_test.go", "package p", "sub/README.md", "Flushes.")
	repo.Commit("Add the second source file", "sub/b.go", "package p", "sub/a.go", edited+"// b\n")
	repo.Commit("Edit the second source file", "sub/b.go", "package p\n")
	repo.Commit("Edit the manual alone today", "sub/README.md", "Closes.")
	repo.Commit("Flush pending writes when closing", "sub/a.go", edited)

	queries, err := Mine(t.Context(), repo.Dir+"/sub", base, 10, func(Query) bool { return true })
	got := map[string][]Gold{}
	for _, q := range queries {
		got[q.Text] = q.Gold
	}
	want := map[string][]Gold{
		"Add another constructor function":  {{Path: "a.go"}},
		"Flush pending writes when closing": {{"a.go", "A.Close", 5, 7}}, // the lines at base
	}
	if err != nil || len(queries) != 2 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, error %v", queries, err)
	}
}

// Each commit has a word of its own, in its subject and in the text that it adds.
func TestFromGitHidesTheCommitsThatItAsksAbout(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", "a.go", "package p\n", "b.go", "package p\n")
	texts, words := map[string]string{}, map[string]string{}
	commit := func(file string) {
		word := fmt.Sprintf("zq%c", 'a'+len(words))
		texts[file] += "var " + word + " int\n"
		words[word] = file
		repo.Commit(word+" joins the variables", file, "package p\n"+texts[file])
	}
	commit("a.go")
	repo.Git("checkout", "-b", "side") // older than the commit that is indexed, but merged after it
	commit("b.go")
	repo.Git("checkout", "main")
	for range 4 {
		commit("a.go")
	}
	repo.Git("merge", "side", "-m", "Merge")

	queries, err := FromGit(t.Context(), repo.Dir, 100)
	if err != nil || len(queries) != 3 || queries[0].Text != "zqb joins the variables" {
		t.Fatalf("got %+v, error %v", queries, err)
	}
	checked := 0
	err = Workspace{Project: repo.Dir}.Each(t.Context(), queries, func(tree Tree) error {
		h, err := history.Load(t.Context(), tree.Dir, tree.IndexDir, nil)
		for word, file := range words {
			text, _ := os.ReadFile(filepath.Join(tree.Dir, file))
			inTree := strings.Contains(string(text), word)
			inHistory := len(h.Match([]history.Term{{Stem: word, Weight: 1}}).Top(1)) > 0
			asked := strings.Contains(fmt.Sprint(queries), word)
			if checked++; inTree == asked || inHistory == asked {
				t.Errorf("%s: asked %t, in the tree %t, in the history %t", word, asked, inTree, inHistory)
			}
		}
		return err
	})
	if err != nil || checked != 6 {
		t.Errorf("checked %d commits, error %v", checked, err)
	}
}
