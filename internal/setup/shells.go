package setup

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/shell"
)

var shells = []string{"bash", "zsh", "fish"}

var (
	//go:embed hook.sh
	posixHook string
	//go:embed hook.fish
	fishHook string
)

// Hook returns the text that a shell runs to load the hook.
func Hook(name, binary string) (string, error) {
	markers := shell.Markers
	switch name {
	case "bash", "zsh":
		return strings.NewReplacer("@BINARY@", shell.Quote(binary), "@MARKERS@", "${"+strings.Join(markers, "-}${")+"-}").Replace(posixHook), nil
	case "fish":
		return strings.NewReplacer("@BINARY@", fishQuote(binary), "@MARKERS@", "$"+strings.Join(markers, "$")).Replace(fishHook), nil
	}
	return "", fmt.Errorf("there is no hook for %q; there are %s", name, strings.Join(shells, ", "))
}

func fishQuote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

const hookPrefix = "shell-hook."

func (s Setup) hookFile(name string) edit {
	text, _ := Hook(name, s.Binary) // name is one of shells
	return edit{filepath.Join(s.Dirs.Config, hookPrefix+name), "write the shell hook",
		func([]byte) ([]byte, error) { return []byte(text), nil },
		func([]byte) ([]byte, error) { return nil, nil }}
}

func (s Setup) rcFile(name string) string {
	switch name {
	case "zsh":
		return filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), s.Home), ".zshrc")
	case "fish":
		return filepath.Join(s.xdgConfig(), "fish", "config.fish")
	}
	return filepath.Join(s.Home, ".bashrc")
}

// shellsInUse keeps the user's own shell, and those that have a start-up file.
func (s Setup) shellsInUse(names ...string) []string {
	own := filepath.Base(os.Getenv("SHELL"))
	if !slices.Contains(shells, own) {
		own = "bash"
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name != own && !exists(s.rcFile(name)) })
}

// shellEdits load the hook last, when the PATH and the user's own functions are known.
func (s Setup) shellEdits(names []string) (edits []edit) {
	for _, name := range names {
		hook, rc := s.hookFile(name), s.rcFile(name)
		load := block{name: "lean-ctx shell hook", text: sourceLine(hook.path)}
		if name == "fish" {
			load.text = fmt.Sprintf("if test -r %s; source %[1]s; end", fishQuote(hook.path))
		}
		edits = append(edits, hook, load.edit(rc))
		if name == "zsh" { // zsh -c reads only .zshenv
			load.text = "[[ -o interactive ]] || " + load.text
			edits = append(edits, load.edit(filepath.Join(filepath.Dir(rc), ".zshenv")))
		}
	}
	return edits
}

// geminiShell loads the hook into the "bash -c" that Gemini CLI starts for each command, which reads
// no start-up file but $BASH_ENV. Gemini CLI has no setting for that, so the user's shell passes it in.
func (s Setup) geminiShell(names []string) []edit {
	hook := s.hookFile("bash")
	edits := []edit{hook}
	for _, name := range names {
		start := block{name: "lean-ctx for Gemini CLI",
			text: fmt.Sprintf(`typeset -f gemini >/dev/null || function gemini { BASH_ENV=${BASH_ENV:-%s} command gemini "$@"; }`, shell.Quote(hook.path))}
		if name == "fish" {
			start.text = fmt.Sprintf("functions -q gemini; or function gemini; set -q BASH_ENV; or set -lx BASH_ENV %s; command gemini $argv; end", fishQuote(hook.path))
		}
		edits = append(edits, start.edit(s.rcFile(name)))
	}
	return edits
}

func sourceLine(path string) string { return fmt.Sprintf("[ ! -r %s ] || . %[1]s", shell.Quote(path)) }

// A block is our lines in a start-up file, between two comments.
type block struct {
	name, text string
	first      bool
}

func (b block) edit(path string) edit {
	return edit{path, "load the shell hook",
		func(data []byte) ([]byte, error) { return b.replace(string(data), b.lines()) },
		func(data []byte) ([]byte, error) { return b.replace(string(data), "") }}
}

func (b block) lines() string {
	return fmt.Sprintf("# %s — begin\n%s\n# %[1]s — end\n", b.name, b.text)
}

func (b block) replace(text, with string) ([]byte, error) {
	before, rest, found := strings.Cut(text, "# "+b.name+" — begin")
	_, after, closed := strings.Cut(rest, "# "+b.name+" — end")
	switch {
	case found && !closed:
		return nil, fmt.Errorf("%d: this block has lost its end line", strings.Count(before, "\n")+1)
	case found:
		after = strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	case b.first:
		before, after = "", text
	case with != "" && text != "" && !strings.HasSuffix(text, "\n"):
		before += "\n"
	}
	return []byte(before + with + after), nil
}
