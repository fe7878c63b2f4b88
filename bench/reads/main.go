// Reads measures the read modes.
//
//	go run ./bench/reads saved DIR...               tokens that each mode saves, and the stub's size
//	go run ./bench/reads task REPOS queries.jsonl   how often task mode shows a query's gold lines
//	go run ./bench/reads replay DIR...              an agent's reads, with and without the mode predictor
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/readers"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) > 1 && args[0] == "saved":
		return saved(ctx, args[1:])
	case len(args) > 2 && args[0] == "task":
		return coverage(ctx, args[1], args[2:])
	case len(args) > 1 && args[0] == "replay":
		return replay(ctx, args[1:])
	}
	return errors.New("usage: reads {saved DIR... | task REPOS QUERIES... | replay DIR...}")
}

const minLines = 200

// sources opens a folder's source files of minLines or more, less tests and generated or minified code.
func sources(ctx context.Context, dir string) (files []*readers.File, err error) {
	listing, err := walk.List(ctx, dir, walk.Options{NamesOnly: true, SkipDependencies: true})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(listing.Files, func(a, b walk.File) int { return strings.Compare(a.Path, b.Path) })
	for _, file := range listing.Files {
		if syntax.ClassOf(syntax.Language(file.Path)) != syntax.Code || document.TraitsOf(file.Path, nil).Has(document.Test) {
			continue
		}
		f, err := open(dir, file.Path)
		if err != nil || f.Lines() < minLines || document.TraitsOf(file.Path, f.Bytes()).Has(document.Generated) {
			continue
		}
		if _, skipped := index.Indexable(file.Path, f.Bytes()); skipped == "" {
			files = append(files, f)
		}
	}
	return files, nil
}

func open(dir, path string) (*readers.File, error) {
	return readers.Open(filepath.Join(dir, path), path, filepath.Base(path), nil)
}

func newReader(caller string) *readers.Reader {
	noIndex := func(use func(*index.Snapshot) error) error { return use(nil) }
	return &readers.Reader{Cache: readers.NewCache(), Stored: noIndex, Caller: caller, Stubs: true}
}
