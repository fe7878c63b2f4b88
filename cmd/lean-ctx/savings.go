package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/savings/report"
)

func savingsCommands() []*cobra.Command {
	return []*cobra.Command{gainCommand(), ledgerCommand(), tokenReportCommand(), ghostCommand(), discoverCommand()}
}

func userLedger() savings.Ledger { return savings.In(config.UserDirs().Data) }

// openReport prices the user's totals for a model, or for that of the settings.
func openReport(model string, sum func() (*savings.Totals, error)) (*report.Report, error) {
	settings, err := loadSettings()
	if err != nil {
		return nil, err
	}
	price, err := report.PriceOf(model, settings)
	if err != nil {
		return nil, err
	}
	totals, err := sum()
	if err != nil {
		return nil, err
	}
	r := report.New(totals, price, time.Now())
	r.Off = !settings.Ledger
	r.Style.Color = isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return r, nil
}

func ledgerCommand() *cobra.Command {
	summary := func(*cobra.Command, []string) error {
		r, err := openReport("", userLedger().Recount)
		if err != nil {
			return err
		}
		return printText(r.Summary(userLedger().Path()))
	}
	cmd := &cobra.Command{
		Use: "savings", Short: "Sum up, verify or export the ledger behind gain", Example: "  lean-ctx savings\n  lean-ctx savings verify",
		Args: cobra.NoArgs, RunE: summary,
	}
	cmd.AddCommand(&cobra.Command{
		Use: "summary", Short: "Check every event and add them up", Example: "  lean-ctx savings summary",
		Args: cobra.NoArgs, RunE: summary,
	}, &cobra.Command{
		Use: "verify", Short: "Check the SHA-256 chain; the exit status is 1 if it is broken", Example: "  lean-ctx savings verify",
		Args: cobra.NoArgs, RunE: verifyLedger,
	}, &cobra.Command{
		Use: "export", Short: "Print the events as a JSON array", Example: "  lean-ctx savings export > events.json",
		Args: cobra.NoArgs, RunE: exportLedger,
	})
	return cmd
}

func verifyLedger(*cobra.Command, []string) error {
	chain, err := userLedger().Each(func(savings.Event) error { return nil })
	if err != nil {
		return err
	}
	if chain.ProblemCount == 0 {
		return printText(fmt.Sprintf("Savings ledger: OK — %d event(s), SHA-256 chain intact.", chain.Events))
	}
	fmt.Printf("Savings ledger: TAMPERED — chain broke at line %d; %d event(s) still count.\n", chain.Problems[0].Line, chain.Events)
	listProblems(os.Stdout, chain)
	return exitCode(1)
}

func listProblems(to *os.File, chain savings.Chain) {
	for _, problem := range chain.Problems {
		fmt.Fprintf(to, "%s: %s\n", userLedger().Path(), problem)
	}
	if more := chain.ProblemCount - int64(len(chain.Problems)); more > 0 {
		fmt.Fprintf(to, "+%d more\n", more)
	}
}

// exportLedger streams, since the ledger may be larger than memory.
func exportLedger(*cobra.Command, []string) error {
	out, separator := bufio.NewWriter(os.Stdout), ""
	fmt.Fprint(out, "[")
	chain, err := userLedger().Each(func(e savings.Event) error {
		line, _ := json.Marshal(e) // plain data
		_, err := fmt.Fprintf(out, "%s\n%s", separator, line)
		separator = ","
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "\n]")
	defer listProblems(os.Stderr, chain)
	return out.Flush()
}
