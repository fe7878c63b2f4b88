package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/savings/history"
	"github.com/leanctx/lean-ctx/internal/savings/report"
)

// historyFlags are those that discover and ghost share.
type historyFlags struct {
	shell, model string
	asJSON       bool
	limit        int
}

func (h *historyFlags) command(use, short, example string, run func(*report.Discovery) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Example: example, Args: cobra.NoArgs,
		Long: short + ".\nThe history is never stored, and only well-known programs' names are printed.",
		RunE: func(*cobra.Command, []string) error {
			r, err := openTable(h.model, h.limit)
			if err != nil {
				return err
			}
			summary, err := history.Read(cmp.Or(h.shell, os.Getenv("SHELL")), time.Now().AddDate(0, 0, -int(report.Month)))
			if err != nil {
				return err
			}
			for _, warning := range r.Warnings() {
				fmt.Fprintln(os.Stderr, warning)
			}
			return run(r.Discover(summary))
		},
	}
	cmd.Flags().StringVar(&h.shell, "shell", "", "bash, zsh or fish, if not the one in $SHELL")
	cmd.Flags().StringVar(&h.model, "model", "", "the model whose prices to use")
	cmd.Flags().BoolVar(&h.asJSON, "json", false, "print the figures as JSON")
	completeFlag(cmd, "shell", "bash", "zsh", "fish")
	return cmd
}

func printReport(value fmt.Stringer, asJSON bool) error {
	if asJSON {
		return printJSON(value)
	}
	return printText(value.String())
}

func discoverCommand() *cobra.Command {
	h, card := &historyFlags{}, ""
	cmd := h.command("discover", "Estimate what the commands in your shell's history could have saved", "  lean-ctx discover --shell zsh",
		func(d *report.Discovery) error {
			if err := printReport(d, h.asJSON); err != nil || !d.Found {
				return err
			}
			return writeCard(card, d.Card().SVG())
		})
	cmd.Flags().IntVar(&h.limit, "limit", 10, "the most programs to list")
	fileFlag(cmd, &card, "card", "lean-ctx-discover.svg", "also write the estimate as an image")
	return cmd
}

func ghostCommand() *cobra.Command {
	h := &historyFlags{limit: 1}
	return h.command("ghost", "Estimate the tokens wasted on plain commands and repeated reads", "  lean-ctx ghost --json",
		func(d *report.Discovery) error { return printReport(d.Ghost(), h.asJSON) })
}

func tokenReportCommand() *cobra.Command {
	var root string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "token-report", Short: "Show tokens saved, cache hits, and memory and disk in use", Example: "  lean-ctx token-report --json",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := openReport("", userLedger().Totals)
			if err != nil {
				return err
			}
			usage := r.Usage(config.UserDirs())
			usage.Version = version
			if err := addIndexUsage(cmd.Context(), usage, root); err != nil && root != "" {
				return err
			} else if err != nil {
				usage.Errors = append(usage.Errors, "No index is counted: "+err.Error())
			}
			return printReport(usage, asJSON)
		},
	}
	cmd.Flags().StringVarP(&root, "project-root", "p", "", "a folder of the project, if not the current one")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON")
	return cmd
}

func addIndexUsage(ctx context.Context, usage *report.Usage, root string) error {
	e, _, err := openProject(ctx, root, engine.UserOptions())
	if err != nil {
		return err
	}
	defer e.Close()
	status, err := e.Status(ctx)
	if err == nil {
		usage.ProjectRoot, usage.Memory.IndexFiles, usage.Memory.IndexBytes = status.Root, status.Files, status.Bytes
	}
	return err
}
