package readers

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const noChanges = "(no changes)\n"

// Compare lists the lines that differ between two files.
func Compare(before, after *File) string {
	return changes(before.Text, after.Text, before.original == after.original)
}

// changes lists removed lines with their old numbers, and added ones with their new numbers.
// same says whether the texts were equal before redaction.
func changes(before, after string, same bool) string {
	if same {
		return noChanges
	}
	before, after = withPlainEnds(before), withPlainEnds(after)
	var b strings.Builder
	var at, passed, removed, added int
	for _, edit := range udiff.Lines(before, after) {
		passed += strings.Count(before[at:edit.Start], "\n")
		at = edit.Start
		first := passed + 1 + added - removed
		removed += writeNumbered(&b, '-', passed+1, before[edit.Start:edit.End])
		added += writeNumbered(&b, '+', first, edit.New)
	}
	if b.Len() == 0 {
		return "(only line ends or redacted values changed)\n"
	}
	return fmt.Sprintf("%s\ndiff +%d/-%d lines\n", b.String(), added, removed)
}

func withPlainEnds(text string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

func writeNumbered(b *strings.Builder, sign rune, first int, text string) (count int) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(b, "%c%d: %s", sign, first+count, line)
		count++
	}
	return count
}
