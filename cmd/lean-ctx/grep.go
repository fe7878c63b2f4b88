package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval/grep"
	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

// grepRun is one run of the grep command: its flags, and how it went.
type grepRun struct {
	patterns, globs, types, notTypes []string
	regex                            regex.Options
	search                           grep.Options
	context, limit                   int

	noIgnore, null                                   bool
	names, count, onlyMatching, quiet, json, compact bool
	outcome
}

func grepCommand() *cobra.Command {
	g := &grepRun{}
	cmd := &cobra.Command{
		Use:   "grep PATTERN [PATH...]",
		Short: "Find lines by regular expression, as ripgrep does",
		Long: `Find lines by regular expression, as "rg --hidden" does. The path - is standard input.

Into a pipe or a file, every match is printed as path:line:text. On a terminal,
matches are grouped by file and symbol. The exit status is 0 for a match, 1 for
none and 2 for an error.`,
		Example: `  lean-ctx grep -w -t go 'ErrClosed' internal
  lean-ctx grep -l -i 'todo|fixme' | xargs wc -l`,
		RunE: g.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&g.patterns, "regexp", "e", nil, "a `pattern`, in place of the first argument; may be repeated")
	flags.BoolVarP(&g.regex.IgnoreCase, "ignore-case", "i", false, "ignore case")
	flags.BoolVarP(&g.regex.SmartCase, "smart-case", "S", false, "ignore case unless the pattern has a capital")
	flags.BoolVarP(&g.regex.Fixed, "fixed-strings", "F", false, "take the pattern as plain text")
	flags.BoolVarP(&g.regex.Word, "word-regexp", "w", false, "match whole words")
	flags.BoolVarP(&g.regex.WholeLine, "line-regexp", "x", false, "match whole lines")
	flags.BoolVarP(&g.search.Invert, "invert-match", "v", false, "select the lines that do not match")
	flags.IntVarP(&g.search.MaxCount, "max-count", "m", 0, "stop each file after `N` lines")
	flags.IntVarP(&g.search.After, "after-context", "A", 0, "show `N` lines after each match")
	flags.IntVarP(&g.search.Before, "before-context", "B", 0, "show `N` lines before each match")
	flags.IntVarP(&g.context, "context", "C", 0, "show `N` lines before and after")
	flags.StringArrayVarP(&g.globs, "glob", "g", nil, "only files that match a `glob`, or with ! those that do not; may be repeated")
	flags.StringSliceVarP(&g.types, "type", "t", nil, "only files of a `type`, such as go, py or ts")
	flags.StringSliceVarP(&g.notTypes, "type-not", "T", nil, "no files of a `type`")
	flags.BoolVar(&g.noIgnore, "no-ignore", false, "disregard .gitignore and .ignore files")
	flags.BoolVarP(&g.names, "files-with-matches", "l", false, "print only the names of files")
	flags.BoolVarP(&g.null, "null", "0", false, "with -l, end each name with NUL")
	flags.BoolVarP(&g.count, "count", "c", false, "print only path:count")
	flags.BoolVarP(&g.onlyMatching, "only-matching", "o", false, "print only the matched text")
	flags.BoolVarP(&g.quiet, "quiet", "q", false, "print nothing, and stop at the first match")
	flags.BoolVar(&g.json, "json", false, "print ripgrep's JSON Lines")
	flags.BoolVar(&g.compact, "compact", false, "group by file and symbol; the default on a terminal")
	flags.IntVar(&g.limit, "limit", 100, "with --compact, show `N` matches and count the rest")
	flags.BoolP("line-number", "n", true, "print line numbers, as is always done")
	acceptFlags(cmd, "hidden", "with-filename/H", "no-heading")
	return cmd
}

// settle checks the flags, and works out what they imply.
func (g *grepRun) settle(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	if min(g.search.MaxCount, g.search.After, g.search.Before, g.context, g.limit-1) < 0 {
		return errors.New("-m, -A, -B and -C take 0 or more, and --limit 1 or more")
	}
	if !given("after-context") {
		g.search.After = g.context
	}
	if !given("before-context") {
		g.search.Before = g.context
	}
	if g.count || g.names || g.quiet {
		g.search.Before, g.search.After = 0, 0
	}
	if g.json && (g.names || g.count) {
		return errors.New("--json cannot be combined with -l or -c")
	}
	if g.null && (!g.names || g.count) {
		return errors.New("-0 goes with -l")
	}
	if !given("compact") {
		g.compact = isTerminal(os.Stdout)
	}
	g.compact = g.compact && !g.names && !g.count && !g.onlyMatching && !g.quiet && !g.json
	switch {
	case g.quiet || g.names && !g.count:
		g.search.MaxCount = 1
	case g.json || g.onlyMatching:
		g.search.Detail = grep.Spans
	case !g.count && !g.compact:
		g.search.Detail = grep.Lines
	}
	return nil
}

func (g *grepRun) run(cmd *cobra.Command, args []string) error {
	if g.patterns == nil {
		if len(args) == 0 {
			return errors.New("grep needs a pattern")
		}
		g.patterns, args = args[:1], args[1:]
	}
	if cmd.Flags().Changed("max-count") && g.search.MaxCount == 0 {
		return exitCode(1)
	}
	if slices.Contains(args, "-") || slices.ContainsFunc(args, isStream) { // the grouped view reads files twice
		_ = cmd.Flags().Set("compact", "false")
	}
	if err := g.settle(cmd); err != nil {
		return err
	}
	pattern, err := regex.Compile(g.patterns, g.regex)
	if err != nil {
		return err
	}
	sources, err := g.sources(cmd, orCurrent(args), pattern)
	if err != nil {
		return err
	}
	// ripgrep searches any pipe, and so hangs on the idle one that many agents and scripts leave open.
	if len(args) == 0 && inputWaits() {
		warn("standard input", "not searched: give - as the path for it, or . for the folder")
	}
	return g.report(cmd, pattern, sources)
}

func (g *grepRun) report(cmd *cobra.Command, pattern *regex.Pattern, sources []grep.Source) (err error) {
	out := newGrepPrinter(g, bufio.NewWriterSize(os.Stdout, outputBuffer))
	var counts []grep.Result
	for r := range grep.Search(cmd.Context(), pattern, sources, g.search) {
		if g.found = g.found || r.Count > 0; g.found && g.quiet {
			return nil
		}
		if r.Err != nil {
			g.fail(r.Path, r.Err)
		}
		showsText := !g.names && !g.count
		switch {
		case r.Count == 0:
		case showsText && !r.Named && secrets.IsSecretPath(r.Path):
			if r.Done {
				warn(r.Path, "a secret file matches; name it to see the text")
			}
		case showsText && r.Binary:
			warn(r.Path, "a binary file matches")
		case g.compact:
			counts = append(counts, r)
		default:
			if err := out.print(r); err != nil {
				return err
			}
		}
	}
	if counts != nil {
		err = inProject(cmd.Context(), "", func(ctx context.Context, env *tools.Env, _ string) error {
			grouped := tools.GroupedSearch{Pattern: pattern, Options: g.search, Limit: g.limit}
			shown, err := grouped.Show(ctx, env, counts, "raise --limit, or use --compact=false")
			return cmp.Or(err, answer(env, "ctx_search", shown.Text, shown.Sources...))
		})
	}
	return cmp.Or(err, out.finish(), g.status())
}
