package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/leanctx/lean-ctx/index/terms"
	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers"
)

var measured = [...]readers.Mode{readers.Map, readers.Signatures, readers.Task, readers.Aggressive, readers.Entropy}

type totals struct {
	files, whole int
	views        [len(measured)]int
}

func saved(ctx context.Context, dirs []string) error {
	byLanguage, stub := map[string]*totals{"all": {}}, 0
	for _, dir := range dirs {
		files, err := sources(ctx, dir)
		if err != nil {
			return err
		}
		for _, f := range files {
			language := f.Syntax().Language
			if byLanguage[language] == nil {
				byLanguage[language] = new(totals)
			}
			views, err := costs(f, slices.Concat(measured[:], []readers.Mode{readers.Full, readers.Full}))
			if err != nil {
				return err
			}
			stub = max(stub, views[len(views)-1]-tokens.Count(f.Name))
			for _, t := range []*totals{byLanguage[language], byLanguage["all"]} {
				t.files, t.whole = t.files+1, t.whole+f.Tokens()
				for i := range t.views {
					t.views[i] += views[i]
				}
			}
		}
	}
	fmt.Printf("%-11s %6s %9s %11s\n", "language", "files", "tokens", measured)
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		t := byLanguage[language]
		fmt.Printf("%-11s %6d %9d", language, t.files, t.whole)
		for _, view := range t.views {
			fmt.Printf(" %10.1f%%", 100-100*float64(view)/float64(t.whole))
		}
		fmt.Println()
	}
	fmt.Printf("longest stub: %d tokens and the file's name\n", stub)
	return nil
}

// costs reads a file in each mode in turn, as one caller.
func costs(f *readers.File, modes []readers.Mode) (views []int, err error) {
	r := newReader("bench")
	for _, mode := range modes {
		view, err := r.Read(f, readers.Request{Mode: mode, Task: taskFor(f)})
		if err != nil {
			return nil, err
		}
		views = append(views, tokens.Count(view.Text))
	}
	return views, nil
}

// taskFor makes up a task from the words of the file's middle definition.
func taskFor(f *readers.File) string {
	task, name := "how does", f.Name
	if symbols := f.Syntax().Symbols; len(symbols) > 0 {
		name = symbols[len(symbols)/2].QualifiedName()
	}
	for _, term := range terms.Split(name) {
		if !term.Joined {
			task += " " + term.Word
		}
	}
	return task + " work"
}
