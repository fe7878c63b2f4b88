package shell

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/sourcegraph/conc"
)

// The exit codes of our own, as shells and timeout(1) have them.
const (
	ExitTimeout  = 124
	ExitRefused  = 126
	ExitNotFound = 127
)

// A process is a started command, and the copying of its output.
type process struct {
	cmd       *exec.Cmd
	ended     chan struct{} // closed once the command has exited
	pipes     [2]*os.File   // from stdout and stderr, where they are copied
	copies    conc.WaitGroup
	signalled []int // the descendants that were told to stop
}

// bash returns the arguments that run a command line. The allowlist parses bash, so the user's own shell would not do.
func bash(line string) []string {
	if _, err := exec.LookPath("bash"); err != nil {
		return []string{"/bin/sh", "-c", line}
	}
	return []string{"bash", "--norc", "-c", line}
}

// command prepares argv to run with the shell hook asleep.
func command(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	if errors.Is(cmd.Err, exec.ErrDot) { // a shell follows a relative entry of PATH too
		cmd.Err = nil
	}
	if cmd.Env = os.Environ(); os.Getenv(shellVariable) == "" {
		cmd.Env = append(cmd.Env, shellVariable+"=nested")
	}
	return cmd
}

// start starts cmd with its stdout and stderr copied to the given writers. The same
// writer gets both in their true order, and for a nil one the command keeps the stream it has.
func start(cmd *exec.Cmd, outputs [2]io.Writer) (*process, error) {
	p := &process{cmd: cmd, ended: make(chan struct{})}
	for i, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		if outputs[i] == nil {
			continue
		}
		if i == 1 && outputs[1] == outputs[0] {
			cmd.Stderr = cmd.Stdout
			continue
		}
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer w.Close()
		*stream, p.pipes[i] = w, r
		p.copies.Go(func() { drain(outputs[i], r) })
	}
	if err := cmd.Start(); err != nil {
		for _, r := range p.pipes {
			r.Close()
		}
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // finish reads the outcome
		close(p.ended)
	}()
	return p, nil
}

// drain copies a pipe to its end and closes it. When finish interrupts it, it
// takes what is left and waits a moment, for something that the command left behind may hold the pipe for good.
func drain(w io.Writer, pipe *os.File) {
	buffer := make([]byte, 128<<10) // more than a pipe holds, so one read empties it
	for range 2 {
		_, err := io.CopyBuffer(w, struct{ io.Reader }{pipe}, buffer)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			pipe.Close()
			return
		}
		_ = pipe.SetReadDeadline(time.Now().Add(200 * time.Millisecond))
	}
}

// signal sends sig to the command and to everything that it has started.
func (p *process) signal(sig syscall.Signal) {
	parents := parentsOfProcesses()
	family := []int{p.cmd.Process.Pid}
	for i := 0; i < len(family); i++ {
		for pid, parent := range parents {
			if parent == family[i] && !slices.Contains(family, pid) {
				family = append(family, pid)
			}
		}
	}
	_ = p.cmd.Process.Signal(sig)
	p.signalled = family[1:]
	for _, pid := range p.signalled {
		_ = syscall.Kill(pid, sig)
	}
}

// stop ends the command, by force if it takes more than a second.
func (p *process) stop() {
	p.signal(syscall.SIGTERM)
	select {
	case <-p.ended:
	case <-time.After(time.Second):
		_ = p.cmd.Process.Kill()
	}
}

// finish waits for the command and its output, and returns its exit code. If
// it was signalled or has a session of its own, nothing that it started survives.
func (p *process) finish() int {
	<-p.ended
	if attr := p.cmd.SysProcAttr; attr != nil && attr.Setsid {
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	}
	for _, pipe := range p.pipes {
		_ = pipe.SetReadDeadline(time.Now())
	}
	p.copies.Wait()
	for _, pid := range p.signalled {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if status := p.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}
