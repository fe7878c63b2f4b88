package report

import (
	"fmt"
	"strings"
)

// A level is a stage of the mascot, reached at some net saving. A loss can take it away again.
type level struct {
	from int64
	name string
	art  [3]string
}

var levels = []level{
	{0, "Stardust", [3]string{`    .   .`, `   (o.o)`, `  .     .`}},
	{10e3, "Meteor", [3]string{`    ,-.  /`, `   (o.o)/`, `    '-'`}},
	{100e3, "Comet", [3]string{`    ,-.~~~`, `   (o_o)~~~~`, `    '-'~~~`}},
	{1e6, "Moon", [3]string{`   .---.  *`, `  ( ^_^ )`, `*  '---'`}},
	{10e6, "Ringed Planet", [3]string{`   .---.`, `=(  ^o^  )=`, `   '---'`}},
	{100e6, "Cosmic Orbit", [3]string{`*  .---.  o`, `=(  *o*  )=`, `o  '---'  *`}},
}

func levelAt(net int64) (i int) {
	for i+1 < len(levels) && net >= levels[i+1].from {
		i++
	}
	return i
}

func rank(net int64) string {
	i := levelAt(net)
	return fmt.Sprintf("%s, level %d of %d", levels[i].name, i+1, len(levels))
}

func (s *screen) mascot(net int64) {
	const barWidth = 20
	i, progress := levelAt(net), "The top level."
	if i+1 < len(levels) {
		from, next := levels[i].from, levels[i+1]
		done := int(barWidth * max(net-from, 0) / (next.from - from))
		progress = fmt.Sprintf("%s%s  %s to %s", s.paint(cyan, strings.Repeat("█", done)), strings.Repeat("░", barWidth-done), compact(next.from-net), next.name)
	}
	s.line("")
	for row, beside := range []string{s.paint(bold, rank(net)), progress, ""} {
		s.line("  %s %s", s.paint(cyan, fmt.Sprintf("%-14s", levels[i].art[row])), beside)
	}
}
