// Command trainranker fits the ranker's weights to labelled queries, and
// reports their quality cross-validated by repository.
//
//	go run ./bench/trainranker -repos CLONES -cache DIR -o retrieval/rank/weights.json QUERIES...
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

func main() {
	repos := flag.String("repos", "", "a folder of clones, each at OWNER/NAME")
	cache := flag.String("cache", "", "a folder that keeps each file's candidates; empty it when the index or the first stage changes")
	output := flag.String("o", "", "write the weights that are fitted to all queries here")
	without := flag.String("without", "", "signals to leave out, with commas; several sets, with spaces, are each reported")
	misses := flag.String("misses", "", "list the misses of this set")
	flag.Parse()
	if err := run(*repos, *cache, *output, strings.Fields(*without), *misses, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(repos, cache, output string, ablations []string, misses string, files []string) error {
	if repos == "" || cache == "" || len(files) == 0 {
		return errors.New("give -repos, -cache and query files; see -help")
	}
	cases, err := collect(context.Background(), repos, cache, files)
	if err != nil {
		return err
	}
	iter.ForEach(cases, func(c **labelled) { (*c).extract(embed.Builtin()) })
	balance(cases)

	crossValidate(cases, nil)
	report(cases, misses)
	for _, names := range ablations {
		without, err := rank.SignalsNamed(strings.Split(names, ",")...)
		if err != nil {
			return err
		}
		crossValidate(cases, without)
		fmt.Printf("without %-22s %s\n", names, summary(cases))
	}
	if output == "" {
		return nil
	}
	model := fit(cases, nil)
	iter.ForEach(cases, func(c **labelled) { (*c).answer(model) })
	model.Confidence = fitConfidence(cases)
	text, err := json.MarshalIndent(model, "", " ")
	if err != nil {
		return err
	}
	// One line for each signal makes a change readable.
	text = regexp.MustCompile(`\n {3}|\n {2}(\])`).ReplaceAll(text, []byte(" $1"))
	return os.WriteFile(output, append(text, '\n'), 0o644)
}

const folds = 5

// crossValidate answers each query with weights that never saw its repository.
func crossValidate(cases []*labelled, without []rank.Signal) {
	// Each repository in turn joins the smallest fold.
	sizes, foldOf := make(map[string]int), make(map[string]int)
	for _, c := range cases {
		sizes[c.Query.Repo]++
	}
	var held, rest [folds][]*labelled
	var load [folds]int
	for _, c := range cases {
		fold, ok := foldOf[c.Query.Repo]
		if !ok {
			for i := range load {
				if load[i] < load[fold] {
					fold = i
				}
			}
			foldOf[c.Query.Repo] = fold
			load[fold] += sizes[c.Query.Repo]
		}
		for i := range folds {
			if i == fold {
				held[i] = append(held[i], c)
			} else {
				rest[i] = append(rest[i], c)
			}
		}
	}
	iter.ForEachIdx(held[:], func(fold int, held *[]*labelled) {
		model := fit(rest[fold], without)
		for _, c := range *held {
			c.answer(model)
		}
	})
	for fold := range folds {
		model := rank.Model{Confidence: fitConfidence(rest[fold])}
		for _, c := range held[fold] {
			c.weak = len(c.hits) == 0 || model.Weak(c.evidence)
		}
	}
}
