package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/internal/engine"
)

func indexCommands() []*cobra.Command {
	var root string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "index",
		Short:   "Build or inspect the index; searches do so by themselves",
		Example: "  lean-ctx index status",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().StringVarP(&root, "root", "p", "", "a folder of the project, if not the current one")
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "print the status as JSON")
	for _, action := range []struct{ name, short string }{
		{"build", "Index the files that have changed"},
		{"build-full", "Index every file again"},
		{"status", "Show what is indexed, and what is skipped and why"},
	} {
		cmd.AddCommand(&cobra.Command{
			Use:     action.name + " [FOLDER]",
			Short:   action.short,
			Example: "  lean-ctx index " + action.name,
			Args:    cobra.MaximumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				e, _, err := openProject(cmd.Context(), cmp.Or(strings.Join(args, ""), root), engine.UserOptions())
				if err != nil {
					return err
				}
				defer e.Close()
				if action.name != "status" {
					if err := e.Build(cmd.Context(), action.name == "build-full"); err != nil {
						return err
					}
				}
				status, err := e.Status(cmd.Context())
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(status)
				}
				return printText(statusText(status, action.name == "status"))
			},
		})
	}
	return []*cobra.Command{cmd}
}

func statusText(s *index.Status, detailed bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %d files, %d chunks, %.1f MB; %d skipped\n", s.Root, s.Files, s.Chunks, float64(s.Bytes)/1e6, len(s.Skipped))
	if !detailed {
		return b.String()
	}
	fmt.Fprintf(&b, "kept in %s\n", s.Folder)
	if s.Pending > 0 {
		fmt.Fprintf(&b, "%d files are new or changed; the next search indexes them first\n", s.Pending)
	}
	for _, skipped := range s.Skipped {
		fmt.Fprintf(&b, "skipped %s: %s\n", skipped.Path, skipped.Reason)
	}
	return b.String()
}
