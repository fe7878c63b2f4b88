// Package report turns the ledger's totals into what people read: dashboards, tables and cards.
package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/leanctx/lean-ctx/internal/savings"
)

// Period is a number of local days that ends with today. Zero is all time.
type Period int

// The periods.
const (
	All   Period = 0
	Week  Period = 7
	Month Period = 30
)

func (p Period) String() string {
	if p == All {
		return "all time"
	}
	return "past " + plural(int64(p), "day")
}

// Report is the ledger as seen at one moment, in one time zone, at one price.
type Report struct {
	Totals *savings.Totals
	Price  Price
	Period Period
	// Limit is the most rows in a table.
	Limit int
	Style Style
	// Off is set if the settings keep calls from being recorded.
	Off bool

	now  time.Time
	days []day // those with events, in order
}

// A day is named by its date at midnight UTC, so that all days are equally long, whatever the local clock did.
type day struct {
	date time.Time
	savings.Sums
}

const dayLength = 24 * time.Hour

func dateOf(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second).Truncate(dayLength)
}

// New groups totals into the days of now's time zone.
func New(totals *savings.Totals, price Price, now time.Time) *Report {
	r := &Report{Totals: totals, Price: price, Limit: 10, now: now}
	for i := range totals.Quarters {
		date := dateOf(time.Unix(totals.Quarters[i].Start, 0).In(now.Location()))
		if len(r.days) == 0 || r.days[len(r.days)-1].date.Before(date) {
			r.days = append(r.days, day{date: date})
		}
		r.days[len(r.days)-1].Add(&totals.Quarters[i].Sums)
	}
	return r
}

// Empty reports whether nothing has been recorded.
func (r *Report) Empty() bool { return r.Totals.Events == 0 }

func (r *Report) firstDate(p Period) time.Time { return dateOf(r.now).AddDate(0, 0, 1-int(p)) }

func (r *Report) daysIn(p Period) []day {
	if p == All {
		return r.days
	}
	i, _ := slices.BinarySearchFunc(r.days, r.firstDate(p), func(d day, first time.Time) int { return d.date.Compare(first) })
	return r.days[i:]
}

func (r *Report) sum(p Period) (sums savings.Sums) {
	for _, d := range r.daysIn(p) {
		sums.Add(&d.Sums)
	}
	return sums
}

// trend is the net saving on each day of a period, with or without events.
func (r *Report) trend(p Period) []int64 {
	nets := make([]int64, p)
	for _, d := range r.daysIn(p) {
		if i := int(d.date.Sub(r.firstDate(p)) / dayLength); i < len(nets) { // the clock may have been set back
			nets[i] = d.Net()
		}
	}
	return nets
}

// Row is the figures of one tool, program or day.
type Row struct {
	Name    string  `json:"name"`
	Calls   int64   `json:"calls"`
	Without int64   `json:"tokens_without"`
	With    int64   `json:"tokens_with"`
	Net     int64   `json:"net_tokens_saved"`
	USD     float64 `json:"avoided_usd"`
}

func (r *Report) row(name string, s savings.Sums) Row {
	return Row{name, s.Calls + s.Connections, s.Without(), s.With(), s.Net(), r.Price.saved(s)}
}

// ranked puts the largest effects first, so that no limit hides a large loss.
func (r *Report) ranked(named map[string]savings.Sums) []Row {
	rows := []Row{}
	for name, sums := range named {
		rows = append(rows, r.row(name, sums))
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(abs(b.Net), abs(a.Net)), cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

// dayRows starts with the latest.
func (r *Report) dayRows() []Row {
	rows := []Row{}
	for _, d := range slices.Backward(r.daysIn(r.Period)) {
		rows = append(rows, r.row(d.date.Format(time.DateOnly), d.Sums))
	}
	return rows
}

// Data is what "gain --json" prints.
func (r *Report) Data() any {
	s := r.sum(r.Period)
	data := map[string]any{
		"summary": map[string]any{
			"period": r.Period.String(), "model": r.Price.Model,
			"input_price_per_m_usd": r.Price.Input, "output_price_per_m_usd": r.Price.Output,
			"total_commands": s.Calls, "estimated_commands": s.Estimates, "connections": s.Connections, "bounces": s.Bounces,
			"input_tokens": s.Baseline, "output_tokens": s.Delivered, "tokens_saved": s.Gross(),
			"bounce_tokens": s.Bounce, "overhead_tokens": s.Overhead, "injected_overhead_tokens_per_turn": r.Totals.ToolListTokens,
			"net_tokens_saved": s.Net(), "gain_rate_pct": s.Percent(),
			"usd_without": r.Price.without(s).total(), "usd_with": r.Price.with(s).total(), "avoided_usd": r.Price.saved(s),
		},
		"days":   r.dayRows(),
		"ledger": map[string]any{"events": r.Totals.Events, "recording": !r.Off, "problems": append([]savings.Problem{}, r.Totals.Problems...)},
	}
	if r.Period == All {
		data["tools"], data["programs"] = r.ranked(r.Totals.Tools), r.ranked(r.Totals.Programs)
	}
	return data
}
