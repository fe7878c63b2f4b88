// Package compress shortens the output of commands. It drops known noise and keeps what it does not recognise.
package compress

import (
	"path"
	"slices"
	"strings"
)

// Input is what a command line printed.
type Input struct {
	// Commands holds the argv of each simple command whose output reaches the reader,
	// without wrappers such as env. It may be empty.
	Commands [][]string
	// Stdout may hold both streams, merged.
	Stdout, Stderr string
	Exit           int
	Level          Level
}

// Result is the text to show.
type Result struct {
	Stdout, Stderr string
	// Dropped says that text was left out, so the caller offers the full output.
	Dropped bool
}

// Output compresses what a command line printed.
func Output(in Input) Result {
	return Result{Stdout: in.Stdout, Stderr: in.Stderr}
}

// Verbatim reports whether the output is a file's contents or data, whose bytes may be streamed untouched.
func Verbatim(commands [][]string) bool {
	return slices.ContainsFunc(commands, func(argv []string) bool {
		return len(argv) > 0 && slices.Contains(strings.Fields("cat head tail sed awk jq yq"), path.Base(argv[0]))
	})
}
