package readers

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// Mode is a way to show a file.
type Mode string

// The modes.
const (
	Auto       Mode = "auto"
	Full       Mode = "full"
	Map        Mode = "map"
	Signatures Mode = "signatures"
	Aggressive Mode = "aggressive"
	Entropy    Mode = "entropy"
	Task       Mode = "task"
	Reference  Mode = "reference"
	Diff       Mode = "diff"
	Lines      Mode = "lines"
	Raw        Mode = "raw"
	Anchored   Mode = "anchored"
)

// ModeNames lists the modes as users write them.
const ModeNames = "auto, full, map, signatures, aggressive, entropy, task, reference, diff, lines:N-M, raw, anchored[:N-M]"

var modes = []Mode{Auto, Full, Map, Signatures, Aggressive, Entropy, Task, Reference, Diff, Lines, Raw, Anchored}

// ToTheEnd is the last line of an open range.
const ToTheEnd = math.MaxInt32

// IsMode reports whether text names a mode, whatever follows its colon.
func IsMode(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return slices.Contains(modes, Mode(name))
}

// ParseMode reads a mode such as "map" or "lines:5,10-20".
func ParseMode(text string) (Mode, []syntax.Lines, error) {
	name, spec, hasSpec := strings.Cut(strings.TrimSpace(text), ":")
	mode := Mode(strings.ToLower(name))
	switch {
	case !slices.Contains(modes, mode), hasSpec && mode != Lines && mode != Anchored:
		return "", nil, fmt.Errorf("unknown mode %q: use %s", Cut(text, 40), ModeNames)
	case !hasSpec:
		return mode, nil, nil
	}
	ranges, err := ParseRanges(spec)
	return mode, ranges, err
}

// ParseRanges reads "N", "N-M" and "N-", with commas between. It sorts them and joins those that touch.
func ParseRanges(spec string) ([]syntax.Lines, error) {
	var ranges []syntax.Lines
	for part := range strings.SplitSeq(spec, ",") {
		from, to, isRange := strings.Cut(part, "-")
		first, ok := lineNumber(from)
		last := first
		if ok && isRange && strings.TrimSpace(to) == "" {
			last = ToTheEnd
		} else if ok && isRange {
			last, ok = lineNumber(to)
		}
		switch {
		case !ok || last == 0:
			return nil, fmt.Errorf("%q is not a range of lines: write N, N-M or N-, counted from 1", Cut(part, 40))
		case last < first:
			return nil, fmt.Errorf("the range %d-%d is reversed: write %[2]d-%[1]d", first, last)
		}
		ranges = append(ranges, syntax.Lines{First: max(first, 1), Last: last})
	}
	slices.SortFunc(ranges, func(a, b syntax.Lines) int { return cmp.Compare(a.First, b.First) })
	joined := ranges[:1]
	for _, r := range ranges[1:] {
		if previous := &joined[len(joined)-1]; r.First <= previous.Last+1 {
			previous.Last = max(previous.Last, r.Last)
		} else {
			joined = append(joined, r)
		}
	}
	return joined, nil
}

// lineNumber also takes the "L12" of a map's spans.
func lineNumber(text string) (int, bool) {
	n, err := strconv.ParseUint(strings.TrimLeft(strings.TrimSpace(text), "@L"), 10, 64)
	return int(min(n, ToTheEnd)), err == nil
}

// formatRanges writes what ParseRanges reads.
func formatRanges(ranges []syntax.Lines) string {
	parts := make([]string, len(ranges))
	for i, r := range ranges {
		parts[i] = strings.TrimPrefix(span(r.First, r.Last), "@L")
	}
	return strings.Join(parts, ",")
}
