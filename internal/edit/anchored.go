package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/anchor"
)

// splice puts text in place of the lines from first up to end, counted from 0.
type splice struct {
	first, end int
	text       string
}

// applyAnchored applies those of ops that have anchors, all at once.
func applyAnchored(text string, ops []Op, redact func(string) string) (string, error) {
	lines := slices.Collect(strings.Lines(text))
	var splices []splice
	var stale []int
	check := func(a Anchor) {
		if a.Line > len(lines) || !strings.EqualFold(anchor.Hash(lines[a.Line-1]), a.Hash) {
			stale = append(stale, a.Line)
		}
	}
	for _, op := range ops {
		switch {
		case op.Kind == ReplaceLines && 1 <= op.From.Line && op.From.Line <= op.To.Line:
			check(op.From)
			check(op.To)
			splices = append(splices, splice{op.From.Line - 1, op.To.Line, op.New})
		case op.Kind == ReplaceLines:
			return "", fmt.Errorf("%d-%d is not a range of lines", op.From.Line, op.To.Line)
		case op.Kind == InsertAfter && op.From.Line < 0:
			return "", fmt.Errorf("there is no line %d", op.From.Line)
		case op.Kind == InsertAfter:
			if op.From.Line > 0 {
				check(op.From)
			}
			splices = append(splices, splice{op.From.Line, op.From.Line, cmp.Or(op.New, "\n")})
		}
	}
	if len(stale) > 0 {
		return "", conflict(lines, slices.Collect(strings.Lines(redact(text))), stale)
	}
	if len(splices) == 0 {
		return text, nil
	}
	return spliceLines(lines, splices)
}

// spliceLines gives new lines the line end of their place. A text with no final one stays so.
func spliceLines(lines []string, splices []splice) (string, error) {
	unended := len(lines) > 0 && !strings.HasSuffix(lines[len(lines)-1], "\n")
	if unended {
		lines[len(lines)-1] += lineEnd(lines[max(len(lines)-2, 0)])
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.end, b.end)) })
	var b strings.Builder
	done := 0
	for _, s := range splices {
		if s.first < done {
			return "", fmt.Errorf("two ops overlap at line %d", s.first+1)
		}
		b.WriteString(strings.Join(lines[done:s.first], ""))
		end := "\n"
		if len(lines) > 0 {
			end = lineEnd(lines[max(s.end-1, 0)])
		}
		for line := range strings.Lines(s.text) {
			b.WriteString(chomp(line) + end)
		}
		done = s.end
	}
	b.WriteString(strings.Join(lines[done:], ""))
	if unended {
		return chomp(b.String()), nil
	}
	return b.String(), nil
}

func lineEnd(line string) string {
	if strings.HasSuffix(line, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func chomp(line string) string { return strings.TrimSuffix(line, lineEnd(line)) }

// A conflict shows this many lines on either side, of at most so many anchors.
const (
	conflictContext = 2
	conflictsShown  = 10
)

// conflict gives the anchors that are now around the stale ones.
func conflict(lines, shown []string, stale []int) error {
	slices.Sort(stale)
	stale = slices.Compact(stale)
	var b strings.Builder
	done := 0
	for _, line := range stale[:min(len(stale), conflictsShown)] {
		line = min(line, len(lines))
		for n := max(line-conflictContext, done+1); n <= min(line+conflictContext, len(lines)); n++ {
			b.WriteString("\n" + anchor.Line(n, lines[n-1], fmt.Sprintf("%.300s", chomp(shown[n-1]))))
			done = n
		}
	}
	return fmt.Errorf("%w: %d stale anchor(s), so nothing was written. The file has %d lines, and there they are now:%s",
		ErrConflict, len(stale), len(lines), b.String())
}
