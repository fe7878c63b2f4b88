package compress

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/internal/tokens"
	"mvdan.cc/sh/v3/shell"
)

var (
	recordingFiles = flag.String("recordings", "testdata/*.jsonl", "the recordings to score")
	show           = flag.String("show", "", "print the output of the recordings whose id matches, at the default level")
)

// A recording is one run of a real tool, and the strings needed to act on it.
type recording struct {
	ID, Command, Stdout, Stderr string
	Exit                        int
	MustKeep                    []string `json:"must_keep"`
	Verbatim                    bool
}

func readRecordings(t testing.TB, file string) (all []recording) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	if all == nil {
		t.Fatal(file, "holds no recordings")
	}
	return all
}

// commands splits each command line into its words.
func commands(t testing.TB, lines ...string) (all [][]string) {
	for _, line := range lines {
		argv, err := shell.Fields(line, nil)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, argv)
	}
	return all
}

// holds ignores colour and spacing, and does not find "a.go:14" in "a.go:145".
func holds(text, want string) bool {
	flat := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	expr := regexp.QuoteMeta(flat(want))
	if regexp.MustCompile(`\b\d{1,6}$`).MatchString(want) {
		expr += `(\D|$)`
	}
	return regexp.MustCompile(expr).MatchString(flat(escapes().ReplaceAllString(text, "")))
}

// TestRecordings checks that no level harms a recording, with its streams apart or merged. With -v it prints the savings.
func TestRecordings(t *testing.T) {
	const handleLine = 20 // tokens that the caller adds
	files, _ := filepath.Glob(*recordingFiles)
	if len(files) == 0 {
		t.Fatal("no recordings match", *recordingFiles)
	}
	for _, file := range files {
		all := readRecordings(t, file)
		for level := Lite; level <= Max; level++ {
			var before, after float64
			var savings []float64
			for _, r := range all {
				apart := Output(Input{commands(t, r.Command), r.Stdout, r.Stderr, r.Exit, level})
				merged := Output(Input{commands(t, r.Command), r.Stdout + r.Stderr, "", r.Exit, level})
				for _, got := range []string{apart.Stdout + apart.Stderr, merged.Stdout} {
					if r.Verbatim && got != r.Stdout+r.Stderr {
						t.Errorf("%s at %s: changed", r.ID, level)
					}
					if lost := slices.DeleteFunc(slices.Clone(r.MustKeep), func(s string) bool { return holds(got, s) }); len(lost) > 0 {
						t.Errorf("%s at %s: lost %q", r.ID, level, lost)
					}
				}
				was, is := float64(tokens.Count(r.Stdout+r.Stderr)), float64(tokens.Count(apart.Stdout+apart.Stderr))
				if apart.Dropped {
					is += handleLine
				}
				if is > was {
					t.Errorf("%s at %s: grew from %.0f to %.0f tokens", r.ID, level, was, is)
				}
				before, after, savings = before+was, after+is, append(savings, 100*(was-is)/max(was, 1))
				if level == Lite && *show != "" && regexp.MustCompile(*show).MatchString(r.ID) {
					t.Logf("%s: %.0f -> %.0f\n%s%s", r.ID, was, is, apart.Stdout, apart.Stderr)
				}
			}
			slices.Sort(savings)
			median := (savings[(len(all)-1)/2] + savings[len(all)/2]) / 2
			t.Logf("%s at %s: %d cases, %.0f -> %.0f tokens, saved %.1f%%, median %.1f%%", file, level, len(all), before, after, 100*(1-after/before), median)
			if level == Lite && after > before/2 {
				t.Errorf("%s: less than half is saved", file)
			}
		}
	}
}
