package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/tools"
)

// addCompletionCommand adds cobra's own, with the examples that it lacks.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"})
	cmd.Short, cmd.Example = "Print the completion script for bash, zsh or fish", "  source <(lean-ctx completion bash)"
	for _, shell := range cmd.Commands() {
		shell.Example = "  lean-ctx completion " + shell.Name() + " > lean-ctx." + shell.Name()
	}
}

// completeFlag offers a flag's values.
func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag was just declared
}

func completeTool(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	for _, tool := range tools.All() {
		if len(args) == 0 {
			names = append(names, cobra.CompletionWithDesc(tool.Name, tool.Description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeSetting offers a key, and then its values.
func completeSetting(_ *cobra.Command, args []string, _ string) (words []string, _ cobra.ShellCompDirective) {
	for _, key := range config.Keys {
		if len(args) == 0 && !strings.Contains(key.Name, "*") {
			words = append(words, cobra.CompletionWithDesc(key.Name, key.Doc))
		} else if len(args) == 1 && args[0] == key.Name {
			words = key.Choices
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

func completeProfile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	s, err := loadSettings()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.Sorted(maps.Keys(s.Profiles)), cobra.ShellCompDirectiveNoFileComp
}
