package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
)

// remoteFlag holds addresses that take the place of the setting.
type remoteFlag []string

func (f *remoteFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar((*[]string)(f), "remote", nil, "the `URL` of a team's OpenSearch cluster; may be repeated (default: the setting remote)")
}

func (f remoteFlag) options() engine.Options {
	options := engine.UserOptions()
	if load := options.Settings; len(f) > 0 {
		options.Settings = func(root string) (*config.Settings, error) {
			settings, err := load(root)
			if err == nil {
				settings.Remote = f
			}
			return settings, err
		}
	}
	return options
}

const repoUsage = "in a team's index, only the repository of this `NAME`; may be repeated (\".\" is this project's own index)"

// search is inProject for a request that may go to a team's index, where a path need not exist here.
func (f remoteFlag) search(ctx context.Context, path string, request retrieval.Request, use func(context.Context, *tools.Env, string) error) error {
	options := f.options()
	if path != "" && !filepath.IsAbs(path) {
		if root, _, err := engine.Locate(ctx, ""); err == nil {
			if settings, err := options.Settings(root); err == nil && tools.AsksTeam(settings.Remote, request) {
				if _, abs, err := engine.Locate(ctx, path); err == nil { // it does, so it starts from the current folder
					path = abs
				}
				return inProjectWith(ctx, "", options, func(ctx context.Context, env *tools.Env, _ string) error { return use(ctx, env, path) })
			}
		}
	}
	return inProjectWith(ctx, path, options, use)
}

// teamCommands are the subcommands of index that change a team's index.
func teamCommands(root *string) []*cobra.Command {
	var remote remoteFlag
	var name string
	var full, asJSON bool
	run := func(action func(context.Context, *engine.Engine) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			options := remote.options()
			options.Progress = logProgress()
			e, _, err := openProject(ctx, cmp.Or(strings.Join(args, ""), *root), options)
			if err != nil {
				return err
			}
			defer e.Close()
			return action(ctx, e)
		}
	}
	push := &cobra.Command{
		Use:     "push [FOLDER]",
		Short:   "Send what is committed at HEAD to a team's index; only changes travel",
		Example: "  lean-ctx index push --remote https://search.example.com:9200 --repo payments/api",
		Args:    cobra.MaximumNArgs(1),
		RunE: run(func(ctx context.Context, e *engine.Engine) error {
			p, err := e.Push(ctx, name, full)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(p)
			}
			return printText(fmt.Sprintf("%s at %.12s: %d files, %d chunks; %d sent (%.2f MB), %d deleted, %d skipped",
				p.Repo, p.Revision, p.Files, p.Chunks, p.Sent, float64(p.Bytes)/1e6, p.Deleted, len(p.Skipped)))
		}),
	}
	push.Flags().BoolVar(&full, "full", false, "send unchanged files too")
	push.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON, with each skipped file")
	remove := &cobra.Command{
		Use:     "remove",
		Short:   "Take a repository out of a team's index",
		Example: "  lean-ctx index remove --remote https://search.example.com:9200 --repo payments/api",
		Args:    cobra.NoArgs,
		RunE: run(func(ctx context.Context, e *engine.Engine) error {
			removed, err := e.Remove(ctx, name)
			if err != nil {
				return err
			}
			return printText("removed " + removed)
		}),
	}
	for _, cmd := range []*cobra.Command{push, remove} {
		remote.addTo(cmd)
		cmd.Flags().StringVar(&name, "repo", "", "the repository's `NAME` there (default: owner/name of its origin, or its folder's name)")
	}
	return []*cobra.Command{push, remove}
}

// logProgress writes a line now and then, for the log of a CI job. A terminal gets the bar instead.
func logProgress() func(done, total int) {
	const interval = 5 * time.Second
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) > interval {
			last = time.Now()
			fmt.Fprintf(os.Stderr, "sent %d of %d files\n", done, total)
		}
	}
}
