package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
)

var (
	//go:embed calls.py
	pythonOracle string
	//go:embed calls.cts
	typescriptOracle string
)

// sampled is a call that the oracle could resolve. It has no targets if it
// leaves the repository, or goes through a parameter, a local variable or a field.
type sampled struct {
	File, Name string
	Line       int
	Targets    []target
}

type target struct {
	File string
	Line int
}

// askOracle samples calls in random order, until enough of them lead to the repository's own definitions.
func askOracle(ctx context.Context, s *index.Snapshot, language string) (calls []sampled, err error) {
	var files []string
	for file := range s.Paths() {
		if syntax.Language(file) == language {
			files = append(files, file)
		}
	}
	cmd := exec.CommandContext(ctx, "python3", "-P", "-c", pythonOracle)
	if language == "typescript" {
		// The compiler that is the oracle also strips its script's types.
		cmd = exec.CommandContext(ctx, "node", "-e", `eval(require("typescript").transpile(process.argv.splice(1, 1)[0], {target: "es2022", module: "commonjs"}))`, "--", typescriptOracle)
	}
	cmd.Args = append(cmd.Args, strconv.Itoa(*samples), strconv.Itoa(*seed))
	cmd.Dir, cmd.Stdin, cmd.Stderr = s.Root(), strings.NewReader(strings.Join(files, "\n")), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the %s oracle failed: %w", language, err)
	}
	return calls, json.Unmarshal(bytes.TrimSpace(out), &calls)
}

func compareSample(ctx context.Context, s *index.Snapshot, language string) error {
	calls, err := askOracle(ctx, s, language)
	if err != nil {
		return err
	}
	g := graph.Of(s)
	var sure tally
	for _, c := range calls {
		// Overloads count as one definition.
		type named struct{ file, name string }
		ours := map[named]bool{}
		for _, e := range g.From(g.File(c.File).DefAt(c.Line), graph.Sure) {
			// The oracles name a class where we also name its constructor.
			if e.Call && e.Line == c.Line && e.Name == c.Name && (!e.To.IsConstructor() || e.To.Name == c.Name) {
				key := named{e.To.File.Path, e.To.QualifiedName()}
				ours[key] = ours[key] || c.leadsTo(e.To)
			}
		}
		found := false
		for key, right := range ours {
			if found = found || right; right {
				sure.right++
			} else {
				sure.wrong++
				explain("wrong", c.File, c.Line, fmt.Sprint(key, c.Targets))
			}
		}
		if len(c.Targets) > 0 {
			if sure.truth++; found {
				sure.found++
			} else {
				explain("missing", c.File, c.Line, fmt.Sprint(c.Name, c.Targets))
			}
		}
	}
	sure.print(s.Root(), "sure")
	return nil
}

func (c sampled) leadsTo(d graph.Def) bool {
	return slices.ContainsFunc(c.Targets, func(t target) bool {
		return t.File == d.File.Path && d.Lines.First <= t.Line && t.Line <= d.HeadLast
	})
}
