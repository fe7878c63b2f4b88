package main

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/readers"
)

type line struct {
	path   string
	number int
}

// printed is the lines of code that an answer holds.
type printed map[line]bool

var bodyTitle = regexp.MustCompile(`^-- (.+):\d+(-\d+)?( .*)? --$`)

// bodiesOf finds the lines in the bodies of an answer. One-line previews do not count.
func bodiesOf(answer string) printed {
	lines, path := printed{}, ""
	for text := range strings.SplitSeq(answer, "\n") {
		first, _, _ := strings.Cut(text, " ")
		if title := bodyTitle.FindStringSubmatch(text); title != nil {
			path = title[1]
		} else if number, err := strconv.Atoi(first); err == nil {
			lines[line{path, number}] = true
		}
	}
	return lines
}

// function is the lines of a right function, less blank ones.
type function []line

// rightFunctions returns the definitions that gold names, or where it has only
// the lines that a fix changed, the functions around them.
func rightFunctions(dir string, gold []bench.Gold) (functions []function, err error) {
	for _, g := range gold {
		f, err := readers.Open(filepath.Join(dir, g.Path), g.Path, g.Path, nil)
		if err != nil {
			return nil, err
		}
		if g.Symbol == "" {
			parsed := f.Syntax()
			i := parsed.SymbolAt(g.Start)
			if i < 0 || !parsed.Symbols[i].Kind.Callable() {
				continue
			}
			g.Start, g.End = parsed.Symbols[i].Lines.First, parsed.Symbols[i].Lines.Last
		}
		var lines function
		for i, text := range strings.Split(f.Text, "\n") {
			if g.Start <= i+1 && i+1 <= g.End && strings.TrimSpace(text) != "" {
				lines = append(lines, line{g.Path, i + 1})
			}
		}
		functions = append(functions, lines)
	}
	return functions, nil
}

// tally counts the answers that hold some, over half, and all of a right function.
type tally struct{ some, most, all int }

// add returns the largest share of a function that the answer holds.
func (t *tally) add(answer printed, functions []function) (share float64) {
	for _, f := range functions {
		held := 0
		for _, l := range f {
			if answer[l] {
				held++
			}
		}
		share = max(share, float64(held)/float64(max(len(f), 1)))
	}
	if share > 0 {
		t.some++
	}
	if share > 0.5 {
		t.most++
	}
	if share == 1 {
		t.all++
	}
	return share
}
