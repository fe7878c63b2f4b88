package main

import (
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lean-ctx",
		Short: "The search and context engine for AI coding agents",
		Long: `The search and context engine for AI coding agents. Ask in plain English, and get the right code in the first answer.
The index builds itself and stays fresh. The exit status is 1 when nothing is found, and 2 for an error.`,
		Args: cobra.NoArgs,
		Example: `  lean-ctx compose "where are retries capped?"
  lean-ctx setup`,
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
		// An agent's config may name the bare binary.
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) {
				return cmd.Help()
			}
			return serveStdio(cmd.Context())
		},
	}
	root.SetVersionTemplate("lean-ctx {{.Version}}\n")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Search:", slices.Concat(searchCommands(), scriptCommands())},
		{"Read and navigate:", slices.Concat(readCommands(), graphCommands())},
		{"Commands, agents and settings:", slices.Concat(shellCommands(), serverCommands())},
		{"Index and measure:", slices.Concat(indexCommands(), savingsCommands(), benchCommands())},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	addHelp(root)
	return root
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func printJSON(value any) error { return writeJSON(os.Stdout, value) }

func writeJSON(to io.Writer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printText prints text and makes sure that its last line ends.
func printText(text string) error {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, err := io.WriteString(os.Stdout, text)
	return err
}
