package tools

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/anchor"
	"github.com/leanctx/lean-ctx/internal/textfile"
	"github.com/leanctx/lean-ctx/retrieval/grep"
)

// A fileView is one file's part of the answer.
type fileView struct {
	env    *Env
	search *GroupedSearch
	lines  []string
	plain  []plainLine
	within *syntax.Symbol
	whole  grep.Result
	parsed *syntax.File
}

// A plainLine is a line of the view as grep would print it. Savings are
// measured against these alone: a match that is not shown earns nothing.
type plainLine struct {
	at       int // index into lines
	text     string
	selected bool
}

// writePlain writes the plain form of the lines that are left in the view, and counts their matches.
func (v *fileView) writePlain(to *strings.Builder) (matches int) {
	for _, line := range v.plain {
		if line.at >= len(v.lines) {
			break
		}
		to.WriteString(line.text)
		if line.selected {
			matches++
		}
	}
	return matches
}

func (v *fileView) add(r grep.Result, symbols []syntax.Symbol) {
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
		}
		v.plain = append(v.plain, plainLine{len(v.lines), fmt.Sprint(r.Path, mark, line.Number, mark, text, "\n"), line.Selected})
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

// take shows a large file's parts at once, without symbols. A whole file waits for its symbols.
func (v *fileView) take(r grep.Result) {
	if r.Done && r.TextOffset == 0 && len(r.Text) <= maxParseBytes {
		v.whole = r
	} else {
		v.add(r, nil)
	}
}

// useIndex takes the symbols from an index that holds the very text that was searched.
func (v *fileView) useIndex(snapshot *index.Snapshot) {
	rel := v.whole.Path
	if v.search.Options.Dir == "" {
		abs, _ := filepath.Abs(rel)
		rel = v.env.Relative(abs)
	}
	if v.parsed = nil; snapshot != nil && snapshot.Holds(rel, v.whole.Text) {
		v.parsed = snapshot.Syntax(rel)
	}
}

func (v *fileView) finish() {
	if v.whole.Lines == nil {
		return
	}
	if v.parsed == nil {
		text, _ := textfile.Decode(v.whole.Text)
		v.parsed = syntax.Parse(v.whole.Path, text)
	}
	v.add(v.whole, v.parsed.Symbols)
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
