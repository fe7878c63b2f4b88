package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
)

const matchesShown = 3

// addMatches lists the lines that hold the task's literals and are not on the page yet, in place of an earlier such list.
func (a *answer) addMatches(all []retrieval.Occurrences) {
	// Most of what a pasted report quotes is beside the point: only what is rare in the code is a lead.
	report := a.isReport()
	for i, o := range all {
		lines := slices.Clone(o.Lines)
		if report {
			if lines = slices.DeleteFunc(lines, outsideCode); len(lines) > matchesShown {
				continue
			}
		}
		if others := slices.DeleteFunc(lines, a.quotes); len(others) > 0 || !report {
			a.add(matchesSection, i, listMatches(o.Literal, others, len(lines)-len(others)))
		} else {
			a.add(matchesSection, i, "")
		}
	}
}

func outsideCode(line retrieval.FileLine) bool {
	return syntax.ClassOf(syntax.Language(line.Path)) != syntax.Code || document.TraitsOf(line.Path, nil).Has(document.Test)
}

// quotes reports whether a line is in a whole body, or among the callers.
func (a *answer) quotes(line retrieval.FileLine) bool {
	for i, h := range a.Hits {
		if a.shown[i] == whole && line.Path == h.Path && h.Start <= line.Number && line.Number <= h.End {
			return true
		}
	}
	i := a.find(graphSection, 0)
	return i >= 0 && strings.Contains(a.pieces[i].text, fmt.Sprintf(" %s:%d ", line.Path, line.Number))
}

func listMatches(literal string, lines []retrieval.FileLine, above int) string {
	text := "matches of " + readers.Cut(literal, 40)
	switch {
	case len(lines) == 0:
		return text + ": all shown above\n"
	case len(lines) > matchesShown:
		text += fmt.Sprintf(" (%d of %d)", matchesShown, len(lines))
	}
	if above > 0 {
		text += ", besides those above"
	}
	text += ":\n"
	for _, line := range lines[:min(len(lines), matchesShown)] {
		text += fmt.Sprintf("%s:%d %s\n", readers.Printable(line.Path), line.Number, readers.Cut(line.Text, previewRunes))
	}
	return text
}
