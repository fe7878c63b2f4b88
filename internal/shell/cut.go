package shell

import (
	"fmt"
	"slices"
	"strings"
)

// maxAnswer is the most bytes of output in one answer. Claude Code's own shell tool allows as many.
const maxAnswer = 30_000

// cut shortens text to about limit bytes, marking each gap. It keeps the start, the end,
// and the lines between that hold one of the focus words or, without any, look like diagnostics.
func cut(text string, limit int, focus []string) string {
	if limit == 0 || len(text) <= limit {
		return text
	}
	if len(focus) == 0 {
		focus = []string{"error", "fail", "panic", "fatal", "exception", "warning", "not kept]"}
	}
	longest := limit / 5
	end := len(text) // of what comes before the tail
	for spent := 0; end > 0; {
		start := strings.LastIndexByte(text[:end-1], '\n') + 1
		if spent += min(end-start, longest); spent > limit*2/5 {
			break
		}
		end = start
	}

	var out strings.Builder
	at, omitted, opening := 0, 0, true
	for line := range strings.Lines(text) {
		at += len(line)
		size := out.Len() + min(len(line), longest)
		opening = opening && size <= limit/4
		if !opening && at <= end && (size > limit*3/5 || !mentions(line, focus)) {
			omitted++
			continue
		}
		if omitted > 0 {
			fmt.Fprintf(&out, "[%d lines omitted]\n", omitted)
		}
		out.WriteString(clip(line, longest))
		omitted = 0
	}
	return out.String()
}

func mentions(line string, words []string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
}

// clip shortens a line to about limit bytes by leaving out its middle.
func clip(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	half := max(limit/2-20, 0)
	start, end := strings.ToValidUTF8(line[:half], ""), strings.ToValidUTF8(line[len(line)-half:], "")
	return fmt.Sprintf("%s[%d bytes omitted]%s", start, len(line)-len(start)-len(end), end)
}
