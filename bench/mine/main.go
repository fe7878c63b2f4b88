// Mine prints function-level training labels, made from the commits that
// follow those at which the given queries are asked. Commits that the given
// queries already ask about are left out, so that those stay fit for testing.
//
//	go run ./bench/mine -repos DIR commits.jsonl > mined.jsonl
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/index/terms"
)

func main() {
	repos := flag.String("repos", ".", "a folder of clones, each at OWNER/NAME")
	count := flag.Int("count", 60, "the most queries for each repository")
	flag.Parse()
	if err := run(*repos, *count, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(repos string, count int, files []string) error {
	given, err := bench.ReadQueries(files...)
	if err != nil {
		return err
	}
	done := map[string]bool{}
	for _, first := range given {
		if done[first.Repo] {
			continue
		}
		done[first.Repo] = true
		asked := bench.Filter(given, []string{first.Repo}, nil)
		mined, err := bench.Mine(context.Background(), filepath.Join(repos, first.Repo), first.Commit, count, func(q bench.Query) bool {
			return bench.HasSpans(q.Gold) && !slices.ContainsFunc(asked, func(other bench.Query) bool { return alike(q.Text, other.Text) })
		})
		if err != nil {
			return err
		}
		for i := range mined {
			mined[i].Repo = first.Repo
		}
		if err := bench.WriteQueries(os.Stdout, mined); err != nil {
			return err
		}
	}
	return nil
}

// alike reports whether one text holds every term of the other, as two cleanings of one subject do.
func alike(a, b string) bool {
	within := func(part, whole []terms.Term) bool {
		return !slices.ContainsFunc(part, func(t terms.Term) bool { return !slices.Contains(whole, t) })
	}
	x, y := terms.Split(a), terms.Split(b)
	return within(x, y) || within(y, x)
}
