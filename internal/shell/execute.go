package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

const (
	maxCode            = 256 << 10
	defaultCodeTimeout = 30 * time.Second
)

type language struct {
	name, extension string
	runners         []string // command lines, of which the first installed is used; $1 is the code's file and $2 a scratch folder
}

var languages = []language{
	{"shell", ".sh", []string{`bash "$1"`}},
	{"python", ".py", []string{`python3 "$1"`, `python "$1"`}},
	{"javascript", ".js", []string{`node "$1"`, `bun "$1"`, `deno run -A "$1"`}},
	{"typescript", ".ts", []string{`tsx "$1"`, `bun "$1"`, `deno run -A "$1"`, `node --experimental-strip-types "$1"`}},
	{"go", ".go", []string{`go build -o "$2/main" "$1" && "$2/main"`}}, // go run would hide the exit code
	{"rust", ".rs", []string{`rustc --edition 2021 -o "$2/main" "$1" && "$2/main"`}},
	{"ruby", ".rb", []string{`ruby "$1"`}},
	{"php", ".php", []string{`php "$1"`}},
	{"perl", ".pl", []string{`perl "$1"`}},
	{"r", ".r", []string{`Rscript "$1"`}},
	{"elixir", ".exs", []string{`elixir "$1"`}},
}

// Languages names those that Execute runs.
func Languages() (names []string) {
	for _, l := range languages {
		names = append(names, l.name)
	}
	return names
}

// Code is a program to run in the project's root: a text, or a file.
type Code struct {
	Language string // for a file, empty goes by its extension
	Text     string
	File     string // absolute, and admitted by the jail
	Intent   string // what to keep if the output must be cut
	Timeout  time.Duration
}

// Execute runs code. Only shell code passes the allowlist and the jail; other languages are not confined.
func (r *Runner) Execute(ctx context.Context, env Env, code Code) (Result, error) {
	i := slices.IndexFunc(languages, func(l language) bool {
		return strings.EqualFold(l.name, code.Language) || code.Language == "" && strings.EqualFold(l.extension, filepath.Ext(code.File))
	})
	if i < 0 {
		return Result{}, fmt.Errorf("language must be one of %s", strings.Join(Languages(), ", "))
	}
	lang := languages[i]
	line, err := lang.runner()
	if err != nil {
		return Result{}, err
	}
	if err := code.load(); err != nil {
		return Result{}, err
	}
	// The code's file is elsewhere, yet it should import as if it were in the project.
	req := Request{Raw: true, Timeout: cmp.Or(code.Timeout, defaultCodeTimeout),
		Variables: map[string]string{"PYTHONPATH": searchPath("PYTHONPATH", env.Jail.Root()), "NODE_PATH": searchPath("NODE_PATH", filepath.Join(env.Jail.Root(), "node_modules"))}}
	if lang.name == "shell" {
		req.Command, req.Raw = code.Text, false
	}
	env.Caller = "\x00" // one that has chosen no folder
	j, err := r.prepare(env, req)
	if err != nil {
		return Result{}, err
	}
	j.filter.usage.Program, j.filter.focus = cmp.Or(j.filter.usage.Program, lang.name), keywords(code.Intent)

	scratch, err := os.MkdirTemp("", "lean-ctx-code")
	if err != nil {
		return Result{}, err
	}
	j.cleanUp = func() { os.RemoveAll(scratch) }
	if code.File == "" {
		code.File = filepath.Join(scratch, "main"+lang.extension)
		if err := os.WriteFile(code.File, []byte(code.Text), 0o600); err != nil {
			j.cleanUp()
			return Result{}, err
		}
	}
	return r.launch(ctx, j, append(bash(line), "bash", code.File, scratch), req)
}

func (l language) runner() (string, error) {
	var missing []string
	for _, line := range l.runners {
		name, _, _ := strings.Cut(line, " ")
		if _, err := exec.LookPath(name); err == nil {
			return line, nil
		}
		missing = append(missing, name)
	}
	return "", fmt.Errorf("%s needs %s on the PATH", l.name, strings.Join(missing, " or "))
}

// load reads the file, if there is one, and checks the code's size.
func (c *Code) load() error {
	size := int64(len(c.Text))
	if info, err := os.Stat(c.File); err == nil {
		size = info.Size()
	}
	if size > maxCode {
		return errors.New("code is limited to 256 KiB")
	}
	if c.File == "" {
		return nil
	}
	data, err := os.ReadFile(c.File)
	text, _ := textfile.Decode(data)
	c.Text = string(text)
	return err
}

func searchPath(variable, dir string) string {
	return strings.TrimSuffix(dir+":"+os.Getenv(variable), ":")
}

// keywords leaves out short words, which are in every line.
func keywords(intent string) []string {
	return slices.DeleteFunc(strings.Fields(strings.ToLower(intent)), func(word string) bool { return len(word) < 4 })
}
