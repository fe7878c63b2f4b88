package shell

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/jail"
)

const token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1eF3hJ5"

type fixture struct {
	*testing.T
	Runner
	env Env
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{"project/.env": "A=1\n", "project/a.txt": "a\n", "project/sub/b.txt": "b\n", "outside.txt": "o\n"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	j, err := jail.New(filepath.Join(dir, "project"))
	if err := errors.Join(err, os.Symlink("../outside.txt", filepath.Join(dir, "project/link"))); err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, env: Env{Settings: config.Default(), Jail: j, Handles: handles.New(config.DirsIn(dir))}}
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) run(req Request) Result {
	f.Helper()
	result, err := f.Runner.Run(f.Context(), f.env, req)
	if err != nil {
		f.Fatalf("%s: %v", req.Command, err)
	}
	return result
}

// await returns a job's first output.
func (f *fixture) await(job string) string {
	for {
		if result, err := f.Status(f.Context(), job, 10*time.Millisecond); err != nil || result.Output != "" || result.Job == "" {
			return result.Output
		}
	}
}

func (f *fixture) expectGone(pid string) {
	f.Helper()
	for range 500 {
		if state, _ := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(pid)).Output(); len(state) == 0 || state[0] == 'Z' {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	f.Errorf("process %s is still running", pid)
}

func TestOutputAndExitCode(t *testing.T) {
	f := newFixture(t)
	for line, want := range map[string]Result{
		"echo a; echo b >&2; echo c; exit 3": {Output: "a\nb\nc\n", Exit: 3},
		"cat":                                {},
		"git var GIT_EDITOR":                 {Output: "true\n"},
		"kill -TERM $$":                      {Exit: 143},
		"echo " + token:                      {Output: "[REDACTED:GitHub token]\n"},
		`printf 'caf\xe9\n日本\n'`:             {Output: "café\n日本\n"},
		"head -c 100 /dev/zero":              {Output: "[binary output, 100 bytes]\n"},
	} {
		if got := f.run(Request{Command: line}); got.Output != want.Output || got.Exit != want.Exit {
			t.Errorf("%s: got %q and %d", line, got.Output, got.Exit)
		}
	}
}

func TestTimeoutKeepsTheOutputAndLeavesNothing(t *testing.T) {
	f := newFixture(t)
	got := f.run(Request{Command: "echo a; (trap '' TERM; sleep 60 & echo $! >&2; wait) | cat", Timeout: time.Second})
	pid, ok := strings.CutPrefix(got.Output, "a\n")
	if !ok || pid == "" || !got.TimedOut || got.Exit != ExitTimeout {
		t.Fatalf("got %+v", got)
	}
	f.expectGone(pid)
}

func TestCancelledCallStopsItsCommand(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := f.Runner.Run(ctx, f.env, Request{Command: "sleep 600"}); !errors.Is(err, context.DeadlineExceeded) || len(f.jobs) > 0 {
		t.Errorf("got %v, with %d jobs", err, len(f.jobs))
	}
}

func TestJobs(t *testing.T) {
	f := newFixture(t)
	job := f.run(Request{Command: "echo one; until [ -e go ]; do sleep 0.01; done; echo two; exit 4", Background: true}).Job
	if got := f.await(job); got != "one\n" {
		t.Errorf("at first: %q", got)
	}
	f.run(Request{Command: "touch go"})
	if got, err := f.Status(t.Context(), job, time.Minute); err != nil || got.Output != "two\n" || got.Exit != 4 || got.Job != "" {
		t.Errorf("at its end: %+v, %v", got, err)
	}
	if _, err := f.Status(t.Context(), "job99", 0); err == nil || !strings.Contains(err.Error(), job) {
		t.Errorf("an unknown job: %v", err)
	}
	for _, stop := range []func(string){func(job string) { _, _ = f.Cancel(job) }, func(string) { f.Close() }} {
		job = f.run(Request{Command: "sleep 600 & echo $!; wait", Background: true}).Job
		pid := f.await(job)
		stop(job)
		f.expectGone(pid)
	}
}

func TestFolderIsRememberedForEachCaller(t *testing.T) {
	f := newFixture(t)
	f.run(Request{Command: "true", Dir: "sub"})
	for _, dir := range []string{"..", "missing", "a.txt"} {
		if _, err := f.Runner.Run(t.Context(), f.env, Request{Command: "true", Dir: dir}); err == nil {
			t.Errorf("ran in %s", dir)
		}
	}
	for caller, want := range map[string]string{"": "sub\n", "another": "project\n"} {
		f.env.Caller = caller
		if got := f.run(Request{Command: `basename "$PWD"`}).Output; got != want {
			t.Errorf("caller %q is in %q", caller, got)
		}
	}
}

func TestViewersStayInTheJail(t *testing.T) {
	f := newFixture(t)
	for _, line := range []string{
		"cat .env", "head -n 1 ../outside.txt", "sed -n 1p link", "cat .e*", "wc < .env", "cd sub && tail ../.env",
		"timeout 5 cat './.e'nv", `cat "$PWD/.env"`, "grep -e A .env", "echo $(cat .env)", "cd ..", "cd", "(cd sub); cat ../outside.txt",
		`f=.env; cat "$f"`, `for f in a.txt .e*; do cat $f; done`,
	} {
		if _, err := f.Runner.Run(t.Context(), f.env, Request{Command: "touch ran; " + line}); !errors.Is(err, jail.ErrPath) {
			t.Errorf("%s: %v", line, err)
		}
	}
	for _, line := range []string{"test ! -e ran", "cd sub && cat ../a.txt b.txt", "grep -v .env a.txt", "cut -d / -f 1 a.txt", "cat /dev/null", "echo a | cat /dev/stdin -",
		`for f in *.txt; do cat $f; done`, "false && cat {1..999999999}; true"} {
		if got := f.run(Request{Command: line}); got.Exit != 0 {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestGrepShowsNothingOfSecretFiles(t *testing.T) {
	f := newFixture(t)
	f.run(Request{Command: `printf 'B=1\nC=2\n' > sub/.env.my-test; echo 'user.key: 1' > c.txt`})
	for line, want := range map[string]string{
		"grep -r A=1 .":                "./.env:[REDACTED:secret file]\n",
		"cd sub && grep -rn -A1 B=1 .": strings.Repeat("./.env.my-test:[REDACTED:secret file]\n", 2),
		"grep 1 c.txt":                 "user.key: 1\n",
	} {
		if got := f.run(Request{Command: line}).Output; got != want {
			t.Errorf("%s: %q", line, got)
		}
	}
}

func TestLongOutputKeepsItsEndsAndAHandle(t *testing.T) {
	f := newFixture(t)
	got := f.run(Request{Command: "echo " + token + "; seq 20000; echo error: midway; seq 900000; echo the end"}).Output
	if len(got) > maxAnswer || !utf8.ValidString(got) || !strings.Contains(got, "error: midway\n") || !strings.Contains(got, "900000\nthe end\n") {
		t.Fatalf("%d bytes: %.200s", len(got), got)
	}
	full, err := f.env.Handles.Open(regexp.MustCompile(`ref:\d+`).FindString(got))
	if err != nil || !strings.Contains(full, "\n12345\n") || !strings.Contains(full, "bytes omitted") || strings.Contains(full+got, token) {
		t.Errorf("the handle holds %.80q, %v", full, err)
	}
}

func TestExecute(t *testing.T) {
	f := newFixture(t)
	if got, err := f.Execute(t.Context(), f.env, Code{Language: "shell", Text: "cat a.txt; exit 5"}); err != nil || got.Output != "a\n" || got.Exit != 5 {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, code := range []Code{{Language: "shell", Text: "frob"}, {Language: "shell", Text: "cat .env"}, {Language: "cobol"}, {Language: "shell", Text: strings.Repeat("#", maxCode+1)}} {
		if _, err := f.Execute(t.Context(), f.env, code); err == nil {
			t.Errorf("ran %s: %.20s", code.Language, code.Text)
		}
	}
}
