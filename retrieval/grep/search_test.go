package grep

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

func needle(t *testing.T) *regex.Pattern {
	t.Helper()
	pattern, err := regex.Compile([]string{"needle"}, regex.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

// Lines of all lengths fall across the ends of blocks, and some are longer than one.
func TestBlocksGiveTheSameAsWholeText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		opts := Options{Detail: Lines, Before: r.IntN(4), After: r.IntN(4), Invert: r.IntN(4) == 0}
		lines := make([]string, 40)
		for i := range lines {
			lines[i] = strings.Repeat("x", r.IntN(1<<r.IntN(19))) + []string{"needle", "", "", "", ""}[r.IntN(5)] + "\n"
		}
		selected := func(line string) bool { return strings.Contains(line, "needle") != opts.Invert }
		var got, want []string
		for i, line := range lines {
			if slices.ContainsFunc(lines[max(i-opts.After, 0):min(i+opts.Before+1, len(lines))], selected) {
				want = append(want, fmt.Sprint(i+1, len(line), selected(line)))
			}
		}
		for result := range Search(t.Context(), needle(t), []Source{{Input: strings.NewReader(strings.Join(lines, ""))}}, opts) {
			for _, line := range result.Lines {
				got = append(got, fmt.Sprint(line.Number, len(line.Text), line.Selected))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%+v:\ngot  %q\nwant %q", opts, got, want)
		}
	}
}

func TestFilesThatChangedSinceTheWalk(t *testing.T) {
	dir := t.TempDir()
	for _, err := range []error{os.WriteFile(dir+"/kept", []byte("needle"), 0o644), syscall.Mkfifo(dir+"/fifo", 0o644)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	sources := []Source{{Path: "gone"}, {Path: "kept/gone"}, {Path: "fifo"}, {Path: "named", Named: true}, {Path: "kept"}}
	for r := range Search(t.Context(), needle(t), sources, Options{Dir: dir}) {
		got = append(got, fmt.Sprint(r.Path, " ", r.Count, r.Err))
	}
	if want := []string{"named 0 no such file or directory", "kept 1 <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
