package report

import (
	"cmp"
	"slices"
)

// highlights are the recap's second row of figures.
func (r *Report) highlights() []stat {
	days := r.daysIn(r.Period)
	best := stat{value: "none", label: "best day"}
	if len(days) > 0 {
		d := slices.MaxFunc(days, func(a, b day) int { return cmp.Compare(a.Net(), b.Net()) })
		best = stat{compact(d.Net()), "best: " + d.date.Format("Jan 2"), d.Net() < 0}
	}
	var streak, longest int64
	for i, d := range days {
		if i > 0 && d.date.Sub(days[i-1].date) > dayLength {
			streak = 0
		}
		streak++
		longest = max(longest, streak)
	}
	return []stat{
		best,
		{value: plural(int64(len(days)), "day"), label: "in use"},
		{value: plural(longest, "day"), label: "longest streak"},
		{value: exact(r.sum(r.Period).Bounces), label: "bounces charged"},
	}
}

func (r *Report) smallPrint() []string {
	return []string{"Net of bounces and of the tool list's own cost.", "Dollars are an estimate: " + r.Price.label() + "."}
}

// Wrapped is the recap for a terminal.
func (r *Report) Wrapped() string {
	return r.view(func(out *screen) {
		out.box("Wrapped", r.Period.String(), append(r.stats(r.sum(r.Period)), r.highlights()...))
		out.mascot(r.sum(All).Net())
		out.line("")
		for _, line := range r.smallPrint() {
			out.note(dim, line)
		}
	})
}

// Card is the recap to share.
func (r *Report) Card() Card {
	stats := r.stats(r.sum(r.Period))
	card := Card{
		title: "lean-ctx wrapped", corner: r.Period.String() + " · " + rank(r.sum(All).Net()),
		headline: stats[0], stats: append(stats[1:], r.highlights()[1]),
		bars: r.trend(r.chartPeriod()), barsLabel: "each day, " + r.chartPeriod().String(),
		notes: r.smallPrint(),
	}
	if r.Totals.ProblemCount > 0 {
		card.notes[0] = "The ledger behind these figures does not verify."
	}
	return card
}
