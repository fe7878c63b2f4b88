package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
)

// The shell hook gives programs shell functions of the same name, which call
// Hooked. An agent checks its permission rules against the command's text, which
// this leaves alone. To tell the agent's stream from a pipe, a file or $(...),
// the agent's shell notes its stdout and stderr as it starts, and Hooked compares.

// shellVariable holds that note: "process id:stdout:stderr", and ":person" if no agent started the shell.
// Nested shells inherit it and so stay asleep, except those of an agent that the person has started.
const shellVariable = "LEAN_CTX_SHELL"

// Markers are the variables that agents set for the commands they run.
var Markers = []string{"CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT", "COPILOT_AGENT"}

func marked() bool {
	return slices.ContainsFunc(Markers, func(name string) bool { return os.Getenv(name) != "" })
}

func underAgent() bool { return config.On(os.Getenv("LEAN_CTX_AGENT")) || marked() }

// A Session is a shell that is loading the hook.
type Session struct {
	PID    string
	Flags  string // as in $-
	Script string // what it was given with -c

	Stdout, Stderr *os.File
}

// Wake returns the note that the shell must export, as "NAME=value", and the
// programs that it should wrap. The note is empty if the hook should sleep.
func (s Session) Wake(settings *config.Settings) (note string, programs []string) {
	note = os.Getenv(shellVariable)
	own := strings.HasPrefix(note, s.PID+":") // after exec the first note holds, wherever stdout now goes
	if !s.awake(settings.Shell.Activation) || note != "" && !own && !s.ofAgent() {
		return "", nil
	}
	if !own {
		if note = s.PID + ":" + identity(s.Stdout) + ":" + identity(s.Stderr); !marked() {
			note += ":person"
		}
	}
	list := allowlist(Allowlist(settings.Shell))
	worth := slices.Concat(strings.Fields(tools), settings.Shell.Extra, settings.Shell.Allowlist)
	never := strings.Fields(builtins + utilities + " eval exec source . sudo ssh sh bash zsh fish")
	wraps := func(argv []string) bool {
		return (len(list) == 0 || list.allows(argv)) && !slices.Contains(never, program(argv)) &&
			(slices.Contains(worth, program(argv)) || slices.Contains(worth, unversioned(program(argv))) || slices.Contains(worth, argv[0]))
	}
	return shellVariable + "=" + note, s.programs(worth, wraps)
}

func (s Session) awake(activation string) bool {
	switch mode := os.Getenv("LEAN_CTX_HOOK"); {
	case hookOff():
		return false
	case mode == "track" || mode == "compress":
		return true
	case activation == "off":
		return false
	case config.On(os.Getenv("LEAN_CTX_AGENT")), activation == "always" && strings.Contains(s.Flags, "i"):
		return true
	}
	return s.ofAgent()
}

// ofAgent reports whether an agent runs commands in this shell. What it starts for itself inherits its
// marker too, but script files, and shells that it talks to both ways (hooks, MCP servers), are read by a program.
func (s Session) ofAgent() bool {
	return marked() && (s.Script != "" || strings.ContainsAny(s.Flags, "cis")) && kind(os.Stdin)&kind(s.Stdout)&fs.ModeSocket == 0
}

func hookOff() bool {
	return os.Getenv("LEAN_CTX_HOOK") == "off" || config.On(os.Getenv("LEAN_CTX_NO_HOOK")) || config.On(os.Getenv("LEAN_CTX_DISABLED"))
}

// programs prefers what the script is seen to call: that covers ./gradlew and a
// virtual environment's pytest, and costs the rest of the script nothing.
func (s Session) programs(candidates []string, wraps func(argv []string) bool) (names []string) {
	script, err := parse(s.Script)
	if err != nil || script.background { // after "function &", $! is a subshell and not the program
		return nil
	}
	var probed []string // a function would make a missing program seem installed
	opaque := s.Script == ""
	for _, c := range script.calls {
		switch {
		case probes(c.argv):
			probed = append(probed, c.argv...)
		case strings.HasPrefix(c.argv[0], unknown):
			opaque = true
		case !c.hidden && wraps(c.argv) && wraps(innermost(c.argv)):
			names = append(names, c.argv[0])
		}
	}
	if opaque {
		for _, name := range append(candidates, "python3", "pip3") {
			if _, err := exec.LookPath(name); err == nil && wraps([]string{name}) {
				names = append(names, name)
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(probed, name) || Quote(name) != name })
	slices.Sort(names)
	return slices.Compact(names)
}

// interruptSelf ends this process as Ctrl-C ended the command. Only then does the shell leave a loop too.
func interruptSelf() {
	signal.Reset(syscall.SIGINT)
	_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
	time.Sleep(time.Second) // another thread may be the one to take it
}

// Hooked runs a command for the hook. Unless the output is for the agent, it
// does not return: this process becomes the command. load may be slow, or fail.
func Hooked(argv []string, load func() (Env, error)) (exit int, usage Usage, err error) {
	endWithParent() // "kill $!" reaches only the subshell that runs the hook's function
	cmd := command(argv)
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		return ExitNotFound, usage, fmt.Errorf("%s: command not found", argv[0])
	}
	if isAgents(os.Stdout) && !hookOff() {
		commands := [][]string{innermost(argv)}
		if env, err := load(); err == nil && !excluded(commands, env.Settings.Shell.Excluded) {
			mode := Compressed
			if os.Getenv("LEAN_CTX_HOOK") == "track" {
				mode = Tracked
			}
			if exit, usage, err = relayed(env, argv, commands, mode, isAgents); exit == 128+int(syscall.SIGINT) && ownsTerminal() {
				interruptSelf()
			}
			return exit, usage, err
		}
	}
	if err = syscall.Exec(cmd.Path, argv, os.Environ()); errors.Is(err, syscall.ENOEXEC) {
		err = syscall.Exec("/bin/sh", withSh(cmd), os.Environ())
	}
	return startFailure(err), usage, fmt.Errorf("%s: %w", argv[0], err)
}
