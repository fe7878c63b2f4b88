package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// applyByText applies an operation that finds its place by text or by name.
func applyByText(text string, op Op) (string, error) {
	switch op.Kind {
	case ReplaceUnique, ReplaceAll:
		return replaceText(text, op)
	case ReplaceSymbol:
		return replaceSymbol(text, op)
	case Create:
		return "", errors.New("the file exists already")
	}
	return text, nil
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// replaceText takes CRLF and LF for the same, and leaves the file's own as they are.
func replaceText(text string, op Op) (string, error) {
	plain, old, replacement := withLF(text), withLF(op.Old), withLF(op.New)
	first := strings.Index(plain, old)
	switch {
	case old == "":
		return "", errors.New("the text to replace is empty")
	case old == replacement:
		return "", errors.New("the new text is the same as the old")
	case first < 0:
		// A stray CR at a line's end would be taken for half of a CRLF the second time.
		if exactOld, exactNew, ok := unquote(plain, old, replacement); ok && op.Kind == ReplaceUnique && withLF(exactOld) == exactOld {
			op.Old, op.New = exactOld, exactNew
			return replaceText(text, op)
		}
		return "", notFound(plain, old)
	case op.Kind == ReplaceUnique && strings.LastIndex(plain, old) != first:
		return "", fmt.Errorf("the text to replace occurs more than once, at lines %d and %d: give more of it",
			lineOf(plain, first), lineOf(plain, first+1+strings.Index(plain[first+1:], old)))
	case len(text)+strings.Count(plain, old)*(len(replacement)-len(old)) > MaxFileBytes:
		return "", errTooLarge
	}

	var b strings.Builder
	at := 0 // in text, as far as plain has been cut
	take := func(n int) string {
		start := at
		for ; n > 0; n-- {
			if at++; strings.HasPrefix(text[at-1:], "\r\n") {
				at++
			}
		}
		return text[start:at]
	}
	end, endAt := lineEnd(text[:strings.IndexByte(text, '\n')+1]), 0
	for {
		before, after, found := strings.Cut(plain, old)
		if b.WriteString(take(len(before))); !found {
			return b.String(), nil
		}
		if at >= endAt { // each line's end is looked for once
			endAt = len(text)
			if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
				endAt = at + n + 1
				end = lineEnd(text[:endAt])
			}
		}
		b.WriteString(strings.ReplaceAll(replacement, "\n", end))
		take(len(old))
		plain = after
	}
}

func lineOf(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// notFound points at the likeliest place, since the cause is most often white space.
func notFound(text, old string) error {
	start, _, _ := strings.Cut(strings.TrimSpace(old), "\n")
	like := func(line string) bool { return slices.Equal(strings.Fields(line), strings.Fields(start)) }
	if i := slices.IndexFunc(strings.Split(text, "\n"), like); i >= 0 && start != "" {
		return fmt.Errorf("the text to replace is not there; it may begin at line %d, and differ in white space or further on", i+1)
	}
	return errors.New("the text to replace is not there: read the file again")
}
