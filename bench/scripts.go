package bench

import (
	"context"
	"errors"
	"os"
	"os/exec"
)

// grepCases are six kinds of pattern. The first is also asked of a server.
var grepCases = []struct{ kind, pattern string }{
	{"rare literal", `ErrUnexpectedEOF`},
	{"literals and classes", `func \(\w+ \*?\w+\) Close\(`},
	{"any case", `(?i)deadline`},
	{"alternatives", `TODO|FIXME|XXX`},
	{"inner literal", `\w+Timeout\b`},
	{"no literal", `[A-Z]{3,}[0-9]{3,}`},
}

// findCases are patterns, each with the flag that makes fd read it as find does.
var findCases = []struct{ kind, pattern, flag string }{
	{"substring", "reader", "--fixed-strings"},
	{"glob", "*_test.go", "--glob"},
}

// ripgrep and fd return command lines that see the same files as we do.
func ripgrep(args ...string) []string {
	return append([]string{"rg", "--no-config", "--hidden", "--glob=!.git", "-n"}, args...)
}

func fd(args ...string) []string {
	name := "fdfind" // Debian's
	if _, err := exec.LookPath(name); err != nil {
		name = "fd"
	}
	return append([]string{name, "--hidden", "--exclude=.git"}, args...)
}

// RaceScripts times a lean-ctx binary's grep, find and ctx_search against ripgrep and fd in a tree.
func RaceScripts(ctx context.Context, binary, tree string, runs int) (_ []Race, err error) {
	t := &track{ctx: ctx, tree: tree, runs: runs}
	if t.cache, err = os.MkdirTemp("", "lean-ctx-bench-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(t.cache)

	raceGreps := func(state string) {
		for _, c := range grepCases {
			t.race("grep, "+state+": "+c.kind, t.program(binary, "grep", c.pattern), t.program(ripgrep(c.pattern)...))
		}
	}
	for _, c := range findCases {
		t.race("find: "+c.kind, t.program(binary, "find", c.pattern), t.program(fd(c.flag, c.pattern)...))
	}
	raceGreps("no index")
	if t.err == nil {
		_, t.err = t.program(binary, "index", "build")()
	}
	raceGreps("indexed")
	if t.err != nil {
		return nil, t.err
	}
	server, err := t.server(binary)
	if err != nil {
		return nil, err
	}
	search := func() (Lap, error) { return server.call("ctx_search", arguments{"pattern": grepCases[0].pattern}) }
	t.race("ctx_search, warm: "+grepCases[0].kind, search, t.program(ripgrep(grepCases[0].pattern)...))
	return t.races, errors.Join(t.err, server.stop())
}
