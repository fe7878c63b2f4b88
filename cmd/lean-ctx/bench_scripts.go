package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/bench"
)

func benchScriptsCommand() *cobra.Command {
	var runs int
	cmd := &cobra.Command{
		Use:     "scripts [FOLDER]",
		Short:   "Time grep, find and ctx_search side by side with ripgrep and fd",
		Example: "  lean-ctx bench scripts ~/src/go/src",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if runs < 1 {
				return errors.New("--runs takes 1 or more")
			}
			binary, err := os.Executable()
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			races, err := bench.RaceScripts(ctx, binary, orCurrent(args)[0], runs)
			if err != nil {
				return err
			}
			return printText(bench.RacesText(races))
		},
	}
	cmd.Flags().IntVar(&runs, "runs", 21, "how often to time each")
	return cmd
}
