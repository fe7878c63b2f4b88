package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Style says whether text may be colored.
type Style struct{ Color bool }

// The terminal's codes.
const (
	bold  = "1"
	dim   = "2"
	red   = "1;31"
	green = "1;32"
	cyan  = "36"
)

func (s Style) paint(code, text string) string {
	if !s.Color {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func colorOf(net int64) string {
	if net < 0 {
		return red
	}
	return green
}

// A screen gathers lines, with a margin.
type screen struct {
	strings.Builder
	Style
}

// pageWidth leaves room for the margin in 80 columns.
const pageWidth = 68

func (s *screen) line(format string, args ...any) {
	s.WriteString(strings.TrimRight("  "+fmt.Sprintf(format, args...), " ") + "\n")
}

func (s *screen) heading(title, detail string) {
	s.line("")
	s.line("%s  %s", s.paint(bold, title), s.paint(dim, detail))
	s.line("%s", s.paint(dim, strings.Repeat("─", pageWidth)))
}

// note wraps a paragraph.
func (s *screen) note(code, text string) {
	for words := strings.Fields(text); len(words) > 0; {
		line := words[0]
		for words = words[1:]; len(words) > 0 && columns(line+words[0]) < pageWidth; words = words[1:] {
			line += " " + words[0]
		}
		s.line("%s", s.paint(code, line))
	}
}

func abs(n int64) int64 { return max(n, -n) }

// compact gives 999, 12.3K or 388.8M.
func compact(n int64) string {
	if abs(n) < 1000 {
		return strconv.FormatInt(n, 10)
	}
	value, units := float64(n)/1000, "KMBT"
	for ; math.Abs(value) >= 999.95 && len(units) > 1; units = units[1:] {
		value /= 1000
	}
	return fmt.Sprintf("%.1f%c", value, units[0])
}

// exact gives 18,707.
func exact(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return exact(n) + " " + noun
}

// usd keeps a third decimal under ten cents, where a first day's figures are.
func usd(amount float64) string {
	sign, size := "", math.Abs(amount)
	if amount <= -0.0005 {
		sign = "-"
	}
	switch {
	case size >= 1e6:
		return fmt.Sprintf("%s$%.3g", sign, size)
	case size >= 0.0005 && size < 0.0995:
		return fmt.Sprintf("%s$%.3f", sign, size)
	}
	return fmt.Sprintf("%s$%.2f", sign, size)
}

func percent(part, whole int64) string {
	if whole <= 0 {
		return "n/a"
	}
	share := 100 * float64(part) / float64(whole)
	if share <= -1000 {
		return "<-999%"
	}
	return fmt.Sprintf("%.1f%%", share)
}

// printable replaces what a terminal would obey, and what XML cannot hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

func columns(text string) (n int) {
	for _, r := range text {
		if n++; width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

func shorten(text string, limit int) string {
	if columns(text) <= limit {
		return text
	}
	for i := range text {
		if columns(text[:i]) >= limit-2 {
			return text[:i] + "…"
		}
	}
	return text
}
