package retrieval

import (
	"strings"

	"github.com/leanctx/lean-ctx/index/terms"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// Line is one numbered line of a file.
type Line struct {
	Number int
	Text   string
}

// Lines returns the hit's lines.
func (h *Hit) Lines() []Line {
	lines := make([]Line, 0, h.End-h.Start+1)
	for text := range strings.SplitSeq(h.Text, "\n") {
		lines = append(lines, Line{h.Start + len(lines), text})
	}
	return lines
}

// BestLine returns the line of a hit that a traceback names, or else the one
// that holds the most of the query's words. Its number is 0 if none holds any.
func (h *Hit) BestLine(q *rank.Query) (best Line) {
	for _, f := range q.Frames {
		if h.Start <= f.Line && f.Line <= h.End && rank.PathMatch(f.Path, h.Path) > 0 {
			return h.Lines()[f.Line-h.Start]
		}
	}
	// Looking for stems in the raw text is rough, and fifty times quicker than stemming it.
	lowered := strings.Split(strings.ToLower(h.Text), "\n")
	var most float32
	for i, line := range h.Lines() {
		var worth float32
		for _, t := range q.Terms {
			if strings.Contains(lowered[i], prefix(t.Term)) {
				worth += t.Weight * float32(min(len(t.Stem), 8))
			}
		}
		if worth > most {
			best, most = line, worth
		}
	}
	return best
}

// prefix is the start that a word shares with its stem: "retr" for "retry" and "retri".
func prefix(t terms.Term) string {
	n := 0
	for n < min(len(t.Stem), len(t.Word)) && t.Stem[n] == t.Word[n] {
		n++
	}
	return strings.TrimSuffix(t.Stem[:max(n, 2)], "i")
}
