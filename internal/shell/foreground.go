package shell

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/shell/compress"
)

// Mode says what happens to the output of a command run from the command line.
type Mode int

const (
	Compressed Mode = iota
	Raw             // redacted, but not compressed
	Tracked         // untouched, and not subject to the allowlist
)

// Foreground runs a command line, or several arguments as a command, on this process's own
// streams and signals. With an error, the exit code is one of ours and nothing ran.
func Foreground(env Env, args []string, mode Mode) (exit int, usage Usage, err error) {
	line, policy := Join(args), env.Settings.Shell
	if mode == Tracked || isTerminal(os.Stderr) && !underAgent() { // a person types what they mean
		policy.Security, policy.Denied = "off", nil
	} else if config.On(os.Getenv("LEAN_CTX_ALLOWLIST_WARN_ONLY")) && policy.Security == "enforce" {
		policy.Security = "warn"
	}
	s, warning, err := admit(line, nil, policy)
	if err != nil {
		return ExitRefused, usage, err
	}
	fmt.Fprint(os.Stderr, warning)

	if mode != Tracked || len(args) == 1 {
		args = bash(line)
	}
	if mode == Tracked && config.On(os.Getenv("LEAN_CTX_COMPRESS")) {
		mode = Compressed
	}
	if mode == Compressed && s.wantsRaw() {
		mode = Raw
	}
	// A file gets the exact bytes, written by the command itself.
	return relayed(env, args, s.shown(), mode, func(out *os.File) bool { return !kind(out).IsRegular() || isAgentsFile(out) })
}

func relayed(env Env, argv []string, commands [][]string, mode Mode, filtered func(*os.File) bool) (int, Usage, error) {
	f := newFilter(commands, env, "lean-ctx read")
	if mode != Compressed {
		f.level = compress.Off
	}
	if mode == Tracked {
		f.secrets, _ = secrets.New(secrets.Options{Disabled: true}) // only a pattern can fail
	}
	var deadline <-chan time.Time
	if text := os.Getenv("LEAN_CTX_SHELL_TIMEOUT_MS"); text != "" {
		ms, err := strconv.ParseUint(text, 10, 32)
		if err != nil || ms == 0 {
			return ExitRefused, Usage{}, fmt.Errorf("LEAN_CTX_SHELL_TIMEOUT_MS must be a positive whole number, not %q", text)
		}
		deadline = time.After(time.Duration(ms) * time.Millisecond)
	}
	r := &relay{filter: f, terminal: isTerminal(os.Stdin), began: time.Now()}
	outputs := r.inputs(filtered)
	if mode == Tracked && isTerminal(os.Stdout) || r.terminal && (slices.ContainsFunc(commands, interactive) || excluded(commands, env.Settings.Shell.Excluded)) {
		outputs = [2]io.Writer{}
	}

	signals := make(chan os.Signal, 4)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(sig) { // as under nohup, which the child must inherit
			signal.Notify(signals, sig)
		}
	}
	p, err := startInFront(argv, outputs)
	if err != nil {
		return startFailure(err), Usage{}, err
	}
	timedOut := supervise(p, r, signals, deadline)
	exit := p.finish()
	if timedOut {
		exit = ExitTimeout
	}
	r.close(exit)
	if timedOut {
		fmt.Fprintln(os.Stderr, "[stopped by LEAN_CTX_SHELL_TIMEOUT_MS]")
	}
	handOver(p.pipes)
	return exit, f.usage, nil
}

// startInFront leaves the command in our process group, so that it has the terminal and gets what the group is sent.
func startInFront(argv []string, outputs [2]io.Writer) (*process, error) {
	cmd := command(argv)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdin, os.Stdout, os.Stderr, endsWithUs()
	p, err := start(cmd, outputs)
	if errors.Is(err, syscall.ENOEXEC) {
		return startInFront(withSh(cmd), outputs)
	}
	return p, err
}

// withSh returns the arguments that run a script with no #! line, as a shell would.
func withSh(cmd *exec.Cmd) []string {
	return slices.Concat([]string{"/bin/sh", cmd.Path}, cmd.Args[1:])
}

func startFailure(err error) (exit int) {
	if errors.Is(err, fs.ErrPermission) {
		return ExitRefused
	}
	return ExitNotFound
}

func supervise(p *process, r *relay, signals <-chan os.Signal, deadline <-chan time.Time) (timedOut bool) {
	go func() { // apart, since it may wait for a slow reader
		ticker := time.NewTicker(streamEvery)
		defer ticker.Stop()
		for {
			select {
			case now := <-ticker.C:
				r.tick(now)
			case <-p.ended:
				return
			}
		}
	}()
	for {
		select {
		case sig := <-signals:
			if fromKeyboard := (sig == syscall.SIGINT || sig == syscall.SIGQUIT) && ownsTerminal(); !fromKeyboard {
				p.signal(sig.(syscall.Signal)) // the terminal tells the whole group itself
			}
		case <-deadline:
			p.stop()
			return true
		case <-p.ended:
			return false
		}
	}
}

// handOver gives a pipe that is still open to cat, so that a server which the command left behind does not die of SIGPIPE.
func handOver(pipes [2]*os.File) {
	for i, pipe := range pipes {
		if _, err := pipe.Stat(); err == nil {
			cat := exec.Command("cat")
			cat.Stdin, cat.Stdout = pipe, ownOutputs()[i]
			_ = cat.Start()
		}
	}
}
