package main

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/bench"
)

func benchIndexCommand() *cobra.Command {
	var runs, copies int
	var venv string
	cmd := &cobra.Command{
		Use:   "index [FOLDER]",
		Short: "Time the index's upkeep against a cold build, or indexing and search against semble",
		Example: `  lean-ctx bench index ~/src/go/src --copies 10
  lean-ctx bench index ~/src/gin --semble ~/venvs/semble`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if runs < 1 {
				return errors.New("--runs takes 1 or more")
			}
			binary, binaryErr := os.Executable()
			tree, treeErr := filepath.Abs(orCurrent(args)[0])
			semble, err := filepath.Abs(venv)
			if err := errors.Join(binaryErr, treeErr, err); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			var races []bench.Race
			if venv != "" {
				races, err = bench.RaceSemble(ctx, binary, semble, tree, runs)
			} else {
				races, err = bench.RaceUpkeep(ctx, binary, tree, runs, copies)
			}
			if err != nil {
				return err
			}
			return printText(bench.RacesText(races))
		},
	}
	cmd.Flags().IntVar(&runs, "runs", 3, "how often to time each cold job")
	cmd.Flags().IntVar(&copies, "copies", 1, "also time a project of this many copies of the folder")
	cmd.Flags().StringVar(&venv, "semble", "", "race semble, which is installed in this virtual `environment`")
	cmd.MarkFlagsMutuallyExclusive("copies", "semble")
	return cmd
}
