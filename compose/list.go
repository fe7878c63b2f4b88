// Package compose turns hits and views into one answer within a budget of tokens.
package compose

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
)

const (
	noHits   = "Nothing matches. Try other words, or a wider path, language or glob."
	weakHits = "Nothing matches well: these are guesses, and the code may not be here."
	// A previewed line is cut here. Lines of a body are cut only when they are data.
	previewRunes = 120
	bodyRunes    = 400
	maxCopies    = 3
)

// List gives each hit's place, its first line and the line that matches best.
func List(r *retrieval.Result, maxBytes int) string {
	var b strings.Builder
	b.WriteString(preface(r))
	for i := range r.Hits {
		h, before := &r.Hits[i], b.Len()
		b.WriteString(heading(h) + "\n")
		first, best := declaration(h), h.BestLine(r.Query)
		if best.Number != 0 && best.Number < first.Number {
			first, best = best, first
		}
		b.WriteString(preview(first))
		if best.Number > first.Number {
			b.WriteString(preview(best))
		}
		if len(h.Signals) > 0 {
			fmt.Fprintf(&b, "  score %.2f =", h.Score)
			for _, s := range h.Signals {
				fmt.Fprintf(&b, " %s %+.2f", s.Signal, s.Value*s.Weight)
			}
			b.WriteByte('\n')
		}
		if maxBytes > 0 && b.Len() > maxBytes-100 {
			return fmt.Sprintf("%s+%d more hits do not fit; narrow the search\n", b.String()[:before], len(r.Hits)-i)
		}
	}
	return b.String()
}

// preface says what the reader must know before trusting the hits.
func preface(r *retrieval.Result) (text string) {
	switch {
	case len(r.Hits) == 0:
		return noHits + "\n"
	case r.Weak:
		text = weakHits + "\n"
	}
	if r.Root != "" {
		text += "in " + r.Root + ":\n"
	}
	return text
}

func place(p retrieval.Place) string {
	text := readers.Printable(p.Path) + ":" + strconv.Itoa(p.Start)
	if p.Repo != "" {
		text = fmt.Sprintf("%s@%.8s:%s", p.Repo, p.Revision, text)
	}
	if p.End > p.Start {
		text += "-" + strconv.Itoa(p.End)
	}
	return text
}

func heading(h *retrieval.Hit) string {
	text := place(h.Place)
	if h.Symbol != "" {
		text += " " + readers.Cut(h.Symbol, previewRunes)
	}
	if len(h.Copies) == 0 {
		return text
	}
	var copies []string
	for _, p := range h.Copies[:min(len(h.Copies), maxCopies)] {
		p.End = p.Start
		copies = append(copies, place(p))
	}
	return text + " (alike: " + strings.Join(copies, ", ") + more(len(h.Copies)-maxCopies, ", ") + ")"
}

// more says how many a list leaves out, if any.
func more(n int, separator string) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("%s+%d more", separator, n)
}

// declaration returns the line that names a hit's definition, or else its first line with a word.
func declaration(h *retrieval.Hit) retrieval.Line {
	lines := h.Lines()
	name := h.Symbol[strings.LastIndexByte(h.Symbol, '.')+1:]
	for _, line := range lines[:min(len(lines), 8)] {
		if text := strings.TrimSpace(line.Text); len(text) > 3 && strings.Contains(text, name) {
			return line
		}
	}
	return lines[0]
}

func preview(line retrieval.Line) string {
	return "  " + strconv.Itoa(line.Number) + " " + readers.Cut(strings.TrimSpace(line.Text), previewRunes) + "\n"
}
