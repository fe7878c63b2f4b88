package compose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

// body is a hit's text as numbered lines.
type body struct {
	title   string
	numbers []int
	lines   []string
}

func newBody(h *retrieval.Hit) *body {
	b := &body{title: "-- " + place(h.Place) + " --\n"}
	lines := h.Lines()
	// The margin that all lines share says nothing, and costs a token on each.
	margin := lines[0].Text[:len(lines[0].Text)-len(strings.TrimLeft(lines[0].Text, " \t"))]
	for _, line := range lines {
		for strings.TrimSpace(line.Text) != "" && !strings.HasPrefix(line.Text, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	for _, line := range lines {
		if strings.TrimSpace(line.Text) != "" {
			b.numbers = append(b.numbers, line.Number)
			b.lines = append(b.lines, strconv.Itoa(line.Number)+" "+readers.Cut(line.Text[len(margin):], bodyRunes)+"\n")
		}
	}
	return b
}

// fold puts a gap in place of the lines from one index up to another.
func (b *body) fold(from, to int) {
	b.lines = slices.Replace(b.lines, from, to, b.gap(from, to))
	b.numbers = slices.Delete(b.numbers, from+1, to)
}

// foldMembers keeps only the first line of each member.
func (b *body) foldMembers(members []navigate.Definition) {
	for _, m := range slices.Backward(members) {
		first, found := slices.BinarySearch(b.numbers, m.Start)
		if end, _ := slices.BinarySearch(b.numbers, m.End+1); found && end > first+2 {
			b.fold(first+1, end)
		}
	}
}

func (b *body) whole() string { return b.title + strings.Join(b.lines, "") }

// A gap's marker costs about this many tokens.
const gapTokens = 10

// excerpt returns the first line and as many lines around a given one as fit, or "" if few do.
func (b *body) excerpt(around, budget, maxBytes int) string {
	if len(b.lines) < 2 {
		return ""
	}
	from := 1
	for from < len(b.lines)-1 && b.numbers[from] < around {
		from++
	}
	budget -= tokens.Count(b.title+b.lines[0]) + 2*gapTokens
	maxBytes -= len(b.title+b.lines[0]) + 8*gapTokens
	take := func(i int) bool {
		if i < 1 || i >= len(b.lines) {
			return false
		}
		cost := tokens.Count(b.lines[i])
		if cost > budget || len(b.lines[i]) > maxBytes {
			return false
		}
		budget, maxBytes = budget-cost, maxBytes-len(b.lines[i])
		return true
	}
	to := from
	for grown := true; grown; {
		grown = false
		if take(to) {
			to, grown = to+1, true
		}
		if to > from && take(from-1) {
			from, grown = from-1, true
		}
	}
	if to-from < 3 {
		return ""
	}
	return b.title + b.lines[0] + b.gap(1, from) + strings.Join(b.lines[from:to], "") + b.gap(to, len(b.lines))
}

func (b *body) gap(from, to int) string {
	switch {
	case from == to:
		return ""
	case to < len(b.lines): // the line before may itself be a gap
		return readers.Gap(b.numbers[from], b.numbers[to]-1)
	}
	return readers.Gap(b.numbers[from], b.numbers[to-1])
}
