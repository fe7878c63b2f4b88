package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Daily is a table of the period's days, from the latest.
func (r *Report) Daily() string {
	return r.view(func(out *screen) {
		out.heading("Daily Savings", r.Period.String()+", "+r.Price.label())
		r.table(out, "day", r.dayRows())
		s := r.sum(r.Period)
		out.line("")
		out.line("  In all: %s tokens, an estimated %s", compact(s.Net()), usd(r.Price.saved(s)))
	})
}

// chartPeriod is the period, or a month of all time.
func (r *Report) chartPeriod() Period { return cmp.Or(r.Period, Month) }

// Graph charts each day's net saving. Losses hang below the axis.
func (r *Report) Graph() string {
	const rows, chartWidth = 8, 60
	return r.view(func(out *screen) {
		period := r.chartPeriod()
		nets := r.trend(period)
		top, bottom := max(slices.Max(nets), 0), min(slices.Min(nets), 0)
		step, cell := float64(max(top-bottom, 1))/rows, chartWidth/len(nets)
		// draw gives each day the mark for how much of one row its bar fills.
		draw := func(sign int64, row int, marks []rune, label string) {
			var bars strings.Builder
			for _, net := range nets {
				fill := min(max(float64(sign*net)/step-float64(row), 0), 1)
				bars.WriteString(strings.Repeat(string(marks[int(math.Ceil(fill*float64(len(marks)-1)))]), cell-1) + " ")
			}
			out.line("%7s│%s", label, out.paint(colorOf(sign), bars.String()))
		}
		out.heading("Net Tokens Saved", period.String())
		for row, label := int(math.Ceil(float64(top)/step))-1, compact(top); row >= 0; row, label = row-1, "" {
			draw(1, row, []rune(" ▁▂▃▄▅▆▇█"), label)
		}
		out.line("%7s┼%s", "0", strings.Repeat("─", cell*len(nets)))
		for row, last := 0, int(math.Ceil(float64(-bottom)/step))-1; row <= last; row++ {
			label := ""
			if row == last {
				label = compact(bottom)
			}
			draw(-1, row, []rune(" ▀█"), label)
		}
		out.line("%s", out.paint(dim, fmt.Sprintf("%8s%-6s%*s", "", r.firstDate(period).Format("Jan 2"), cell*len(nets)-7, r.now.Format("Jan 2"))))
		s := r.sum(period)
		out.line("")
		out.line("  In all: %s tokens, an estimated %s", compact(s.Net()), usd(r.Price.saved(s)))
	})
}
