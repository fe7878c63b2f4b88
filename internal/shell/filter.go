package shell

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/shell/compress"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Usage is what a run did to a command's output, for the savings ledger.
type Usage struct {
	Commands            string // those whose output was shown, without wrappers or variables
	Program             string // the first of them, if it is well known
	Baseline, Delivered string // the output that was shortened, before and after
	Unchanged           int64  // the bytes that passed as they were, where they could be counted
	Raw                 bool   // compression was off
}

// Source is the plain output that the run stands for.
func (u Usage) Source() savings.Source {
	source := savings.Source{Kind: savings.FromCommand, Key: u.Commands, Program: u.Program, Text: u.Baseline, Shown: u.Delivered, Form: savings.Compressed}
	if u.Raw && u.Baseline == "" {
		source.Form = savings.Whole
	}
	return source
}

// A filter turns what a command printed into what its reader gets.
type filter struct {
	commands [][]string
	level    compress.Level
	secrets  *secrets.Redactor
	handles  handles.Store
	opener   string   // what the reader opens a handle with
	focus    []string // lower-case words that mark the lines to keep when cutting
	usage    Usage
}

// running stands for the exit code of a command that has not ended.
const running = -1

func newFilter(commands [][]string, env Env, opener string) *filter {
	f := &filter{commands: commands, secrets: env.Redactor, handles: env.Handles, opener: opener}
	f.usage = Usage{Commands: fmt.Sprint(commands), Program: wellKnown(commands)}
	if !excluded(commands, env.Settings.Shell.Excluded) && !compress.Verbatim(commands) {
		f.level, _ = compress.ParseLevel(env.Settings.Compression) // Load has checked it
	}
	return f
}

// excluded reports whether one of the commands starts with the words of one of the entries.
func excluded(commands [][]string, entries []string) bool {
	for _, entry := range entries {
		words := strings.Fields(entry)
		for _, argv := range commands {
			if n := len(words); n > 0 && n <= len(argv) && program(words) == program(argv) && slices.Equal(words[1:], argv[1:n]) {
				return true
			}
		}
	}
	return false
}

// apply redacts and compresses both streams, and cuts each to about limit bytes unless limit is 0.
func (f *filter) apply(stdout, stderr string, exit, limit int) (string, string) {
	stdout, stderr = f.secrets.Redact(stdout), f.secrets.Redact(stderr)
	if f.usage.Raw = f.level == compress.Off; !f.usage.Raw || limit > 0 {
		full := compress.Input{Commands: f.commands, Stdout: decode(stdout), Stderr: decode(stderr), Exit: exit, Level: f.level}
		if short, ok := f.shorten(full, limit); ok {
			return short.Stdout, short.Stderr
		}
	}
	f.usage.Unchanged += int64(len(stdout) + len(stderr))
	return stdout, stderr
}

func (f *filter) shorten(full compress.Input, limit int) (short compress.Result, ok bool) {
	compressed := compressSafely(full)
	short = compress.Result{Stdout: cut(compressed.Stdout, limit, f.focus), Stderr: cut(compressed.Stderr, limit, f.focus), Dropped: compressed.Dropped}
	wasCut := short != compressed
	baseline := full.Stdout + full.Stderr
	if short.Dropped || wasCut {
		handle, err := f.handles.Put(baseline)
		if err != nil && !wasCut {
			return short, false // an omission that cannot be undone is worse than noise
		}
		note := fmt.Sprintf("[full output: %s %s]\n", f.opener, handle)
		if err != nil {
			note = fmt.Sprintf("[the full output was not kept: %v]\n", err)
		}
		if short.Stdout != full.Stdout {
			short.Stdout = endLine(short.Stdout) + note
		} else {
			short.Stderr = endLine(short.Stderr) + note
		}
	}
	delivered := short.Stdout + short.Stderr
	switch {
	case len(delivered) >= len(baseline):
		return short, false
	case wasCut || len(f.usage.Baseline) > keptBytes: // any client would have cut it too, so nothing is claimed
		f.usage.Unchanged += int64(len(delivered))
	default:
		f.usage.Baseline += baseline
		f.usage.Delivered += delivered
	}
	return short, true
}

// The rules' memory grows with the number of lines.
const maxCompressedLines = 150_000

// compressSafely gives the plain output if a rule panics, since the command cannot be run again.
func compressSafely(in compress.Input) (result compress.Result) {
	result = compress.Result{Stdout: in.Stdout, Stderr: in.Stderr}
	if strings.Count(in.Stdout, "\n")+strings.Count(in.Stderr, "\n") > maxCompressedLines {
		return result
	}
	defer func() { _ = recover() }()
	return compress.Output(in)
}

// Compress shortens what a command line printed, without running it. The exit
// code is taken as unknown, so nothing is dropped that only success would excuse.
func Compress(line, output string, level compress.Level) string {
	s, _ := parse(line) // a line that does not parse gets the general rules
	return compressSafely(compress.Input{Commands: s.shown(), Stdout: decode(output), Exit: running, Level: level}).Stdout
}

// decode returns output as UTF-8, line by line so that one stray byte does not garble the rest.
func decode(output string) string {
	if utf8.ValidString(output) {
		return output
	}
	var text strings.Builder
	for line := range bytes.Lines([]byte(output)) {
		decoded, _ := textfile.Decode(line)
		text.Write(decoded)
	}
	return text.String()
}

func endLine(text string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		return text + "\n"
	}
	return text
}
