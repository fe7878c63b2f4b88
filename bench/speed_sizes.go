package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/leanctx/lean-ctx/internal/savings"
)

// The usual sizes.
const (
	usualCode   = 500    // lines
	usualReport = 250    // words of a pasted bug report
	usualLog    = 1000   // lines
	usualLedger = 10_000 // events
)

const samples = "lean-ctx-samples/"

func sampleCode(scale int) string { return fmt.Sprintf("%scode%d.py", samples, scale) }

// writeSamples adds a source file and a test run to a tree, at both sizes.
func writeSamples(tree string) error {
	err := writeFile(filepath.Join(tree, samples, "pytest"), "#!/bin/sh\nexec cat \"$1\"\n")
	for _, scale := range []int{1, 10} {
		err = errors.Join(err,
			writeFile(filepath.Join(tree, sampleCode(scale)), sourceFile(usualCode*scale)),
			writeFile(filepath.Join(tree, samples, fmt.Sprint("log", scale)), testLog(usualLog*scale)))
	}
	return err
}

// phrase returns one of many pairs of words.
func phrase(n int) (string, string) {
	words := strings.Fields(strings.Join(speedQueries, " "))
	return words[n%len(words)], words[n/len(words)%len(words)]
}

func sourceFile(lines int) string {
	var text strings.Builder
	text.WriteString("VERSION = 1\n")
	for n := range lines / 10 {
		a, b := phrase(n)
		fmt.Fprintf(&text, `

def do_%[1]s_%[2]s_%[3]d(items, limit=%[3]d):
    """Returns what is left after %[1]s and %[2]s."""
    kept = []
    for item in items:
        if item.size_%[1]s > limit:  # too large for %[2]s
            raise ValueError(f"{item} is over {limit}")
        kept.append(item.as_%[2]s())
    return kept
`, a, b, n)
	}
	return text.String()
}

func testLog(lines int) string {
	var text strings.Builder
	for n := range lines {
		switch a, b := phrase(n); n % 20 {
		case 7:
			fmt.Fprintf(&text, "src/%s.py:%d: DeprecationWarning: %s is going away\n", a, n, b)
		case 13:
			fmt.Fprintf(&text, "12:%02d:%02d INFO worker %d handled %s %s in %d ms\n", n/60%60, n%60, n%7, a, b, n%997)
		default:
			fmt.Fprintf(&text, "tests/test_%s.py::test_%s_%d PASSED [%3d%%]\n", a, b, n, 100*n/lines)
		}
	}
	return text.String() + fmt.Sprintf("==== %d passed in 1.23s ====\n", lines)
}

// sizedJobs are the jobs whose input grows with scale. A report is made of the project's own words.
func sizedJobs(scale int, words []string) []job {
	report := strings.Join(words[:usualReport*scale], " ")
	run := fmt.Sprintf("%spytest %slog%d", samples, samples, scale)
	list := []job{
		{name: "query: compose", command: []string{"compose", "--", report}, tool: "ctx_compose", args: arguments{"task": report}},
		{name: "query: search", command: []string{"search", "--", report}, tool: "ctx_semantic_search", args: arguments{"query": report}},
		{name: "output: -c", command: []string{"-c", run}, tool: "ctx_shell", args: arguments{"command": run}},
		{name: "output: raw", command: []string{"raw", run}, tool: "ctx_shell", args: arguments{"command": run, "raw": true}},
	}
	for mode := range strings.FieldsSeq("full map aggressive entropy task") {
		list = append(list, readJob("file: read "+mode, sampleCode(scale), mode, speedQueries[0]))
	}
	return append(list, patchJob("file: ctx_patch", scale))
}

// ledgerCommands are timed with a ledger of each size.
var ledgerCommands = []string{"read " + sampleCode(1), "gain", "gain --daily", "savings", "savings verify", "savings export", "token-report", "ghost", "discover"}

func (d *doors) timeSizes(table *tabwriter.Writer, subjects []subject) {
	row := func(name string, runners ...runner) {
		laps := d.medians(runners...)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", name,
			ms(laps[0].Wall), ms(laps[1].Wall), ratio(laps[1], laps[0]), ms(laps[2].Wall), ms(laps[3].Wall), ratio(laps[3], laps[2]))
	}
	var words []string
	for i := 0; len(words) < 10*usualReport; i++ {
		s := subjects[i%len(subjects)]
		text, err := os.ReadFile(filepath.Join(d.tree, s.file))
		d.err = errors.Join(d.err, err)
		own := strings.Fields(s.query + " " + string(text))
		words = append(words, own[:min(len(own), 2*usualReport)]...)
	}
	large := sizedJobs(10, words)
	for i, usual := range sizedJobs(1, words) {
		if d.Only.MatchString(usual.name) {
			row(usual.name, d.byCLI(usual), d.byCLI(large[i]), d.byMCP(usual), d.byMCP(large[i]))
		}
	}
	var ledgers []*track
	for _, command := range ledgerCommands {
		if name := "ledger: " + strings.TrimSuffix(command, " "+sampleCode(1)); d.Only.MatchString(name) {
			if ledgers == nil {
				ledgers = []*track{d.withLedger(usualLedger), d.withLedger(10 * usualLedger)}
			}
			argv := append([]string{d.Binary}, strings.Fields(command)...)
			row(name, ledgers[0].program(argv...), ledgers[1].program(argv...), nil, nil)
		}
	}
}

// withLedger returns a track whose data folder holds a year's events.
func (t *track) withLedger(events int) *track {
	filled := &track{ctx: t.ctx, tree: t.tree, cache: fmt.Sprint(t.cache, events)}
	const year = 365 * 24 * time.Hour
	for n := events; n > 0 && t.err == nil; n-- {
		when := time.Now().Add(-year / time.Duration(events) * time.Duration(n))
		t.err = errors.Join(t.ctx.Err(), savings.In(filled.cache).Add(when, savings.Call{Tool: "ctx_compose", Unchanged: 6000}))
	}
	return filled
}
