package compress

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// trials runs a property on pieces of the recordings, from a fixed seed.
func trials(t *testing.T, property func(rng *rand.Rand, r recording, lines []string, level Level)) {
	all := readRecordings(t, "testdata/tuning.jsonl")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		r := all[rng.IntN(len(all))]
		lines := strings.Split(r.Stdout+r.Stderr, "\n")
		from := rng.IntN(len(lines))
		property(rng, r, slices.Clone(lines[from:min(len(lines), from+80)]), Lite+Level(rng.IntN(3)))
	}
}

func TestUnknownLinesSurviveInOrder(t *testing.T) {
	trials(t, func(rng *rand.Rand, r recording, lines []string, level Level) {
		unknown := []string{"the quota of tenant north ran out", "Segmentation fault", "wrote 3 keys to vault", "kaputt: Datei fehlt"}
		at := 0
		for _, s := range unknown {
			at += rng.IntN(len(lines) - at + 1)
			// A line above carets is the source that they mark.
			for at < len(lines) && (caretLine().MatchString(escapes().ReplaceAllString(lines[at], "")) || strings.HasPrefix(lines[at], " -->")) {
				at++
			}
			lines = slices.Insert(lines, at, s)
			at++
		}
		got := Output(Input{commands(t, r.Command), strings.Join(lines, "\n"), "", r.Exit, level}).Stdout
		rest := got
		for _, s := range unknown {
			var found bool
			if _, rest, found = strings.Cut(rest, s); !found {
				t.Fatalf("%s at %s: lost %q from\n%s\n\nin\n%s", r.ID, level, s, strings.Join(lines, "\n"), got)
			}
		}
	})
}

// changes returns each changed line of a diff with its line numbers.
func changes(diff string) (all []string) {
	var was, is int
	for s := range strings.SplitSeq(diff, "\n") {
		if m := hunkHeader().FindStringSubmatch(s); m != nil {
			was, _ = strconv.Atoi(m[1])
			is, _ = strconv.Atoi(m[3])
			continue
		}
		if was == 0 || s == "" || !strings.Contains(" +-", s[:1]) {
			continue
		}
		if s[0] != ' ' {
			all = append(all, fmt.Sprint(was, is, s))
		}
		if s[0] != '+' {
			was++
		}
		if s[0] != '-' {
			is++
		}
	}
	return all
}

// The source in these diffs is the output of tools, so that it looks like noise.
func TestChangedLinesKeepTheirNumbers(t *testing.T) {
	trials(t, func(rng *rand.Rand, _ recording, lines []string, level Level) {
		diff, start := "diff --git a/a.txt b/a.txt\nindex 1..2 100644\n--- a/a.txt\n+++ b/a.txt\n", 1
		for hunk := range slices.Chunk(lines, 12) {
			body, counts := "", map[byte]int{}
			for _, s := range hunk {
				mark := "   +-"[rng.IntN(5)]
				counts[mark]++
				body += string(mark) + strings.NewReplacer("\r", "", "\x1b", "").Replace(s) + "\n"
			}
			diff += fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s", start, counts[' ']+counts['-'], start+5, counts[' ']+counts['+'], body)
			start += 40
		}
		for _, command := range []string{"git diff", "make"} {
			got := Output(Input{commands(t, command), passes40 + diff, "", 0, level}).Stdout
			if !slices.Equal(changes(got), changes(diff)) {
				t.Fatalf("%s at %s: the changes of\n%s\nbecame\n%s", command, level, diff, got)
			}
		}
	})
}

// Each place must stay with its own message and label, whichever others it is grouped with.
func TestDistinctDiagnosticsSurvive(t *testing.T) {
	formats := []string{
		"%[1]s: warning: %[2]s\n    3 | f(x);\n      |   ^ %[3]s\n",
		"warning: %[2]s\n --> %[1]s\n  |\n3 | f(x);\n  |   ^ %[3]s\n\n",
		"error: %[2]s\n --> %[1]s\n  |\n3 | f(x);\n  |   ^\n  = note: %[3]s\n\n",
		"%[1]s: %[2]s\n\t%[3]s\n",
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		format, text := formats[rng.IntN(len(formats))], ""
		var want [][3]string
		for i := range 30 {
			d := [3]string{fmt.Sprintf("a.c:%d:3", 100+i), fmt.Sprintf("bad `v%d`", rng.IntN(3)), fmt.Sprintf("needs `T%d`", rng.IntN(3))}
			want, text = append(want, d), text+fmt.Sprintf(format, d[0], d[1], d[2])
		}
		got := Output(Input{Stdout: text, Level: Lite + Level(rng.IntN(3))}).Stdout
		entries := strings.Split(got, "bad ")
		for _, d := range want {
			at := strings.Index(got, d[0])
			if at < 0 || !strings.Contains(got, d[2]) {
				t.Fatalf("lost %q in\n%s", d, got)
			}
			n := strings.Count(got[:at], "bad ")
			if got[at+len(d[0])] == ':' { // the place leads its message
				n++
			}
			labelled := entries[n]
			if !strings.Contains(labelled, "needs") { // then it is like the first
				labelled = entries[1]
			}
			if !strings.HasPrefix("bad "+entries[n], d[1]) || !strings.Contains(labelled, d[2]) {
				t.Fatalf("%q is under another diagnostic in\n%s", d, got)
			}
		}
	}
}

func FuzzOutput(f *testing.F) {
	for _, r := range readRecordings(f, "testdata/tuning.jsonl") {
		text := r.Stdout + r.Stderr
		f.Add(r.Command, text[:min(len(text), 1500)], uint8(r.Exit))
	}
	f.Fuzz(func(t *testing.T, command, text string, n uint8) {
		in := Input{[][]string{strings.Fields(command)}, passes40 + text, text, int(n%3) - 1, Level(n / 3 % 4)}
		got := Output(in)
		switch {
		case !got.Dropped && got != Result{Stdout: in.Stdout, Stderr: in.Stderr}:
			t.Error("changed without saying so")
		case len(got.Stdout) > len(in.Stdout), len(got.Stderr) > len(in.Stderr):
			t.Error("grew")
		case utf8.ValidString(text) && !utf8.ValidString(got.Stdout+got.Stderr):
			t.Error("broke a character")
		}
	})
}

// BenchmarkOutput shows that time is linear: the speed of each input should not fall with its size.
func BenchmarkOutput(b *testing.B) {
	var recorded strings.Builder
	for _, r := range readRecordings(b, "testdata/tuning.jsonl") {
		recorded.WriteString(r.Stdout + r.Stderr)
	}
	inputs := [][2]string{
		{"recorded", recorded.String()},
		{"log", numbered(500, "2026-01-02T10:00:00Z INFO GET /items/%d 200 in 12ms")},
		{"tests", numbered(500, "=== RUN   Test%[1]d\n--- PASS: Test%[1]d (0.00s)")},
		{"diagnostics", numbered(500, "a.c:%[1]d:1: warning: unused ‘v%[1]d’\n    1 | int v;\n      |     ^")},
		{"unknown", numbered(500, "the quick brown fox number %d jumps over the lazy dog")},
	}
	for _, input := range inputs {
		for _, size := range []int{1 << 18, 1 << 22} {
			text := strings.Repeat(input[1], size/len(input[1])+1)
			b.Run(fmt.Sprintf("%s/%dKiB", input[0], size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Output(Input{Commands: [][]string{{"make"}}, Stdout: text, Level: Lite})
				}
			})
		}
	}
}
