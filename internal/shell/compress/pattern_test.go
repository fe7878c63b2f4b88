package compress

import (
	"slices"
	"strings"
	"testing"
)

func TestLookingForLiteralsLosesNoMatch(t *testing.T) {
	all := slices.Concat(passedTest(), startedTest(), testSummary(), patterns{placeFirst(), goTestEvent(), pytestLibraryEntry(),
		newPattern(`(?i)error|warn(?:ing)?:`), newPattern(`(?:FAIL)*x?(?:ed|ing){0,2} \d`), newPattern(`(?:ok|)\s+\w`)})
	for _, row := range tools() {
		for _, r := range row.rules {
			all = append(all, r.match()...)
		}
	}
	matches := 0
	for _, r := range readRecordings(t, "testdata/tuning.jsonl") {
		for line := range strings.SplitSeq(r.Stdout+r.Stderr, "\n") {
			for _, p := range all {
				if p.compiled().MatchString(line) {
					if matches++; !p.mayMatch(line) {
						t.Fatalf("%s matches %q, which holds none of %q", p.compiled(), line, p.needs)
					}
				}
			}
		}
	}
	if matches == 0 {
		t.Fatal("nothing matched")
	}
}
