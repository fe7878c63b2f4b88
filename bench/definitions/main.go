// Command definitions measures how many of universal-ctags' functions, methods
// and types the signatures view lists too, and how fast each language is parsed.
//
//	go run ./bench/definitions [-missed] DIR...
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/readers"
)

// tally is one language's totals.
type tally struct {
	files, unparsed, bytes       int
	tags, listed, local, misread int
	elapsed                      time.Duration
}

func main() {
	showMissed := flag.Bool("missed", false, "print each tag that is not listed")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: definitions [-missed] DIR...")
	}
	tallies := map[string]*tally{}
	for _, dir := range flag.Args() {
		if err := measure(dir, tallies, *showMissed); err != nil {
			log.Fatal(err)
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "language\tfiles\tpartly unparsed\tMB/s\ttags\tlisted\tlocal\tmisread\tof all\tless local\tless both")
	for _, language := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[language]
		fmt.Fprintf(table, "%s\t%d\t%d\t%.1f\t%d\t%d\t%d\t%d\t%s\t%s\t%s\n", language, t.files, t.unparsed, float64(t.bytes)/1e6/t.elapsed.Seconds(),
			t.tags, t.listed, t.local, t.misread, share(t.listed, t.tags), share(t.listed, t.tags-t.local), share(t.listed, t.tags-t.local-t.misread))
	}
	table.Flush()
}

func share(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// measure adds the code files that the index would take from dir.
func measure(dir string, tallies map[string]*tally, showMissed bool) error {
	listing, err := walk.List(context.Background(), dir, walk.Options{SkipDependencies: true, NamesOnly: true})
	if err != nil {
		return err
	}
	var paths []string
	for _, f := range listing.Files {
		if syntax.ClassOf(syntax.Language(f.Path)) == syntax.Code {
			paths = append(paths, filepath.Join(dir, f.Path))
		}
	}
	slices.Sort(paths)
	tags, err := readTags(paths)
	if err != nil {
		return err
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text, skipped := index.Indexable(path, data)
		if skipped != "" {
			continue
		}
		start := time.Now()
		file := syntax.Parse(path, text)
		if tallies[file.Language] == nil {
			tallies[file.Language] = &tally{}
		}
		t := tallies[file.Language]
		t.elapsed += time.Since(start)
		t.files, t.bytes, t.unparsed = t.files+1, t.bytes+len(text), t.unparsed+min(1, len(file.Unparsed))
		view := readers.SignaturesOf(readers.NewFile(path, string(text), nil), nil)
		for _, tag := range tags[path] {
			if t.count(file, view, text, tag) && showMissed {
				fmt.Printf("%s %s:%d %s %s: %.100s\n", file.Language, path, tag.Line, tag.Kind, tag.Name, lineOf(text, tag.Line))
			}
		}
	}
	return nil
}

// count adds one tag, and reports whether it is a definition that was missed.
func (t *tally) count(file *syntax.File, view string, text []byte, tag tag) (missed bool) {
	t.tags++
	switch {
	case lists(file, view, tag):
		t.listed++
	case isLocal(file, tag):
		t.local++
	case tag.isMisread(lineOf(text, tag.Line)):
		t.misread++
	default:
		return true
	}
	return false
}

// isLocal catches the local tags that ctags gives no scope, as it does inside callbacks.
func isLocal(file *syntax.File, t tag) bool {
	for i := file.SymbolAt(t.Line); i >= 0; i = file.Symbols[i].Parent {
		// Ctags' reading of C's family is exact, so there the parser's own ranges excuse nothing.
		if s := &file.Symbols[i]; s.Kind.Callable() && s.HeadLast < t.Line && t.Language != "C" && t.Language != "C++" {
			return true
		}
	}
	return false
}

// lists reports whether the view names a symbol that has the tag's name and holds its
// line. Ctags names "TEST(parses) {" after the macro, with which its signature starts.
func lists(file *syntax.File, view string, t tag) bool {
	name := bare(t.Name)
	return slices.ContainsFunc(file.Symbols, func(s syntax.Symbol) bool {
		return s.Lines.First <= t.Line && t.Line <= s.Lines.Last && (bare(s.Name) == name || strings.HasPrefix(s.Signature, name+"(")) && strings.Contains(view, s.Name)
	})
}

// bare drops what the two programs spell differently: qualifiers, quotes and spaces.
func bare(name string) string {
	return strings.NewReplacer(" ", "", "`", "", "~", "", "#", "").Replace(name[strings.LastIndexAny(name, ".:")+1:])
}

func lineOf(text []byte, n int) []byte {
	for line := range bytes.Lines(text) {
		if n--; n == 0 {
			return bytes.TrimSpace(line)
		}
	}
	return nil
}
