package compress

import (
	"strings"
	"unicode"
)

var (
	// Colours and cursor moves; window titles and links; character sets.
	escapes = lazy(`\x1b(?:\[[0-9;:?]*[A-Za-z]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B)`)
	// Unlike "=====", these cost a token or more for each character.
	longRule = lazy(`([⎯─━═]{3})[⎯─━═]{9,}`)
)

// replayTerminal removes escape sequences, and the states of a line that was redrawn.
// A state with other words than the next one is a message, and becomes a line of its own.
func replayTerminal(p *page) {
	lines := make([]line, 0, len(p.lines))
	for _, l := range p.lines {
		if strings.Contains(l.text, "\x1b") {
			l.text = escapes().ReplaceAllString(l.text, "")
		}
		states := strings.Split(l.text, "\r")
		if len(states) == 1 {
			lines = append(lines, l)
			continue
		}
		first := len(lines)
		for _, s := range states {
			if isBlank(s) {
				continue
			}
			if last := len(lines) - 1; last >= first && letters(lines[last].text) == letters(s) && !shapeOf(s, false).alarming {
				lines[last].omitted = progress
			}
			lines = append(lines, line{text: s})
		}
	}
	p.lines = lines
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, s)
}

// shortenRules cuts the lines that test runners draw around a title.
func shortenRules(p *page) {
	for i, s := range p.open() {
		if strings.IndexAny(s, "⎯─━═") == 0 {
			p.lines[i].text = longRule().ReplaceAllString(s, "$1")
		}
	}
}

// The prefix of a line in `gh run view --log` (job, step, time), and in BuildKit's plain progress (step, time).
var relayPrefix = capturing(`([^\t]+\t[^\t]+)\t\x{feff}?\d{4}-\d\d-\d\dT[\d:.]+Z ?`, `(#\d+) \d+\.\d+ `)

// unwrapRelayed names the source of relayed output once instead of on each line,
// which also lets the other passes recognise the tools inside.
func unwrapRelayed(p *page) {
	lines := make([]line, 0, len(p.lines))
	current := ""
	for _, l := range p.lines {
		source := ""
		if m := relayPrefix().FindStringSubmatch(l.text); m != nil {
			source, l.text = m[1]+m[2], l.text[len(m[0]):]
			if source != current {
				lines = append(lines, line{text: source + ":", pinned: true})
			}
		}
		current = source
		lines = append(lines, l)
	}
	p.lines = lines
	pinDiffs(p)
}
