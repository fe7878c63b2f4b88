package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/retrieval"
)

type benchFlags struct {
	workspace       bench.Workspace
	request         retrieval.Request
	repos, kinds    []string
	fromGit, asJSON bool
	count           int
	save, baseline  string
	remote          remoteFlag
	everywhere      bool
}

func benchCommands() []*cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [FILE...]",
		Short: "Measure search quality on labelled queries, or on the project's own history",
		Long: `Measure search quality on labelled queries, or on the project's own history.

Each line of FILE is one query, whose gold lines are optional:
  {"id": "q1", "kind": "concept", "query": "where are retries capped", "gold": [{"path": "retry.go", "start": 10, "end": 24}]}

With --baseline, it lists the queries that moved and exits 1 on a real drop.`,
		Example: `  lean-ctx bench --from-git
  lean-ctx bench queries.jsonl --json > baseline.json
  lean-ctx bench queries.jsonl --baseline baseline.json
  lean-ctx bench queries.jsonl --repos ~/clones --kind concept --without vectors`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if !f.fromGit && (cmd.Flags().Changed("count") || f.save != "") {
				return errors.New("--count and --save go with --from-git")
			}
			if f.everywhere && len(f.remote) == 0 {
				return errors.New("--everywhere goes with --remote")
			}
			// An interrupted run still removes its checkouts.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return f.run(ctx, files)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.fromGit, "from-git", false, "make the queries from the project's latest commits")
	flags.IntVar(&f.count, "count", 100, "the most queries that --from-git makes")
	flags.StringVar(&f.save, "save", "", "also write the queries of --from-git to `FILE`")
	flags.StringVarP(&f.workspace.Project, "path", "p", "", "the `DIR` that gold paths start from (default: the current project)")
	flags.StringVar(&f.workspace.Repos, "repos", "", "ask each query at its repo and commit, from the clones at `DIR`/OWNER/NAME")
	flags.StringVar(&f.workspace.Scratch, "scratch", "", "keep checkouts and indexes in `DIR` between runs")
	flags.BoolVar(&f.workspace.RootOnly, "root-only", false, "index only each query's root folder")
	flags.StringSliceVar(&f.repos, "repo", nil, "only the queries of this repo; may be repeated")
	flags.StringSliceVar(&f.kinds, "kind", nil, "only the queries of this kind; may be repeated")
	flags.StringVarP((*string)(&f.request.Mode), "mode", "m", string(retrieval.Hybrid), "hybrid, bm25 or dense")
	flags.BoolVar(&f.request.Filter.NoTests, "no-tests", false, "leave test files out of the hits")
	flags.StringSliceVar(&f.request.Without, "without", nil, "switch off this ranking `SIGNAL`; may be repeated")
	flags.StringSliceVar((*[]string)(&f.remote), "remote", nil, "ask the team's index at this `URL`, which holds each query's repo")
	flags.BoolVar(&f.everywhere, "everywhere", false, "with --remote, search all repositories for each query")
	flags.StringVar(&f.baseline, "baseline", "", "compare with the --json output in `FILE`")
	flags.BoolVar(&f.asJSON, "json", false, "print the summary and each query's result as JSON")
	cmd.AddCommand(benchSpeedCommand(), benchScriptsCommand(), benchIndexCommand())
	return []*cobra.Command{cmd}
}

func (f *benchFlags) run(ctx context.Context, files []string) (err error) {
	// Bad flags fail here, before anything slow.
	f.request.Text = "each query in turn"
	if _, err := f.request.Checked(); err != nil {
		return err
	}
	var baseline *bench.Report
	if f.baseline != "" {
		if baseline, err = bench.ReadBaseline(f.baseline); err != nil {
			return err
		}
	}
	if f.workspace.Project == "" {
		if f.workspace.Project, _, err = engine.Locate(ctx, ""); err != nil {
			return err
		}
	}
	queries, err := f.queries(ctx, files)
	if err != nil {
		return err
	}
	if queries = bench.Filter(queries, f.repos, f.kinds); len(queries) == 0 {
		return errors.New("no query matches --repo and --kind")
	}
	report, err := f.measure(ctx, queries)
	if err == nil && baseline != nil {
		err = report.Compare(baseline)
	}
	switch {
	case err != nil:
	case f.asJSON:
		err = printJSON(report)
	default:
		err = printText(report.String())
	}
	if err == nil && baseline != nil && len(report.Comparison.Drops) > 0 {
		return exitCode(1)
	}
	return err
}

func (f *benchFlags) measure(ctx context.Context, queries []bench.Query) (*bench.Report, error) {
	if len(f.remote) == 0 {
		return bench.Run(ctx, f.workspace, engine.UserOptions(), f.request, queries)
	}
	e, err := engine.Open(f.workspace.Project, f.remote.options())
	if err != nil {
		return nil, err
	}
	defer e.Close()
	return bench.RunTeam(ctx, e, f.request, queries, f.everywhere)
}

func (f *benchFlags) queries(ctx context.Context, files []string) ([]bench.Query, error) {
	if f.fromGit == (len(files) > 0) {
		return nil, errors.New("give either files of queries or --from-git")
	}
	if !f.fromGit {
		return bench.ReadQueries(files...)
	}
	queries, err := bench.FromGit(ctx, f.workspace.Project, f.count)
	if err != nil || f.save == "" {
		return queries, err
	}
	var text bytes.Buffer
	if err := bench.WriteQueries(&text, queries); err != nil {
		return nil, err
	}
	return queries, os.WriteFile(f.save, text.Bytes(), 0o666)
}
