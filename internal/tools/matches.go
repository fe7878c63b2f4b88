package tools

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/anchor"
	"github.com/leanctx/lean-ctx/internal/textfile"
	"github.com/leanctx/lean-ctx/retrieval/grep"
	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

// A GroupedSearch is a grep for a reader: its matches are grouped by file and
// enclosing symbol, redacted, and capped with a count.
type GroupedSearch struct {
	Pattern  *regex.Pattern
	Sources  []grep.Source
	Options  grep.Options
	Limit    int
	Anchored bool

	notes       notes
	secretPaths int
}

// count finds the files that match, and makes notes of the rest that a reader should know of.
func (s *GroupedSearch) count(ctx context.Context) (counts []grep.Result, err error) {
	for r := range grep.Search(ctx, s.Pattern, s.Sources, s.Options) {
		switch {
		case r.Err != nil && r.Named:
			return nil, fmt.Errorf("%s: %w", r.Path, r.Err)
		case r.Err != nil:
			s.notes.add("%s: %v", Printable(r.Path), r.Err)
		case r.Binary:
			s.notes.add("%s matches, and is binary", Printable(r.Path))
		default:
			counts = append(counts, r)
		}
	}
	return counts, ctx.Err()
}

// Show renders the first matches of the files that a search for counts has found.
// The hint says how to see those that are left.
func (s *GroupedSearch) Show(ctx context.Context, env *Env, counts []grep.Result, hint string) (Output, error) {
	quotas := shareOut(counts, s.Limit)
	var lines []string
	var plain strings.Builder
	left, filesLeft := 0, 0
	for i, counted := range counts {
		shown := 0
		if i < len(quotas) {
			options := s.Options
			options.Detail, options.MaxCount = grep.Text, quotas[i]
			file := fileView{env: env, search: s, lines: []string{Printable(counted.Path)}}
			for r := range grep.Search(ctx, s.Pattern, []grep.Source{counted.Source}, options) {
				file.add(r)
			}
			file.trim(linesThatFit(slices.Concat(lines, file.lines), env.MaxBytes) - len(lines))
			if shown = len(file.matches); shown > 0 {
				if shown < counted.Count {
					file.lines[0] += fmt.Sprintf(" (%d of %d)", shown, counted.Count)
				}
				lines = append(lines, file.lines...)
			}
			for _, m := range file.matches {
				plain.WriteString(m.plain)
			}
		}
		if shown < counted.Count {
			left, filesLeft = left+counted.Count-shown, filesLeft+1
		}
	}
	s.notes.addCount(left, "more match", "in "+countOf(filesLeft, "file")+": "+hint)
	return Output{Text: s.notes.after(lines), Sources: []Source{{Kind: FromSearch, Text: plain.String(), Form: Compressed}}}, ctx.Err()
}

// shareOut deals limit matches to the files in turn, so that one file cannot hide the others.
func shareOut(counts []grep.Result, limit int) []int {
	quotas := make([]int, min(len(counts), limit))
	for dealt := true; dealt; {
		dealt = false
		for i := range quotas {
			if limit > 0 && quotas[i] < counts[i].Count {
				quotas[i]++
				limit, dealt = limit-1, true
			}
		}
	}
	return quotas
}

// A fileView is one file's part of the answer.
type fileView struct {
	env     *Env
	search  *GroupedSearch
	lines   []string
	matches []shownMatch
	within  *syntax.Symbol
}

type shownMatch struct {
	line  int    // index into lines
	plain string // as grep would print it
}

func (v *fileView) trim(n int) {
	v.lines = v.lines[:max(n, 0)]
	v.matches = slices.DeleteFunc(v.matches, func(m shownMatch) bool { return m.line >= n })
}

func (v *fileView) add(r grep.Result) {
	symbols := v.symbols(r)
	withContext := v.search.Options.Before+v.search.Options.After > 0
	for _, line := range r.Lines {
		// The line that starts a symbol names it already.
		symbol := enclosing(symbols, line.Number)
		if symbol != v.within && symbol != nil && symbol.Lines.First != line.Number {
			v.lines = append(v.lines, " in "+symbol.QualifiedName())
		}
		indent := "  "
		if symbol == nil || symbol != v.within && symbol.Lines.First == line.Number {
			indent = " "
		}
		v.within = symbol

		text := excerpt(v.env, r, line)
		mark := "-"
		if line.Selected {
			mark = ":"
			v.matches = append(v.matches, shownMatch{len(v.lines), fmt.Sprintf("%s:%d:%s\n", r.Path, line.Number, text)})
		}
		switch {
		case v.search.Anchored:
			whole, _ := textfile.Decode(line.Text)
			v.lines = append(v.lines, indent+anchor.Line(line.Number, string(whole), text))
		case withContext:
			v.lines = append(v.lines, fmt.Sprint(indent, line.Number, mark, " ", text))
		default:
			v.lines = append(v.lines, fmt.Sprint(indent, line.Number, mark, " ", strings.TrimSpace(text)))
		}
	}
}

// Parsing more than this would take longer than the search.
const maxParseBytes = 1 << 20

func (v *fileView) symbols(r grep.Result) (symbols []syntax.Symbol) {
	if !r.Done || r.TextOffset > 0 || len(r.Text) > maxParseBytes {
		return nil
	}
	rel := r.Path
	if abs, err := filepath.Abs(rel); err == nil && v.search.Options.Dir == "" {
		rel = v.env.Relative(abs)
	}
	var parsed *syntax.File
	_ = v.env.Project.Stored(func(snapshot *index.Snapshot) error { // the callback's is the only error
		if snapshot != nil && snapshot.Holds(rel, r.Text) {
			parsed = snapshot.Syntax(rel)
		}
		return nil
	})
	if parsed == nil {
		text, _ := textfile.Decode(r.Text)
		parsed = syntax.Parse(rel, text)
	}
	return parsed.Symbols
}

// enclosing returns the innermost symbol of several lines around a line.
func enclosing(symbols []syntax.Symbol, line int) (innermost *syntax.Symbol) {
	for i, s := range symbols {
		if s.Lines.First <= line && line <= s.Lines.Last && s.Lines.First < s.Lines.Last {
			innermost = &symbols[i]
		}
	}
	return innermost
}

// A longer line is cut to this many bytes around its first match.
const maxExcerptBytes = 200

func excerpt(env *Env, r grep.Result, line grep.Line) string {
	content := bytes.TrimRight(line.Text, "\r\n")
	start, end := 0, len(content)
	if len(bytes.TrimSpace(content)) > maxExcerptBytes {
		if len(line.Spans) > 0 {
			start = max(0, min(line.Spans[0].Start-maxExcerptBytes/4, end-maxExcerptBytes))
		}
		start, end = runeStart(content, start), runeStart(content, start+maxExcerptBytes)
	}
	at := int(line.Offset - r.TextOffset)
	text, _ := textfile.Decode([]byte(env.Redactor.RedactRange(r.Text, at+start, at+end)))
	if start > 0 {
		text = append([]byte("…"), text...)
	}
	if end < len(content) {
		text = append(text, "…"...)
	}
	return string(text)
}

func runeStart(text []byte, at int) int {
	for back := 1; back < utf8.UTFMax && 0 < at && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
