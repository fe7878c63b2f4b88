package bench

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
)

// String lays the report out as tables.
func (r *Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\tqueries\t%s\n", strings.Join(metrics, "\t"))
	for _, group := range r.Groups {
		name := group.Name
		if group.By != "all" {
			name = group.By + " " + name
		}
		fmt.Fprintf(table, "%s\t%d", name, group.Queries)
		for _, metric := range metrics {
			fmt.Fprintf(table, "\t%s", cell(metric, group.Values))
		}
		fmt.Fprintln(table)
	}
	fmt.Fprint(table, "\nRanges and ± cover 95% confidence. tokens (up to the first right hit, where there is one) and ms are medians.\n")
	if r.Comparison != nil {
		r.Comparison.write(table)
	}
	table.Flush()
	return text.String()
}

func cell(metric string, values map[string]Estimate) string {
	e, ok := values[metric]
	switch {
	case !ok:
		return "-"
	case metric == tokensRead:
		return fmt.Sprintf("%.0f (%.0f-%.0f)", e.Value, e.Low, e.High)
	case metric == milliseconds:
		return fmt.Sprintf("%.1f (%.1f-%.1f)", e.Value, e.Low, e.High)
	}
	return fmt.Sprintf("%.3f ±%.2f", e.Value, max(e.High-e.Value, e.Value-e.Low))
}

func (c *Comparison) write(w io.Writer) {
	if len(c.Moves) > 0 {
		fmt.Fprint(w, "\nmoved\tchange\tfile rank\tspan rank\n")
	}
	for _, m := range c.Moves {
		fmt.Fprintf(w, "%s %s\t%+.3f\t%s\t%s\n", m.After.Kind, strings.Join(strings.Fields(m.After.ID), " "), m.Change,
			movement(m.Before.Rank, m.After.Rank), movement(m.Before.SpanRank, m.After.SpanRank))
	}
	if c.Added > 0 || c.Missing > 0 {
		fmt.Fprintf(w, "\nNot compared: %d only in this run, %d only in the baseline.", c.Added, c.Missing)
	}
	verdict := "no real drop"
	if len(c.Drops) > 0 {
		verdict = "a real drop in " + strings.Join(c.Drops, ", ")
	}
	fmt.Fprintf(w, "\n%d of %d queries moved, and mean quality changed by %+.3f: %s.\n", len(c.Moves), c.Compared, c.Change, verdict)
}

func movement(before, after int) string {
	rank := func(n int) string {
		if n == 0 {
			return "none"
		}
		return strconv.Itoa(n)
	}
	if before == after {
		return rank(after)
	}
	return rank(before) + " -> " + rank(after)
}
