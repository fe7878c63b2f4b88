package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/leanctx/lean-ctx/internal/savings/report"
)

type gainFlags struct {
	live, graph, daily, wrapped, asJSON, reset, yes bool
	svg, share, baseURL, period, model              string
	limit                                           int
}

func gainCommand() *cobra.Command {
	g := &gainFlags{}
	cmd := &cobra.Command{
		Use:   "gain",
		Short: "Show the tokens and dollars saved, net of what lean-ctx itself cost",
		Example: `  lean-ctx gain
  lean-ctx gain --daily --model claude-opus-5-5
  lean-ctx gain --period week --svg=week.svg`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return g.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&g.live, "live", false, "redraw every second, until interrupted")
	flags.BoolVar(&g.graph, "graph", false, "chart the past 30 days")
	flags.BoolVar(&g.daily, "daily", false, "list the days")
	flags.BoolVar(&g.wrapped, "wrapped", false, "show a recap")
	flags.BoolVar(&g.asJSON, "json", false, "print the figures as JSON")
	fileFlag(cmd, &g.svg, "svg", "lean-ctx-wrapped.svg", "write the recap as an image")
	fileFlag(cmd, &g.share, "share", "lean-ctx-wrapped.html", "write the recap as a page; nothing is uploaded")
	fileFlag(cmd, &g.share, "page", "lean-ctx-wrapped.html", "the same as --share")
	flags.StringVar(&g.baseURL, "base-url", "", "where you will host the page, for link previews")
	flags.StringVar(&g.period, "period", "all", "week, month or all")
	flags.StringVar(&g.model, "model", "", "the model whose prices to use")
	flags.IntVar(&g.limit, "limit", 10, "the most rows in a table")
	flags.BoolVar(&g.reset, "reset", false, "erase the ledger, after asking")
	flags.BoolVarP(&g.yes, "yes", "y", false, "do not ask before --reset")
	completeFlag(cmd, "period", "week", "month", "all")
	cmd.MarkFlagsMutuallyExclusive("graph", "daily", "wrapped", "json", "reset")
	cmd.MarkFlagsMutuallyExclusive("live", "json", "reset")
	cmd.MarkFlagsMutuallyExclusive("period", "reset") // it would erase more than that period
	for _, flag := range []string{"svg", "share", "page"} {
		cmd.MarkFlagsMutuallyExclusive(flag, "live")
		cmd.MarkFlagsMutuallyExclusive(flag, "json")
		cmd.MarkFlagsMutuallyExclusive(flag, "reset")
	}
	return cmd
}

// fileFlag declares --name[=FILE].
func fileFlag(cmd *cobra.Command, path *string, name, standard, usage string) {
	cmd.Flags().StringVar(path, name, "", usage)
	cmd.Flags().Lookup(name).NoOptDefVal = standard
}

func (g *gainFlags) run(ctx context.Context) error {
	switch {
	case g.baseURL != "" && g.share == "":
		return errors.New("--base-url needs --share")
	case g.svg != "" && filepath.Clean(g.svg) == filepath.Clean(g.share):
		return errors.New("--svg and --share name the same file")
	case g.reset:
		return resetLedger(g.yes)
	case g.live:
		return redraw(ctx, func() (string, error) {
			r, err := g.open()
			if err != nil {
				return "", err
			}
			return g.view(r), nil
		})
	}
	r, err := g.open()
	switch {
	case err != nil:
		return err
	case g.asJSON:
		return printJSON(r.Data())
	case g.svg == "" && g.share == "":
		return printText(g.view(r))
	case r.Empty():
		return cmp.Or(printText(g.view(r)), error(exitCode(1)))
	case g.graph || g.daily || g.wrapped:
		fmt.Print(g.view(r))
	}
	return g.writeCards(r.Card())
}

func (g *gainFlags) open() (*report.Report, error) {
	period, ok := map[string]report.Period{"week": report.Week, "month": report.Month, "all": report.All}[g.period]
	if !ok {
		return nil, fmt.Errorf("--period must be week, month or all, not %q", g.period)
	}
	r, err := openTable(g.model, g.limit)
	if err == nil {
		r.Period = period
	}
	return r, err
}

// openTable opens a report whose tables have at most limit rows.
func openTable(model string, limit int) (*report.Report, error) {
	if limit < 1 {
		return nil, errors.New("--limit must be 1 or more")
	}
	r, err := openReport(model, userLedger().Totals)
	if err == nil {
		r.Limit = limit
	}
	return r, err
}

func (g *gainFlags) view(r *report.Report) string {
	switch {
	case g.graph:
		return r.Graph()
	case g.daily:
		return r.Daily()
	case g.wrapped:
		return r.Wrapped()
	}
	return r.Dashboard()
}

func (g *gainFlags) writeCards(card report.Card) error {
	base, err := url.Parse(g.baseURL)
	if g.baseURL != "" && (err != nil || base.Host == "" || base.User != nil || base.Scheme != "http" && base.Scheme != "https") {
		return errors.New("--base-url must be an http or https address, with no user or password")
	}
	hosted := func(path string) string {
		if g.baseURL == "" || path == "" {
			return ""
		}
		return base.JoinPath(url.PathEscape(filepath.Base(path))).String()
	}
	return errors.Join(writeCard(g.svg, card.SVG()), writeCard(g.share, card.Page(hosted(g.share), hosted(g.svg))))
}

// writeCard does nothing without a path.
func writeCard(path, text string) error {
	if path == "" {
		return nil
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Wrote", path)
	return nil
}

func resetLedger(yes bool) error {
	if !yes {
		fmt.Fprintf(os.Stderr, "Erase every event in %s? [y/N] ", userLedger().Path())
		reply, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no reply is a no
		if reply = strings.ToLower(strings.TrimSpace(reply)); reply != "y" && reply != "yes" {
			fmt.Fprintln(os.Stderr, "Nothing was erased. In a script, add --yes.")
			return exitCode(1)
		}
	}
	if err := userLedger().Reset(); err != nil {
		return err
	}
	return printText("The ledger is empty.")
}

// redraw shows a view each second on the terminal's other screen, cut to its size.
func redraw(ctx context.Context, view func() (string, error)) error {
	const enter, leave, home, eraseLine, eraseBelow = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l", "\x1b[H", "\x1b[K", "\x1b[J"
	if !isTerminal(os.Stdout) {
		return errors.New("--live needs a terminal; a script can call --json")
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	defer stop()
	fmt.Print(enter)
	defer fmt.Print(leave)
	for {
		text, err := view()
		if err != nil {
			return err
		}
		lines, footer := strings.Split(strings.TrimSuffix(text, "\n"), "\n"), "  Ctrl-C to leave"
		if _, height, _ := term.GetSize(int(os.Stdout.Fd())); height > 0 && len(lines) >= height {
			lines, footer = lines[:height-1], fmt.Sprintf("%s; %d more lines in a taller window", footer, len(lines)-height+1)
		}
		fmt.Print(home + strings.Join(append(lines, footer), eraseLine+"\n") + eraseBelow)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}
