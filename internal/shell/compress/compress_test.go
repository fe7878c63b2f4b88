package compress

import (
	"fmt"
	"strings"
	"testing"
)

// numbered repeats a line, with its number in place of each %[1]d.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&b, format+"\n", i)
	}
	return b.String()
}

// passes40 is noise that makes any output worth compressing.
var passes40 = numbered(40, "test suite::case_%d ... ok")

func TestRules(t *testing.T) {
	const fixture = "\n    @pytest.fixture\n    def db():\n>       connect(<Pool object at 0x7f00aa%d>, timeout=30, retries=3)\nE       OSError: %s\n\nconftest.py:7: OSError\n"
	const waiting = "goroutine %[1]d [chan receive]:\nexample.com/app/pool.(*Pool).work(0xc00012340%[1]d)\n\t/app/pool/pool.go:31 +0x45\n" +
		"created by example.com/app/pool.New in goroutine 1\n\t/app/pool/pool.go:20 +0x6b\n"
	tests := []struct {
		name, command, text string
		exit                int
		keep, drop          []string
	}{
		{
			name: "docker build", command: "docker build .", exit: 1,
			text: "#5 [2/3] RUN cargo test\n" + numbered(30, "#5 1.%[1]d test case_%[1]d ... ok") + "#5 2.1 test rounds ... FAILED\n#4 DONE 0.1s\n" +
				"#5 ERROR: process did not complete successfully: exit code: 101\n",
			keep: []string{"RUN cargo test", "test rounds ... FAILED", "exit code: 101"}, drop: []string{"case_7", "DONE"},
		},
		{
			name: "docker pull", command: "docker pull app:1",
			text: numbered(30, "abcdef12%04d: Pull complete") + "Status: Downloaded newer image for app:1\n",
			keep: []string{"Status: Downloaded"}, drop: []string{"Pull complete"},
		},
		{
			name: "CI log", command: "gh run view 7 --log",
			text: numbered(30, "test\tRun tests\t2026-01-02T10:00:00.0000000Z --- PASS: Test%d (0.00s)") +
				"test\tRun tests\t2026-01-02T10:00:01.0000000Z ##[error]Process completed with exit code 1.\n",
			keep: []string{"test\tRun tests:", "exit code 1"}, drop: []string{"Test7", "2026"},
		},
		{
			name: "kubectl apply", command: "kubectl -n shop apply -f k8s",
			text: numbered(30, "configmap/c%d unchanged") + "deployment.apps/api configured\n",
			keep: []string{"api configured"}, drop: []string{"c7"},
		},
		{
			name: "log", command: "kubectl logs api",
			text: numbered(30, "2026-01-02T10:00:%02[1]dZ INFO GET /items/%[1]d 200 in 12ms") +
				"2026-01-02T10:00:31Z INFO GET /items/31 503 in 12ms\n2026-01-02T10:00:32Z INFO GET /items/32 200 in 900ms\n" +
				numbered(30, "2026-01-02T10:01:%02[1]dZ INFO GET /items/1%02[1]d 200 in 14ms"),
			keep: []string{"/items/1 200", "/items/31 503", "900ms", "/items/130"}, drop: []string{"/items/7 "},
		},
		{
			name: "clang", command: "clang -c a.c",
			text: numbered(9, "a.c:%[1]d:9: warning: division by zero is undefined [-Wdivision-by-zero]\n    %[1]d |   x = y / 0;\n      |         ^ ~"),
			keep: []string{"division by zero", "1 |   x = y / 0;", "a.c:9:9"}, drop: []string{"2 |"},
		},
		{
			name: "warnings of one kind", command: "cargo check",
			text: numbered(9, "warning: function `f%[1]d` is never used\n --> a.rs:%[1]d:4\n  |\n%[1]d | fn f%[1]d() {}\n  |    ^^\n"),
			keep: []string{"fn f1()", "a.rs:7:4: warning: function `f7` is never used"}, drop: []string{"fn f7()"},
		},
		{
			name: "one message with different labels", command: "cargo check", exit: 101,
			text: passes40 + numbered(2, "error[E0308]: mismatched types\n --> a.rs:%[1]d:4\n  |\n%[1]d | f(x)\n  |   ^ expected `T%[1]d`, found `u8`\n"),
			keep: []string{"expected `T1`", "expected `T2`"},
		},
		{
			name: "a suggestion stays with its caption", command: "cargo clippy",
			text: passes40 + "warning: writing `&Vec`\n --> a.rs:1:9\n  |\n1 | fn f(v: &Vec<u8>) {}\n  |         ^^^^^^^^\n  |\n" +
				"help: change this to\n  |\n1 - fn f(v: &Vec<u8>) {}\n1 + fn f(v: &[u8]) {}\n  |\n",
			keep: []string{"1 + fn f(v: &[u8]) {}"},
		},
		{
			name: "wrapped messages differ in their second line", command: "mypy --pretty .", exit: 1,
			text: passes40 + numbered(2, "a.py:%[1]d: error: Incompatible types in assignment (expression has\ntype \"T%[1]d\")  [assignment]\n    x = f()\n        ^~~"),
			keep: []string{"a.py:2: error: Incompatible types in assignment (expression has\ntype \"T2\")"}, drop: []string{"also at"},
		},
		{
			name: "places in another folder", command: "make", exit: 2,
			text: passes40 + numbered(2, "make[1]: Entering directory '/app/d%d'\nmain.c:1:1: error: unknown type name"),
			keep: []string{"/app/d2'\nmain.c:1:1: error"},
		},
		{
			name: "one broken fixture", command: "pytest", exit: 1,
			text: numbered(5, "____ ERROR at setup of test_%[1]d ____"+fmt.Sprintf(fixture, 0, "refused")) +
				"____ ERROR at setup of test_6 ____" + fmt.Sprintf(fixture, 1, "refused") + "____ ERROR at setup of test_7 ____" + fmt.Sprintf(fixture, 0, "reset") +
				"____ ERROR at setup of test_8 ____" + fmt.Sprintf(fixture, 0, "refused"),
			keep: []string{"OSError: refused", "test_5; ERROR at setup of test_6]", "OSError: reset", "test_8 ____\n[as in ERROR at setup of test_1]"},
		},
		{
			name: "goroutines in one place", command: "go test", exit: 2, text: numbered(9, waiting),
			keep: []string{"pool.go:31", "; goroutine 9 [chan receive]]"}, drop: []string{"0xc000123409"},
		},
		{
			name: "a project's own runtime package", command: "go test", exit: 2,
			text: passes40 + numbered(4, "example.com/app/src/runtime.F%[1]d()\n\t/app/src/runtime/f.go:%[1]d +0x1"),
			keep: []string{"f.go:2", "f.go:3", "f.go:4"},
		},
		{
			name: "a test that never ended", command: "go test -v", exit: 1,
			text: numbered(20, "=== RUN   Test%[1]d\n--- PASS: Test%[1]d (0.00s)") + "=== RUN   TestHangs\n=== RUN   TestNext\n--- PASS: TestNext (0.00s)\nFAIL\tapp\t9s\n",
			keep: []string{"TestHangs"}, drop: []string{"TestNext"},
		},
		{
			name: "a failed link keeps its objects", command: "make", exit: 2,
			text: passes40 + "cc -o app a.o b.o c.o d.o e.o f.o g.o h.o\nundefined reference to `z'\n", keep: []string{"h.o"},
		},
		{
			name: "a diff without hunks", command: "npx jest", exit: 1,
			text: passes40 + numbered(20, "    + Processing item %d"), keep: []string{"item 7"},
		},
		{
			name: "a redrawn line", command: "./fetch",
			text: strings.ReplaceAll(numbered(99, "\x1b[32m%d%% done\x1b[0m"), "\n", "\r") + "disk is full\r100% done\n",
			keep: []string{"disk is full", "100% done"}, drop: []string{"57%", "\x1b"},
		},
		{
			name: "a lock file", command: "git diff",
			text: "diff --git a/go.sum b/go.sum\n@@ -0,0 +1,30 @@\n" + numbered(30, "+example.com/m v1.0.%d h1:abc") + "diff --git a/a.go b/a.go\n@@ -1 +1 @@\n-a\n+b\n",
			keep: []string{"go.sum\n[lock file: +30 -0 lines]", "-a\n+b\n"},
		},
		{
			name: "JSON beside noise", command: "./tool",
			text: passes40 + "[\n" + strings.Repeat("  0,\n", 20) + "  1\n]\n", keep: []string{strings.Repeat("  0,\n", 20)},
		},
	}
	for _, test := range tests {
		for _, newline := range []string{"\n", "\r\n"} {
			got := Output(Input{commands(t, test.command), strings.ReplaceAll(test.text, "\n", newline), "", test.exit, Lite})
			text := strings.ReplaceAll(got.Stdout, "\r\n", "\n")
			if !got.Dropped {
				t.Errorf("%s: nothing is dropped", test.name)
			}
			for _, s := range test.keep {
				if !strings.Contains(text, s) {
					t.Errorf("%s: lost %q:\n%s", test.name, s, text)
				}
			}
			for _, s := range test.drop {
				if strings.Contains(text, s) {
					t.Errorf("%s: kept %q:\n%s", test.name, s, text)
				}
			}
		}
	}
}

func TestUnchanged(t *testing.T) {
	lock := "diff --git a/go.sum b/go.sum\n@@ -0,0 +1,30 @@\n" + numbered(30, "+example.com/m v1.0.%d h1:abc")
	tests := []struct{ commands, text string }{
		{"cat test.log", passes40},
		{"cargo test; tail -n 50", passes40},
		{"git show HEAD:test.log", passes40},
		{"kubectl get pods", passes40},
		{"go test -json", passes40},
		{"make -n", passes40},
		{"git diff go.sum", lock},
		{"./tool", "[\n" + strings.Repeat("  0,\n", 200) + "  1\n]\n"},
		{"./tool", numbered(40, `{"level":"info","msg":"step %d/40"}`)},
		{"./tool", "rows[99]{id,state}:\n" + strings.Repeat("  1,ok\n", 99)},
		{"./tool", passes40 + "\x00"},
		{"./tool", passes40 + "\xff"},
		{"./report", numbered(60, "region %[1]d sold %[1]d00 units")},
		{"./checks", numbered(60, "✓ host%d is reachable")},
		{"./grades", strings.Repeat(numbered(2, "the answer scored %d/10")+"and then\n", 2) + numbered(40, "student %d scored 7/10")},
	}
	for _, test := range tests {
		got := Output(Input{Commands: commands(t, strings.Split(test.commands, "; ")...), Stdout: test.text, Level: Max})
		if got != (Result{Stdout: test.text}) {
			t.Errorf("%s: changed to\n%s", test.commands, got.Stdout)
		}
	}
	if got := Output(Input{Stdout: passes40, Level: Off}); got != (Result{Stdout: passes40}) {
		t.Errorf("off: changed to\n%s", got.Stdout)
	}
}

// A failure's cause must stand out of any amount of noise, at each level.
func TestCausesSurvive(t *testing.T) {
	tests := []struct{ command, noise, cause string }{
		{"go build ./nonexistent", "go: downloading example.com/m v1.0.%d", "stat /app/nonexistent: directory not found\n"},
		{
			"pytest", "tests/test_a.py::test_%d PASSED [  5%%]",
			"ERROR collecting tests/test_b.py\ntests/test_b.py:1: in <module>\n    import fares\nE   ModuleNotFoundError: No module named 'fares'\n",
		},
		{
			"git push", "Writing objects: %d%% (1/9)",
			" ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'origin'\nhint: (e.g., 'git pull ...') before pushing again.\n",
		},
		{
			"git status", `  (use "git restore --staged <file%d>..." to unstage)`,
			"You have unmerged paths.\n  (use \"git merge --abort\" to abort the merge)\nUnmerged paths:\n\tboth modified:   a.go\n\tdeleted by us:   b.go\n",
		},
	}
	for _, test := range tests {
		for level := Lite; level <= Max; level++ {
			got := Output(Input{commands(t, test.command), "", numbered(40, test.noise) + test.cause, 1, level})
			if !got.Dropped || !strings.HasPrefix(got.Stderr, test.cause) {
				t.Errorf("%s at %s:\n%s", test.command, level, got.Stderr)
			}
		}
	}
}

func TestToolFor(t *testing.T) {
	for command, want := range map[string]string{
		"python3.12 -m pytest -q":        "pytest",
		"uv run --with x pytest":         "pytest",
		"npx --yes jest":                 "jest",
		"./node_modules/.bin/tsc":        "tsc",
		"./gradlew test":                 "gradle",
		"git -C app diff":                "git:diff",
		"docker compose -f a.yml logs":   "docker:logs",
		"cargo +nightly test":            "cargo",
		"terraform -chdir=infra plan":    "terraform:plan",
		"kubectl --context c logs api-0": "kubectl:logs",
	} {
		if got := toolFor(commands(t, command)[0]); !hasWord(got.names, want) || got.kind == data {
			t.Errorf("%s: got the row of %q, want that of %s", command, got.names, want)
		}
	}
}

func TestTableNamesEachToolOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range tools() {
		for name := range strings.FieldsSeq(row.names) {
			if seen[name] {
				t.Errorf("%s has two rows", name)
			}
			seen[name] = true
		}
		for _, r := range row.rules {
			if r.match().MatchString("") {
				t.Errorf("a rule of %s matches every line", row.names)
			}
		}
	}
}

func TestParseLevel(t *testing.T) {
	if level, err := ParseLevel(" Max"); level != Max || err != nil {
		t.Errorf("got %s, %v", level, err)
	}
	if _, err := ParseLevel("tight"); err == nil || !strings.Contains(err.Error(), "off, lite, standard, max") {
		t.Errorf("got %v", err)
	}
}
