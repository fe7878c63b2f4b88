// Package compress shortens the output of commands. It drops known noise and keeps what it does not recognise.
//
// A stream becomes a page of lines, and a few passes rewrite, pin or omit them. The table in tools.go says
// which passes and rules a command gets.
package compress

import "strings"

// Input is what a command line printed.
type Input struct {
	// Commands holds the argv of each simple command whose output reaches the reader,
	// without wrappers such as env. It may be empty.
	Commands [][]string
	// Stdout may hold both streams, merged.
	Stdout, Stderr string
	// Exit is -1 for a piece of a command that still runs.
	Exit  int
	Level Level
}

// Result is the text to show.
type Result struct {
	Stdout, Stderr string
	// Dropped says that text was left out, so the caller offers the full output.
	Dropped bool
}

const (
	// minBytes is about 100 tokens: shorter output is not worth compiling a pattern for.
	minBytes = 400
	// minSaving is about twice the line that names the handle.
	minSaving = 160
	// maxLines bounds memory, which grows with lines rather than bytes.
	maxLines = 500_000
)

// Output compresses what a command line printed. If that saves little, the output comes back unchanged.
func Output(in Input) Result {
	plain := Result{Stdout: in.Stdout, Stderr: in.Stderr}
	size := len(in.Stdout) + len(in.Stderr)
	if in.Level == Off || size < minBytes {
		return plain
	}
	plan := planFor(in.Commands)
	if plan.verbatim() {
		return plain
	}
	short := Result{Stdout: plan.apply(in.Stdout, in), Stderr: plan.apply(in.Stderr, in), Dropped: true}
	if size-len(short.Stdout)-len(short.Stderr) < max(minSaving, size/20) {
		return plain
	}
	return short
}

// Verbatim reports whether the output is a file's contents or data, whose bytes may be streamed untouched.
func Verbatim(commands [][]string) bool { return planFor(commands).verbatim() }

// apply compresses one stream.
func (pl plan) apply(text string, in Input) string {
	if text == "" || isData(text) || strings.Count(text, "\n")+strings.Count(text, "\r") > maxLines {
		return text
	}
	p := newPage(text, in)
	// What a listing prints was asked for, so only passes that know its format may touch it.
	general := !pl.has(listing)
	if general {
		replayTerminal(p)
	}
	pinDiffs(p)
	pinJSON(p)
	if general {
		foldReports(p)
	}
	var rules []rule
	for _, row := range pl.rows() {
		for _, pass := range row.passes {
			pass(p)
		}
		rules = append(rules, row.rules...)
	}
	if pl.has(program) {
		omitPassingTests(p)
		omitNoise(p, rules)
		foldLibraryFrames(p)
		if general {
			groupDiagnostics(p)
			trimCodeFrames(p)
			mergeLintRows(p)
			foldWarnings(p)
			foldTemplates(p)
			foldRepeats(p)
		}
		omitEmptyHeadings(p, rules)
	}
	if short := p.String(); len(short) < len(text) {
		return short
	}
	return text
}
