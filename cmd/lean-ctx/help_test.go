package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"
)

// invocations returns the arguments of each lean-ctx in a script.
func invocations(t *testing.T, script string) (calls [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, word := range call.Args {
				words = append(words, script[word.Pos().Offset():word.End().Offset()])
			}
			if i := slices.Index(words, "lean-ctx"); i >= 0 {
				if last := slices.Index(words[i+1:], "lean-ctx"); last >= 0 { // as in "claude mcp add lean-ctx -- lean-ctx mcp"
					i += last + 1
				}
				calls = append(calls, words[i+1:])
			}
		}
	}
	return calls
}

func TestEachCommandHasAnExampleThatParses(t *testing.T) {
	eachCommand(rootCommand(), func(cmd *cobra.Command) {
		shown := false
		for _, args := range invocations(t, cmd.Example) {
			found, rest, err := rootCommand().Find(shellArgs(args))
			if err == nil && !found.DisableFlagParsing {
				if err = found.ParseFlags(rest); err == nil {
					err = found.ValidateArgs(found.Flags().Args())
				}
			}
			if err != nil {
				t.Errorf("%s: the example %q fails: %v", cmd.CommandPath(), args, err)
			}
			shown = shown || strings.HasPrefix(found.CommandPath(), cmd.CommandPath())
		}
		if !shown || cmd.Short == "" {
			t.Errorf("%s lacks a summary, or an example of itself", cmd.CommandPath())
		}
	})
}
