package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/bench"
)

// timing makes a command print what measure returns for each folder.
func timing(cmd *cobra.Command, runs int, measure func(ctx context.Context, binary, tree string, runs int) (string, error)) *cobra.Command {
	cmd.Flags().IntVar(&runs, "runs", runs, "how often to time each job")
	cmd.RunE = func(cmd *cobra.Command, folders []string) error {
		if runs < 1 {
			return errors.New("--runs takes 1 or more")
		}
		// An interrupted run still removes its copies.
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		for _, folder := range orCurrent(folders) {
			binary, binaryErr := os.Executable()
			tree, err := filepath.Abs(folder)
			if err := errors.Join(binaryErr, err); err != nil {
				return err
			}
			text, err := measure(ctx, binary, tree, runs)
			if err != nil {
				return err
			}
			if len(folders) > 1 {
				text = fmt.Sprintf("-- %s --\n%s", folder, text)
			}
			if err := printText(text); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

const sembleUsage = "race semble, which is installed in this virtual `environment`"

func benchSpeedCommand() *cobra.Command {
	var venv, only string
	cmd := &cobra.Command{
		Use:   "speed [FOLDER...]",
		Short: "Time every command and tool through the CLI, MCP and the SDK",
		Long: `Time every command and tool through the CLI, MCP and the SDK, beside ripgrep, fd and semble where they are
installed, and then at ten times the usual size of file, query, output and ledger. It works in a copy of each folder.`,
		Example: `  lean-ctx bench speed ~/src/flask ~/src/go/src
  lean-ctx bench speed --only 'compose|search' --semble ~/venvs/semble`,
	}
	cmd.Flags().StringVar(&only, "only", "", "only the jobs whose names match this `regexp`")
	cmd.Flags().StringVar(&venv, "semble", "", sembleUsage)
	return timing(cmd, 11, func(ctx context.Context, binary, tree string, runs int) (_ string, err error) {
		speed := bench.Speed{Binary: binary, Runs: runs, Semble: "semble"}
		if speed.Only, err = regexp.Compile(only); err != nil {
			return "", fmt.Errorf("--only: %w", err)
		}
		if venv != "" {
			if speed.Semble, err = filepath.Abs(filepath.Join(venv, "bin/semble")); !exists(speed.Semble) {
				return "", errors.Join(fmt.Errorf("there is no semble in %s", venv), err)
			}
		}
		return speed.Run(ctx, tree)
	})
}

func benchScriptsCommand() *cobra.Command {
	return timing(&cobra.Command{
		Use:     "scripts [FOLDER...]",
		Short:   "Time grep, find and ctx_search side by side with ripgrep and fd",
		Example: "  lean-ctx bench scripts ~/src/go/src",
	}, 21, func(ctx context.Context, binary, tree string, runs int) (string, error) {
		races, err := bench.RaceScripts(ctx, binary, tree, runs)
		return bench.RacesText(races), err
	})
}

func benchIndexCommand() *cobra.Command {
	var copies int
	var venv string
	cmd := &cobra.Command{
		Use:   "index [FOLDER...]",
		Short: "Time the index's upkeep against a cold build, or indexing and search against semble",
		Example: `  lean-ctx bench index ~/src/go/src --copies 10
  lean-ctx bench index ~/src/gin --semble ~/venvs/semble`,
	}
	cmd.Flags().IntVar(&copies, "copies", 1, "also time a project of this many copies of the folder")
	cmd.Flags().StringVar(&venv, "semble", "", sembleUsage)
	cmd.MarkFlagsMutuallyExclusive("copies", "semble")
	return timing(cmd, 3, func(ctx context.Context, binary, tree string, runs int) (string, error) {
		var races []bench.Race
		semble, err := filepath.Abs(venv)
		if venv == "" {
			races, err = bench.RaceUpkeep(ctx, binary, tree, runs, copies)
		} else if err == nil {
			races, err = bench.RaceSemble(ctx, binary, semble, tree, runs)
		}
		return bench.RacesText(races), err
	})
}
