package edit

import (
	"slices"
	"strings"
)

// No answer quotes a longer stretch, and the search takes this times the file's lines at worst.
const maxQuotedLines = 200

// unquote restates an edit that was copied from an answer, where code has lost its blank lines and its common margin,
// in the file's own text. It fails unless old is several whole lines that stand in just one place.
func unquote(text, old, replacement string) (exactOld, exactNew string, ok bool) {
	file, before, after := endedLines(text), endedLines(old), endedLines(replacement)
	if len(before) < 2 || len(before) > maxQuotedLines || slices.ContainsFunc(before, isBlank) {
		return "", "", false
	}
	rows, margin := findQuoted(file, before)
	if rows == nil {
		return "", "", false
	}
	// The lines that stay at either end keep the blank lines among them.
	head, tail, most := 0, 0, min(len(before), len(after))
	for head < most && before[head] == after[head] {
		head++
	}
	for head+tail < most && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	first, end := rows[0], rows[len(rows)-1]+1
	from, to := first, first
	if changed := rows[head : len(rows)-tail]; len(changed) > 0 {
		from, to = changed[0], changed[len(changed)-1]+1
	} else if head > 0 {
		from, to = rows[head-1]+1, rows[head-1]+1
	}
	fresh := after[head : len(after)-tail]
	for i, line := range fresh {
		if !isBlank(line) {
			fresh[i] = margin + line
		}
	}
	exactOld, exactNew = strings.Join(file[first:end], ""), strings.Join(slices.Concat(file[first:from], fresh, file[to:end]), "")
	if end == len(file) && !strings.HasSuffix(text, "\n") {
		return strings.TrimSuffix(exactOld, "\n"), strings.TrimSuffix(exactNew, "\n"), true
	}
	return exactOld, exactNew, true
}

// findQuoted returns the indexes in file of the quoted lines and the margin that they lost, or nil unless there is one such place.
func findQuoted(file, quoted []string) (rows []int, margin string) {
	var filled []int
	for i, line := range file {
		if !isBlank(line) {
			filled = append(filled, i)
		}
	}
	for i := 0; i+len(quoted) <= len(filled); i++ {
		here := filled[i : i+len(quoted)]
		lost, ok := strings.CutSuffix(file[here[0]], quoted[0])
		if !ok || !isBlank(lost) || !slices.EqualFunc(here, quoted, func(row int, line string) bool { return file[row] == lost+line }) {
			continue
		}
		if rows != nil {
			return nil, ""
		}
		rows, margin = here, lost
	}
	return rows, margin
}

func endedLines(text string) []string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return slices.Collect(strings.Lines(text))
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
