package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leanctx/lean-ctx/internal/savings/history"
)

// Discovery is what a shell's history would have saved, had it run through lean-ctx for an agent.
type Discovery struct {
	Found    bool     `json:"history_found"`
	Commands int64    `json:"history_commands"`
	Wrapped  int64    `json:"already_optimized"`
	Programs []Missed `json:"programs"`
	Tokens   int64    `json:"estimated_tokens"`
	USD      float64  `json:"estimated_usd"`

	recentTokens int64
	report       *Report
}

// Missed is one program's part. Without measured runs there is no rate, and no estimate.
type Missed struct {
	Program  string   `json:"program"`
	Count    int64    `json:"count"`
	Measured int64    `json:"measured_runs"`
	Percent  *float64 `json:"savings_pct"`
	Tokens   *int64   `json:"estimated_tokens"`
}

const historyCaveat = "An estimate: runs in the history × the mean net saving of that program's runs on this machine. " +
	"It applies only where an agent reads the output, and the shell hook did not already compress it."

// Discover multiplies each program's runs by the mean saving that the ledger has measured for it.
func (r *Report) Discover(h history.Summary) *Discovery {
	d := &Discovery{Found: h.Found, Commands: h.Commands, Wrapped: h.Wrapped, Programs: []Missed{}, report: r}
	for program, runs := range h.Programs {
		s := r.Totals.Programs[program]
		missed := Missed{Program: program, Count: runs.All, Measured: s.Commands}
		if s.Commands > 0 {
			missed.Percent, missed.Tokens = new(s.Percent()), new(runs.All*s.Net()/s.Commands)
			d.Tokens += *missed.Tokens
			d.recentTokens += runs.Recent * s.Net() / s.Commands
		}
		d.Programs = append(d.Programs, missed)
	}
	slices.SortFunc(d.Programs, func(a, b Missed) int {
		return cmp.Or(cmp.Compare(b.tokens(), a.tokens()), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Program, b.Program))
	})
	d.USD = r.Price.of(d.Tokens, 0).total()
	return d
}

func (m Missed) tokens() int64 { return *cmp.Or(m.Tokens, new(int64)) }

func (d *Discovery) String() string {
	if !d.Found {
		return "No shell history found.\n"
	}
	const format = "  %-15s %8s %8s  %-18s %11s"
	out := &screen{Style: d.report.Style}
	out.heading("Missed Savings", fmt.Sprintf("%s, %s through lean-ctx", plural(d.Commands, "command"), exact(d.Wrapped)))
	if len(d.Programs) == 0 {
		out.line("  None of the rest has output that could be compressed.")
		return out.String()
	}
	out.line("%s", out.paint(dim, fmt.Sprintf(format, "COMMAND", "COUNT", "SAVINGS", "DESCRIPTION", "EST. TOKENS")))
	for _, m := range d.Programs[:min(len(d.Programs), d.report.Limit)] {
		if m.Tokens == nil {
			out.line(format, m.Program, exact(m.Count), "-", "not measured yet", "-")
		} else {
			out.line(format, m.Program, exact(m.Count), fmt.Sprintf("%.0f%%", *m.Percent), "from "+plural(m.Measured, "run"), compact(*m.Tokens))
		}
	}
	out.more(len(d.Programs) - d.report.Limit)
	out.line("")
	out.line("  In all: an estimated %s tokens, %s", compact(d.Tokens), usd(d.USD))
	out.line("")
	out.note(dim, historyCaveat+` To measure a program, run it with "lean-ctx -c".`)
	return out.String()
}

// Card is the discovery to share.
func (d *Discovery) Card() Card {
	card := Card{
		title: "lean-ctx discover", corner: plural(d.Commands, "command") + " in the history",
		headline: stat{compact(d.Tokens), "tokens could be saved (estimate)", d.Tokens < 0},
		notes:    []string{"From rates measured on one machine, if an agent had read all the output."},
	}
	for _, m := range d.Programs[:min(len(d.Programs), 4)] {
		card.stats = append(card.stats, stat{value: m.Program, label: plural(m.Count, "run")})
	}
	return card
}

// Ghost is the tokens that were spent, and need not have been.
type Ghost struct {
	Tokens    int64 `json:"ghost_tokens"`
	Breakdown struct {
		Shells    int64 `json:"unoptimized_shells"`
		Rereads   int64 `json:"redundant_reads"`
		Truncated int64 `json:"truncated_contexts"`
	} `json:"breakdown"`
	USD float64 `json:"estimated_usd"`
	// MonthlyUSD is the part that is dated in the past 30 days.
	MonthlyUSD float64 `json:"monthly_usd"`
	Commands   int64   `json:"history_commands"`
	Wrapped    int64   `json:"already_optimized"`

	discovery *Discovery
}

// Ghost adds the waste that the ledger has counted to the estimate.
func (d *Discovery) Ghost() *Ghost {
	r, g := d.report, &Ghost{Commands: d.Commands, Wrapped: d.Wrapped, discovery: d}
	all, month := r.sum(All), r.sum(Month)
	g.Breakdown.Shells, g.Breakdown.Rereads, g.Breakdown.Truncated = max(d.Tokens, 0), all.Repeated, all.Wasted
	g.Tokens = g.Breakdown.Shells + all.Repeated + all.Wasted
	g.USD = r.Price.of(g.Tokens, 0).total()
	g.MonthlyUSD = r.Price.of(max(d.recentTokens, 0)+month.Repeated+month.Wasted, 0).total()
	return g
}

func (g *Ghost) String() string {
	out := &screen{Style: g.discovery.report.Style}
	out.heading("Ghost Tokens", "spent, and need not have been")
	shells := "no shell history found"
	if g.discovery.Found {
		shells = "estimate, from " + plural(g.Commands, "command")
	}
	out.figure("Plain commands", g.Breakdown.Shells, shells)
	out.figure("Repeated reads", g.Breakdown.Rereads, "sent whole again within an hour")
	out.figure("Short answers", g.Breakdown.Truncated, "followed by the full text")
	out.figure("In all", g.Tokens, "an estimated "+usd(g.USD))
	out.line("  %-16s %13s   %s", "Past 30 days", usd(g.MonthlyUSD), out.paint(dim, "estimate, from what has a date"))
	out.line("")
	out.note(dim, historyCaveat+` "lean-ctx discover" lists the programs.`)
	return out.String()
}
