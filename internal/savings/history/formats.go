package history

import (
	"strconv"
	"strings"
)

type entry struct {
	command string
	time    int64 // Unix time, or 0 if the shell kept none
}

// A format splits a history file into commands. Only ASCII matters, so zsh's escapes for other bytes are left alone.
type format func(text string) []entry

// bash writes a command on each line, under "#1700000000" if HISTTIMEFORMAT is set.
func bash(text string) (entries []entry) {
	var when int64
	for line := range strings.Lines(text) {
		if comment, ok := strings.CutPrefix(line, "#"); ok {
			when, _ = strconv.ParseInt(strings.TrimSpace(comment), 10, 64)
		} else if line = strings.TrimSpace(line); line != "" {
			entries, when = append(entries, entry{line, when}), 0
		}
	}
	return entries
}

// zsh puts a backslash before each line break within a command, and ": start:seconds;" before it under EXTENDED_HISTORY.
func zsh(text string) (entries []entry) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "\x00")) {
		e := entry{command: strings.TrimSpace(strings.ReplaceAll(line, "\x00", "\n"))}
		if stamp, command, ok := strings.Cut(e.command, ";"); ok && strings.HasPrefix(stamp, ": ") {
			start, _, _ := strings.Cut(stamp[2:], ":")
			e.command = command
			e.time, _ = strconv.ParseInt(start, 10, 64)
		}
		if e.command != "" {
			entries = append(entries, e)
		}
	}
	return entries
}

// fish writes "- cmd: text" and then "  when: 1700000000". It looks like YAML, but is not quoted as YAML is.
func fish(text string) (entries []entry) {
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n")
	for line := range strings.SplitSeq(text, "\n") {
		if command, ok := strings.CutPrefix(line, "- cmd: "); ok {
			entries = append(entries, entry{command: unescape.Replace(command)})
		} else if when, ok := strings.CutPrefix(line, "  when: "); ok && len(entries) > 0 {
			entries[len(entries)-1].time, _ = strconv.ParseInt(when, 10, 64)
		}
	}
	return entries
}
