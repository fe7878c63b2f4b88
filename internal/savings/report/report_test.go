package report

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/savings/history"
)

// saving makes totals in which each moment saved its number of tokens.
func saving(nets []int64, moments ...time.Time) *savings.Totals {
	t, all := &savings.Totals{}, savings.Sums{}
	for i, moment := range moments {
		net := nets[i%len(nets)]
		s := savings.Sums{Baseline: max(net, 0) + 100, Delivered: max(-net, 0) + 100, Commands: 1, Calls: 1 + abs(net)/1e5}
		t.Quarters, t.Events = append(t.Quarters, savings.Quarter{Start: moment.Unix(), Sums: s}), t.Events+1
		all.Add(&s)
	}
	t.Tools, t.Programs = map[string]savings.Sums{"ctx_semantic_search": all}, map[string]savings.Sums{"git": all}
	return t
}

func TestDaysAreLocal(t *testing.T) {
	// Kathmandu is 5:45 ahead. New York's November 1 has 25 hours, and Santiago's September 6 has no midnight.
	for name, date := range map[string]string{"Asia/Kathmandu": "2026-03-01", "America/New_York": "2026-11-01", "America/Santiago": "2026-09-06"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		middle, _ := time.Parse(time.DateOnly, date)
		var moments []time.Time
		want := map[string]int64{}
		for at := middle.AddDate(0, 0, -9); at.Before(middle.AddDate(0, 0, 3)); at = at.Add(15 * time.Minute) {
			moments = append(moments, at)
			want[at.In(zone).Format(time.DateOnly)]++
		}
		r := New(saving([]int64{1}, moments...), Price{}, moments[len(moments)-1].In(zone))
		r.Period = Week
		rows, trend := r.dayRows(), r.trend(Week)
		if len(rows) != 7 {
			t.Fatalf("%s: a week has %d days", name, len(rows))
		}
		for i, row := range rows {
			if row.Net != want[row.Name] || trend[6-i] != row.Net {
				t.Errorf("%s, %s: %d, charted as %d; want %d", name, row.Name, row.Net, trend[6-i], want[row.Name])
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	got := fmt.Sprintln(compact(999), compact(-12_345), compact(999_950), compact(388_800_000), exact(-123_456), exact(18_707),
		usd(983.186), usd(-0.0123), usd(-0.0001), percent(-1, 8), percent(-5, 0))
	if want := "999 -12.3K 1.0M 388.8M -123,456 18,707 $983.19 -$0.012 $0.00 -12.5% n/a\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

const hostile = "</text><script>alert(\"x\")</script>\x1b[2J\x00 & 模型模型模型模型模型模型模型模型模型模型"

func TestViewsFitAndHaveColorOnlyIfAsked(t *testing.T) {
	now, codes := time.Now(), regexp.MustCompile("\x1b\\[[0-9;]+m")
	for _, nets := range [][]int64{{0}, {5}, {-40_000}, {99e9, -7e9, 3}} {
		for _, period := range []Period{All, Week, Month} {
			r := New(saving(nets, now.AddDate(0, 0, -40), now.AddDate(0, 0, -3), now, now.AddDate(0, 0, 2)), Price{hostile, 10, 50}, now)
			r.Period, r.Totals.ProblemCount, r.Totals.Problems = period, 1, []savings.Problem{{Line: 3, What: "is not an event"}}
			views := func() string {
				d := r.Discover(history.Summary{Found: true, Commands: 400_000, Programs: map[string]history.Runs{"git": {All: 9}, "golangci-lint": {All: 1}}})
				return r.Dashboard() + r.Daily() + r.Graph() + r.Wrapped() + r.Summary("ledger") + d.String() + d.Ghost().String()
			}
			plain := views()
			for line := range strings.SplitSeq(plain, "\n") {
				if columns(line) > 80 || strings.Contains(line, "\x1b") || strings.HasSuffix(line, "│") && strings.HasPrefix(line, "  │") && columns(line) != pageWidth+2 {
					t.Errorf("%d columns: %q", columns(line), line)
				}
			}
			r.Style.Color = true
			if colored := views(); colored == plain || strings.Join(strings.Fields(codes.ReplaceAllString(colored, "")), " ") != strings.Join(strings.Fields(plain), " ") {
				t.Errorf("color changes the text, or nothing:\n%s", colored)
			}
		}
	}
}

func TestTextStaysTextInCards(t *testing.T) {
	card := New(saving([]int64{-5}, time.Now()), Price{Model: hostile}, time.Now()).Card()
	var svg struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(card.SVG()), &svg); err != nil || !strings.Contains(svg.Text[len(svg.Text)-1], "</text><script>") {
		t.Errorf("%q: %v", svg.Text, err)
	}
	for _, text := range []string{card.SVG(), card.Page(`https://example.com/"><script>`, `"><img src=x>`)} {
		if found := regexp.MustCompile(`<(script|img|link|image|iframe)|href=|url\(|@import|\x1b`).FindString(text); found != "" {
			t.Errorf("found %q in %s", found, text)
		}
	}
}

func TestABouncePaysForItsRequest(t *testing.T) {
	price, err := PriceOf("", config.Default())
	s := savings.Sums{Baseline: 4e6, Delivered: 1e6, Bounce: 1e6, Overhead: 1e6, Request: 3e5, Retries: 1e5}
	if got := fmt.Sprint(price.without(s), price.with(s), price.saved(s), err); got != "{7.5 2} {5 3} 1.5 <nil>" {
		t.Error(got)
	}
}

func TestLevels(t *testing.T) {
	if got := fmt.Sprint(levelAt(-5e6), levelAt(9_999), levelAt(10_000), " ", rank(388_800_000)); got != "0 0 1 Cosmic Orbit, level 6 of 6" {
		t.Error(got)
	}
}
