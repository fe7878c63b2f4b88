package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tools"
)

func indexCommands() []*cobra.Command {
	var root string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "index",
		Short:   "Build, watch or inspect the index; searches keep it fresh by themselves",
		Example: "  lean-ctx index status",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().StringVarP(&root, "root", "p", "", "a folder of the project, if not the current one")

	report := func(ctx context.Context, e *engine.Engine, text func(*index.Status) string) error {
		status, err := e.Status(ctx)
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(status)
		}
		return printText(text(status))
	}
	build := func(full bool) func(context.Context, *engine.Engine) error {
		return func(ctx context.Context, e *engine.Engine) error {
			if err := e.Build(ctx, full); err != nil {
				return err
			}
			// Searches work without the vectors, so what was built is still reported.
			return errors.Join(e.FillEmbedder(ctx), report(ctx, e, statusLine))
		}
	}
	for _, action := range []struct {
		name, short string
		run         func(context.Context, *engine.Engine) error
	}{
		{"build", "Index the files that have changed, and remove the indexes of projects that are gone", build(false)},
		{"build-full", "Index every file again", build(true)},
		{"status", "Show what is indexed, and what is skipped and why", func(ctx context.Context, e *engine.Engine) error { return report(ctx, e, statusText) }},
		{"watch", "Index changes as they happen, until interrupted", watchIndex},
	} {
		sub := &cobra.Command{
			Use:     action.name + " [FOLDER]",
			Short:   action.short,
			Example: "  lean-ctx index " + action.name,
			Args:    cobra.MaximumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				options := engine.UserOptions()
				options.Watch = action.name == "watch"
				ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM) // a build keeps what it has finished
				defer stop()
				e, _, err := openProject(ctx, cmp.Or(strings.Join(args, ""), root), options)
				if err != nil {
					return err
				}
				defer e.Close()
				return action.run(ctx, e)
			},
		}
		if action.name != "watch" {
			sub.Flags().BoolVar(&asJSON, "json", false, "print the status as JSON")
		}
		cmd.AddCommand(sub)
	}
	cmd.AddCommand(teamCommands(&root)...)
	return []*cobra.Command{cmd}
}

func watchIndex(ctx context.Context, e *engine.Engine) error {
	return e.Watch(ctx, func(stats index.Stats, err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, "lean-ctx:", err)
			return
		}
		fmt.Printf("%s %s: %d files, %d chunks\n", time.Now().Format(time.TimeOnly), e.Root(), stats.Files, stats.Chunks)
	})
}

func statusLine(s *index.Status) string {
	return fmt.Sprintf("%s: %d files, %d chunks, %.1f MB; %d skipped\n", s.Root, s.Files, s.Chunks, float64(s.Bytes)/1e6, len(s.Skipped))
}

func statusText(s *index.Status) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%skept in %s\nbackground indexer: %s", statusLine(s), s.Folder, s.Watcher)
	if s.WatcherReason != "" {
		fmt.Fprintf(&b, " (%s)", s.WatcherReason)
	}
	b.WriteByte('\n')
	if e := s.Embedder; e != nil {
		fmt.Fprintf(&b, "embedder: %s has %d of %d chunks\n", e.Model, e.Chunks, s.Chunks)
		if e.Unused != "" {
			fmt.Fprintf(&b, "the built-in model answers alone, since %s\n", e.Unused)
		}
	}
	if s.Pending > 0 {
		fmt.Fprintf(&b, "new or changed files, which the next search indexes first: %d\n", s.Pending)
	}
	for _, skipped := range s.Skipped {
		fmt.Fprintf(&b, "skipped %s: %s\n", tools.Printable(skipped.Path), skipped.Reason)
	}
	return b.String()
}

// progress draws a bar on standard error once a build has taken long enough to be noticed, and erases it at the end.
func progress() func(done, total int) {
	const width, erase = 30, "\r\x1b[K"
	var due time.Time
	return func(done, total int) {
		switch {
		case done == total:
			fmt.Fprint(os.Stderr, erase)
		case done == 1:
			due = time.Now().Add(200 * time.Millisecond)
		case time.Now().After(due):
			due = time.Now().Add(50 * time.Millisecond)
			fmt.Fprintf(os.Stderr, "%sindexing [%-*s] %d/%d", erase, width, strings.Repeat("=", width*done/total), done, total)
		}
	}
}
