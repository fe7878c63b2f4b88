package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var peerRounds = flag.Int("peer-rounds", 80, "generated command lines to compare with ripgrep's and fd's answers")

type chooser struct{ *rand.Rand }

func (r chooser) one(from ...string) string { return from[r.IntN(len(from))] }

// generatedTree makes a repository of random words, with ignore files and one file of several blocks.
func generatedTree(t *testing.T, r chooser) string {
	root := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	files := map[string]string{
		// No rule has a slash below its start: ripgrep 13 and fd lose those in a subfolder's search, unlike git.
		".git/HEAD": "foo\n", ".gitignore": "*.log\ngen/\n/.rc\n", "a/.gitignore": "!keep.log\n", "a/.ignore": "y.py\n",
		"empty.go": "", "a/binary.go": "foo\x00bar\n", "b/bom.txt": "\ufefffoo\n", "b/utf16.txt": "\xff\xfef\x00o\x00o\x00\n\x00",
	}
	lines := func(n int) string {
		var text strings.Builder
		for range n {
			for range r.IntN(5) {
				text.WriteString(r.one("foo", "Foo", "bar", "BAR", "foo_bar", "é", "Été", "中文", "42", "٣", "(x)", "a.b", "-", "\t") + r.one(" ", " ", ""))
			}
			text.WriteString("\n")
		}
		return text.String()
	}
	for range 30 {
		files[r.one("", "a/", "a/deep/", "b/", "b/gen/", ".h/")+r.one("x.go", "y.py", "Z.md", "keep.log", "w.ts", ".rc", "sp ace.txt")] = lines(r.IntN(12)) + r.one("", "", "foo")
	}
	files["b/large.txt"] = strings.ReplaceAll(lines(60), "\n\n", "\n"+strings.Repeat("~", 50000)+"\n")
	writeTree(t, root, files)
	if err := os.Symlink("..", filepath.Join(root, "a/loop")); err != nil {
		t.Fatal(err)
	}
	return root
}

func answerOf(t *testing.T, dir string, command ...string) (lines []string, status int) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	// Of JSON's statistics, the times differ, and the keys of the two messages that have them are in another order.
	out = regexp.MustCompile(`(?m)^.*"elapsed".*"matched_lines":(\d+),"matches":(\d+).*$`).ReplaceAll(out, []byte("$1 $2"))
	return strings.Split(string(bytes.TrimSuffix(out, []byte("\n"))), "\n"), cmd.ProcessState.ExitCode()
}

func firstDifference(got, want []string) string {
	i := 0
	for i < len(got) && i < len(want) && got[i] == want[i] {
		i++
	}
	return fmt.Sprintf("line %d:\ngot  %.300q\nwant %.300q", i+1, got[i:min(i+2, len(got))], want[i:min(i+2, len(want))])
}

func TestGrepAgreesWithRipgrep(t *testing.T) {
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip("ripgrep is not installed")
	}
	r := chooser{rand.New(rand.NewPCG(1, 1))}
	root := generatedTree(t, r)
	for range *peerRounds {
		var args []string
		for _, choices := range [][]string{
			{"-i", "-S", "-w", "-F", "-v", "-i -w", "-n"},
			{"-l", "-c", "-o", "-q", "--json", "-c -o"},
			{"-A1", "-B2", "-C1", "-A2 -B1"},
			{"-m1", "-m2"},
			{"-g *.go", "-g !*.txt", "-g a/** -g !*.md", "-g *.{log,ts}", "-g !deep", "-t go", "-t py -t md", "-T txt", "--no-ignore"},
			{"a", "b/gen", "./a b/", "a/../b", "b/large.txt"},
		} {
			if r.IntN(2) == 0 {
				args = append(args, strings.Fields(r.one(choices...))...)
			}
		}
		for range 1 + r.IntN(5)/4 {
			pattern := r.one("", "", "", "", "^", `\b`)
			for i := range 1 + r.IntN(2) {
				pattern += r.one("foo", "Foo", "bar", "é", "ÉT", "中", `\w`, `\d`, `o\s`, `o\W`, `[a-f]`, `[A-Z]{3}`, `(foo|bar)`, `a.b`, `\(x\)`, `\p{Han}`, `[^\s~]`, `(?i:bar)`)
				if !strings.HasSuffix(pattern, "}") {
					pattern += r.one([]string{"", "", "", "+", "{2}", "*", "?", "*?"}[:5+3*i]...)
				}
			}
			args = append(args, "-e", pattern+r.one("", "", "", "", "$", `\b`))
		}
		got, status := answerOf(t, root, append([]string{"lean-ctx", "grep"}, args...)...)
		want, wantStatus := answerOf(t, root, slices.Concat([]string{"rg", "--no-config", "--no-messages", "--hidden", "-nH", "--sort=path"}, args, []string{"-g", "!.git"})...)
		if !slices.Equal(got, want) || status != wantStatus {
			t.Errorf("grep %q: status %d, want %d; %s", args, status, wantStatus, firstDifference(got, want))
		}
	}
}

func TestFindAgreesWithFd(t *testing.T) {
	fd, err := exec.LookPath("fdfind")
	if err != nil {
		if fd, err = exec.LookPath("fd"); err != nil {
			t.Skip("fd is not installed")
		}
	}
	r := chooser{rand.New(rand.NewPCG(2, 1))}
	root := generatedTree(t, r)
	for range *peerRounds / 4 {
		pattern, syntax := r.one("", "x", "z", "Z", "X", "e", ".t", "oo"), "--fixed-strings"
		if r.IntN(2) == 0 {
			pattern, syntax = r.one("*.go", "?.*", "[wz]*", "*.{log,ts}", "*.MD", ".*", "d*"), "--glob"
		}
		args := append([]string{pattern}, strings.Fields(r.one("", "", "-t f", "-t d", "-t l", "-e go -e .MD", "-d 2", "-I", "-i", "-s")+r.one("", "", " a", " b .h"))...)
		got, _ := answerOf(t, root, append([]string{"lean-ctx", "find"}, args...)...)
		want, _ := answerOf(t, root, append([]string{fd, "--hidden", "--exclude=.git", syntax}, args...)...)
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("find %q: %s", args, firstDifference(got, want))
		}
	}
}
