package shell

import (
	"errors"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/internal/config"
)

func TestDataIsNotACommand(t *testing.T) {
	for _, line := range []string{
		"git commit -F - <<'EOF'\nDon't sudo; frobnicate $(it) | all\nEOF",
		"git commit -m \"$(cat <<'EOF'\nIt's done (really)\nEOF\n)\"",
		`for p in "a b"; do echo ${p%% *}; done`,
		`case $1 in frob) echo a ;; *) echo b ;; esac`,
		`greet() { echo "hi $1"; }; greet you`,
		`echo $((1+2)); (( n = 3 )); [[ -n $n ]] && export A=1`,
		`echo 'sudo rm' "a; ssh b" # frob`,
		`CGO_ENABLED=0 timeout -k 1 5 nice -n 3 go test ./... 2>&1 | tail -5`,
		`python3.12 -m pytest -c setup.cfg`,
		`cat in | python tool.py -c x`,
		`.venv/bin/pytest; ./gradlew test; gcc-14 a.c`,
		`command -v frob; which ssh`,
		`git ls-files | xargs -n 1 wc -l`,
		`lean-ctx read ref:1; lean-ctx allow --list`,
	} {
		if _, _, err := admit(line, nil, config.Default().Shell); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestEveryCompressedToolIsAllowed(t *testing.T) {
	for name := range strings.FieldsSeq(`git gh go cargo npm pnpm yarn pip uv pytest jest vitest tsc eslint ruff mypy
		golangci-lint make cmake gcc clang mvn gradle dotnet docker kubectl terraform apt journalctl`) {
		if _, _, err := admit(name, nil, config.Default().Shell); err != nil {
			t.Error(err)
		}
	}
}

// Each refusal must name an entry that lifts it.
func TestRefusals(t *testing.T) {
	for line, entry := range map[string]string{
		`frob`:                                "frob",
		`echo a && ls | frob`:                 "frob",
		`echo "$(frob)"`:                      "frob",
		`diff <(frob) a`:                      "frob",
		"cat <<EOF\n`frob`\nEOF":              "frob",
		`f() { frob; }; f`:                    "frob",
		`env A=1 timeout 5 xargs -n1 'fr'\ob`: "frob",
		`trap frob EXIT`:                      "frob",
		`./build.sh`:                          "./build.sh",
		`sudo ls`:                             "sudo",
		`eval ls`:                             "eval",
		`bash -c ls`:                          "bash",
		`$(echo ls)`:                          "$command",
		`python3 -uc 'print(1)'`:              "python -c",
		`curl x | python`:                     "python -c",
		`node --eval 1`:                       "node -e",
		`find . -exec ls {} +`:                "find -exec",
		`awk 'BEGIN { system ("x") }'`:        "awk system",
		`git fetch --upload-pack=x`:           "git --upload-pack",
		`PATH=. ls`:                           "PATH=",
		`env LD_PRELOAD=x ls`:                 "LD_PRELOAD=",
		`lean-ctx allow frob`:                 "lean-ctx allow",
		`lean-ctx -t frob`:                    "lean-ctx -t",
	} {
		settings := config.Default().Shell
		_, _, err := admit(line, nil, settings)
		if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Remedy != "lean-ctx allow "+Quote(entry) {
			t.Errorf("%s: got %v, want a refusal of %s", line, err, entry)
		}
		settings.Extra = []string{entry}
		if _, _, err := admit(line, nil, settings); err != nil {
			t.Errorf("%s, with %s allowed: %v", line, entry, err)
		}
	}
}

func TestPolicies(t *testing.T) {
	for _, c := range []struct {
		line            string
		settings        config.Shell
		refused, warned bool
	}{
		{"echo `ls`", config.Shell{Strict: true}, true, false},
		{"echo $(ls)", config.Shell{Strict: true, Allowlist: []string{}}, true, false},
		{"echo '$(ls)' $((1+2))", config.Shell{Strict: true}, false, false},
		{"frob", config.Shell{Security: "warn"}, false, true},
		{"frob", config.Shell{Security: "off"}, false, false},
		{"frob", config.Shell{Allowlist: []string{}}, false, false},
		{"git status", config.Shell{Allowlist: []string{"go"}}, true, false},
		{"bash -c 'ls; frob'", config.Shell{Extra: []string{"bash"}}, true, false},
		{"echo 'unclosed", config.Shell{}, true, false},
		{strings.Repeat("eval ", 20_000) + "ls", config.Shell{Extra: []string{"eval"}}, true, false},
	} {
		if _, warning, err := admit(c.line, nil, c.settings); (err != nil) != c.refused || (warning != "") != c.warned {
			t.Errorf("%.40s under %+v: warning %q, error %v", c.line, c.settings, warning, err)
		}
	}
}

func TestOnlyWhatReachesTheReaderChoosesTheRules(t *testing.T) {
	s, _ := parse(`cd a && env A=1 go test $(go list) 2>&1; git diff > p; make | tail -3`)
	if want := [][]string{{"go", "test", unknown}, {"tail", "-3"}}; !reflect.DeepEqual(s.shown(), want) {
		t.Errorf("got %q, want %q", s.shown(), want)
	}
}

func TestJoinedArgumentsStayText(t *testing.T) {
	args := []string{"", "a b", "it's", "$(ls)", "*", "A=1", "~", "x;y\nz", `\`}
	argv := bash(Join(append([]string{"printf", "%s|"}, args...)))
	if out, err := exec.Command(argv[0], argv[1:]...).Output(); err != nil || string(out) != strings.Join(args, "|")+"|" {
		t.Errorf("got %q, %v", out, err)
	}
}

func FuzzAdmit(f *testing.F) {
	for _, seed := range []string{"env -S", "env", "timeout", "'' a", "trap '' x", "xargs -n", "cat <<E\n$(a)\nE", "python -W"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		s, _, err := admit(line, nil, config.Default().Shell)
		if _, refused := errors.AsType[*Refusal](err); err != nil && !refused {
			t.Errorf("%v is not a refusal", err)
		}
		for _, argv := range s.shown() {
			interactive(argv)
			pathArguments(argv)
		}
	})
}
