package retrieval

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/terms"
)

const (
	maxLiterals = 3
	// A literal in more files than this is no lead, and reading them all would be slow.
	maxLiteralFiles = 40
)

// Occurrences are the lines that hold one literal of a query.
type Occurrences struct {
	Literal string
	Lines   []FileLine
}

// FileLine is one line of one file.
type FileLine struct {
	Path string
	Line
}

// Exact finds the identifiers and the quoted text of a query, source files first.
func (l Local) Exact(r *Result, redact Redact) ([]Occurrences, error) {
	var found []Occurrences
	for _, literal := range literals(r) {
		files, err := l.holding(literal, &r.Request.Filter)
		if err != nil {
			return nil, err
		}
		if len(files) > maxLiteralFiles {
			continue
		}
		o := Occurrences{Literal: literal}
		for _, file := range files {
			if text, err := l.Text(file); err == nil {
				o.Lines = appendOccurrences(o.Lines, file, text, literal, redact)
			}
		}
		if len(o.Lines) > 0 {
			if found = append(found, o); len(found) == maxLiterals {
				break
			}
		}
	}
	return found, nil
}

func literals(r *Result) []string {
	var all []string
	for _, quote := range []string{`"`, "`", " '"} {
		for rest := " " + r.Request.Text; len(all) < 2*maxLiterals; {
			_, after, opened := strings.Cut(rest, quote)
			inside, after, closed := strings.Cut(after, strings.TrimSpace(quote))
			if !opened || !closed {
				break
			}
			if len(inside) >= 4 && len(inside) <= 200 && !strings.Contains(inside, "\n") && !slices.Contains(all, inside) {
				all = append(all, inside)
			}
			rest = after
		}
	}
	for _, name := range r.Query.Names {
		if name.Certain && len(all) < 4*maxLiterals && !slices.Contains(all, name.Name) {
			all = append(all, name.Name)
		}
	}
	return all
}

// holding lists the files with a chunk that has all of a literal's terms.
func (l Local) holding(literal string, filter *Filter) ([]string, error) {
	split := terms.Split(literal)
	if len(split) == 0 {
		return nil, nil
	}
	if last := split[len(split)-1]; last.Joined && !strings.ContainsAny(literal, " .") {
		split = split[len(split)-1:] // the whole identifier implies its parts
	}
	var common, postings []index.Posting
	for i, term := range split[:min(len(split), 8)] {
		var err error
		if postings, err = l.AppendPostings(postings[:0], document.TermOf(l.Model(), term.Stem)); err != nil {
			return nil, err
		}
		if i == 0 {
			common, postings = postings, nil
			continue
		}
		common = slices.DeleteFunc(common, func(p index.Posting) bool {
			_, ok := slices.BinarySearchFunc(postings, p.Chunk, func(p index.Posting, c index.ChunkID) int { return cmp.Compare(p.Chunk, c) })
			return !ok
		})
	}
	var documents []document.Document
	for _, p := range slices.CompactFunc(common, func(a, b index.Posting) bool { return a.File == b.File }) {
		if d := l.Document(p.File); filter.admits(&d) {
			documents = append(documents, d)
		}
	}
	const aside = document.Test | document.Prose | document.Data | document.Example | document.Generated | document.Vendored
	slices.SortFunc(documents, func(a, b document.Document) int {
		return cmp.Or(cmp.Compare(a.Traits&aside, b.Traits&aside), cmp.Compare(a.Path, b.Path))
	})
	files := make([]string, len(documents))
	for i, d := range documents {
		files[i] = d.Path
	}
	return files, nil
}

func appendOccurrences(lines []FileLine, file string, text []byte, literal string, redact Redact) []FileLine {
	number, counted := 1, 0
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(literal))
		if i < 0 {
			return lines
		}
		first := at + i
		at = first + len(literal)
		if first > 0 && inWord(text[first-1]) && inWord(text[first]) || at < len(text) && inWord(text[at]) && inWord(text[at-1]) {
			continue
		}
		start := bytes.LastIndexByte(text[:first], '\n') + 1
		at = skipLines(text, first, 1)
		number, counted = number+bytes.Count(text[counted:start], []byte{'\n'}), start
		// A line whose match is itself a secret would confirm a guess.
		if line := strings.TrimSpace(redact(text, start, at)); strings.Contains(line, literal) {
			lines = append(lines, FileLine{file, Line{number, line}})
		}
	}
}

func inWord(c byte) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
