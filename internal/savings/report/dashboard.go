package report

import (
	"fmt"
	"strings"

	"github.com/leanctx/lean-ctx/internal/savings"
)

// Dashboard is what "gain" prints.
func (r *Report) Dashboard() string {
	return r.view(func(out *screen) {
		s := r.sum(r.Period)
		out.box("Token Savings Dashboard", r.Period.String(), r.stats(s))
		if month := r.sum(Month); r.Period == All {
			out.line("  %s:  %s tokens, %s saved", Month, compact(month.Net()), usd(r.Price.saved(month)))
		}
		out.mascot(r.sum(All).Net())

		out.heading("Tokens", "")
		out.ledgerLines(s)

		out.heading("Cost Breakdown", "@ "+r.Price.String())
		costLine := func(code, name string, c cost) {
			out.line("  %-18s %s   %s input + %s output", name, out.paint(code, fmt.Sprintf("%11s", usd(c.total()))), usd(c.input), usd(c.output))
		}
		costLine(bold, "Without lean-ctx", r.Price.without(s))
		costLine(bold, "With lean-ctx", r.Price.with(s))
		if gain := r.Price.gain(s); gain.total() < 0 {
			costLine(red, "You paid more", cost{-gain.input, -gain.output})
		} else {
			costLine(green, "You saved", gain)
		}

		if r.Period == All {
			out.heading("By Tool", "")
			r.table(out, "tool", r.ranked(r.Totals.Tools))
		}
		out.line("")
		out.note(dim, "Dollars are an estimate ("+r.Price.label()+", no prompt caching)."+estimated(s))
	})
}

func estimated(s savings.Sums) string {
	if s.Estimates == 0 {
		return ""
	}
	return " The size of " + plural(s.Estimates, "call") + " is estimated from bytes."
}

// view draws something, or the empty state, and then whatever is wrong with the ledger.
func (r *Report) view(draw func(*screen)) string {
	out := &screen{Style: r.Style}
	if r.Empty() {
		out.emptyState()
	} else {
		draw(out)
	}
	for _, warning := range r.Warnings() {
		out.note(red, warning)
	}
	return out.String()
}

// Warnings say why the figures may be incomplete.
func (r *Report) Warnings() (warnings []string) {
	if r.Off {
		warnings = append(warnings, "Nothing is being recorded: savings_ledger is off.")
	}
	if n := r.Totals.ProblemCount; n > 0 {
		warnings = append(warnings, fmt.Sprintf(`The ledger has %s: %s. The rest still counts; see "lean-ctx savings verify".`, plural(n, "problem"), r.Totals.Problems[0]))
	}
	return warnings
}

func (s *screen) emptyState() {
	s.line("%s", s.paint(bold, "No savings recorded yet — and that's expected."))
	s.line("Figures appear after a few reads, searches or commands.")
	s.line("")
	for _, step := range [][2]string{
		{"lean-ctx setup", "connect your agents"},
		{"lean-ctx doctor", "check the connection"},
		{"lean-ctx read FILE -m map", "or try a read yourself"},
	} {
		s.line("  %s %s", s.paint(cyan, fmt.Sprintf("%-28s", step[0])), step[1])
	}
}

// A stat is a large figure over its label.
type stat struct {
	value, label string
	loss         bool
}

func (r *Report) stats(s savings.Sums) []stat {
	return []stat{
		{compact(s.Net()), "tokens saved", s.Net() < 0},
		{percent(s.Net(), s.Without()), "compression", s.Net() < 0},
		{exact(s.Calls), "calls", false},
		{usd(r.Price.saved(s)), "USD saved", r.Price.saved(s) < 0},
	}
}

// box frames a title over rows of four figures.
func (s *screen) box(title, corner string, stats []stat) {
	const inner, cell, perRow = pageWidth - 2, 16, 4
	rule := strings.Repeat("─", inner)
	s.line("╭%s╮", rule)
	s.line("│  %s  %s %s  │", s.paint(cyan, "◆  lean-ctx"), s.paint(bold, fmt.Sprintf("%-32s", title)), s.paint(dim, fmt.Sprintf("%16s", corner)))
	for ; len(stats) > 0; stats = stats[perRow:] {
		var values, labels string
		for _, stat := range stats[:perRow] {
			code := green
			if stat.loss {
				code = red
			}
			values += s.paint(code, fmt.Sprintf("%-*s", cell, stat.value))
			labels += fmt.Sprintf("%-*s", cell, stat.label)
		}
		s.line("├%s┤", rule)
		s.line("│  %s│", values)
		s.line("│  %s│", s.paint(dim, labels))
	}
	s.line("╰%s╯", rule)
}

// ledgerLines lead from the baseline to the net saving, in a sum that the reader can do again.
func (s *screen) ledgerLines(sums savings.Sums) {
	s.figure("Baseline", sums.Baseline, "plain files, matches and output")
	s.figure("Delivered", -sums.Delivered, "in "+plural(sums.Calls, "call"))
	s.figure("Taken back", -sums.Bounce, "after "+plural(sums.Bounces, "bounce"))
	s.figure("Tool list", -sums.Overhead, "for "+plural(sums.Connections, "connection"))
	s.line("  %-16s %s", "Net saved", s.paint(colorOf(sums.Net()), fmt.Sprintf("%13s", exact(sums.Net()))))
}

func (s *screen) figure(name string, n int64, detail string) {
	s.line("  %-16s %13s   %s", name, exact(n), s.paint(dim, detail))
}

func (r *Report) table(out *screen, name string, rows []Row) {
	const format = "  %-19s %9s %8s %8s %8s %9s"
	out.line("%s", out.paint(dim, fmt.Sprintf(format, name, "calls", "without", "with", "saved", "USD")))
	for _, row := range rows[:min(len(rows), r.Limit)] {
		saved := out.paint(colorOf(row.Net), fmt.Sprintf("%8s", compact(row.Net)))
		out.line(format, shorten(printable(row.Name), 19), exact(row.Calls), compact(row.Without), compact(row.With), saved, usd(row.USD))
	}
	out.more(len(rows) - r.Limit)
}

func (s *screen) more(n int) {
	if n > 0 {
		s.line("  +%d more: raise --limit", n)
	}
}

// Summary is what "savings" prints.
func (r *Report) Summary(path string) string {
	return r.view(func(out *screen) {
		s, chain := r.sum(All), "intact"
		if r.Totals.ProblemCount > 0 {
			chain = "BROKEN"
		}
		out.line("%s", printable(path))
		out.heading("Savings Ledger", plural(r.Totals.Events, "event")+", chain "+chain)
		out.ledgerLines(s)
		out.line("")
		out.line("  %-16s %13s   %s", "Gross saved", exact(s.Gross()), out.paint(dim, "baseline less delivered"))
		out.line("  %-16s %13s   %s", "USD saved", usd(r.Price.saved(s)), out.paint(dim, "estimate, "+r.Price.label()))
		out.line("")
		out.note(dim, "Counted with "+savings.Tokenizer+"."+estimated(s))
	})
}
