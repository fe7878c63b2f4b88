package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Each may hold 6 MiB of output.
const maxJobs = 100

// A job is a command that a Runner has started, in a session of its own: it has no terminal to ask for a password on.
type job struct {
	dir      string
	env      []string
	limit    int      // bytes of output in one result
	forks    bool     // the command line has &
	searched []string // the folders that it runs grep in
	jail     *jail.Jail
	cancel   context.CancelFunc
	cleanUp  func() // called once it has ended, or failed to start

	done     chan struct{} // closed once exit and timedOut are set
	exit     int
	timedOut bool

	mu     sync.Mutex
	output capture
	filter *filter
}

func (j *job) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.output.add(p)
	return len(p), nil
}

// register starts a job and gives it an id.
func (r *Runner) register(j *job, argv []string, timeout time.Duration) (id string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.jobs) >= maxJobs {
		maps.DeleteFunc(r.jobs, func(_ string, old *job) bool { return old.ended() })
	}
	if len(r.jobs) >= maxJobs {
		return "", fmt.Errorf("%d commands are running; cancel one first", maxJobs)
	}
	cmd := command(argv)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = j.dir, append(cmd.Env, j.env...), &syscall.SysProcAttr{Setsid: true}
	p, err := start(cmd, [2]io.Writer{j, j})
	if err != nil {
		return "", err
	}
	var ctx context.Context
	ctx, j.cancel = context.WithTimeout(context.Background(), timeout)
	go j.supervise(ctx, p)
	r.started++
	id = fmt.Sprint("job", r.started)
	r.jobs[id] = j
	return id, nil
}

func (j *job) supervise(ctx context.Context, p *process) {
	defer close(j.done)
	defer j.cleanUp()
	defer j.cancel()
	defer watchOver(p.cmd.Process.Pid)()
	select {
	case <-p.ended:
		if j.forks && syscall.Kill(-p.cmd.Process.Pid, 0) == nil {
			defer fmt.Fprintln(j, "[what & started was stopped; use run_in_background]")
		}
	case <-ctx.Done():
		j.timedOut = errors.Is(ctx.Err(), context.DeadlineExceeded)
		p.stop()
	}
	if j.exit = p.finish(); j.timedOut {
		j.exit = ExitTimeout
	}
	p.pipes[0].Close()
}

// watchOver ends a process group if this process is killed outright, until it is released.
// The watcher waits on a pipe, which the kernel closes however its writer ends.
func watchOver(group int) (release func()) {
	watcher := exec.Command("/bin/sh", "-c", `read -r _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"`, strconv.Itoa(group))
	watcher.Env, watcher.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func() {} // the job still ends with its timeout, or a server that can shut down
	}
	return func() { _, _ = watcher.Process.Kill(), watcher.Wait() }
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *job) wait(ctx context.Context, limit time.Duration) error {
	select {
	case <-j.done:
	case <-time.After(limit):
	case <-ctx.Done():
		return ctx.Err()
	}
	return nil
}

// result takes the output that has come since the last one.
func (j *job) result(id string) Result {
	result, exit := Result{Job: id}, running
	if j.ended() {
		result, exit = Result{Exit: j.exit, TimedOut: j.timedOut}, j.exit
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	size := j.output.size()
	text, _ := j.output.take(result.Job == "")
	output, _ := j.filter.apply(hideSecretMatches(j.jail, hideSecretDiffs(j.jail, readable(text, size)), j.searched), "", exit, j.limit)
	result.Output, result.Usage = decode(output), j.filter.usage
	j.filter.usage = Usage{Commands: result.Usage.Commands, Program: result.Usage.Program}
	return result
}

// readable replaces binary output with a note, and shows the separators of find -print0 and the like.
func readable(output string, size int64) string {
	zeros := strings.Count(output, "\x00")
	if zeros == 0 {
		return output
	}
	if text, ok := textfile.Decode([]byte(output)); ok { // UTF-16
		return string(text)
	}
	if !utf8.ValidString(output) || zeros > len(output)/2 {
		return fmt.Sprintf("[binary output, %d bytes]\n", size)
	}
	return strings.ReplaceAll(output, "\x00", "␀\n")
}

// Status returns a job's new output, after waiting up to the given time for it to end.
func (r *Runner) Status(ctx context.Context, id string, wait time.Duration) (Result, error) {
	j, err := r.job(id)
	if err != nil {
		return Result{}, err
	}
	if err := j.wait(ctx, min(wait, maxWait)); err != nil {
		return Result{}, err
	}
	return j.result(id), nil
}

// Cancel stops a job and all that it started, and returns its last output.
func (r *Runner) Cancel(id string) (Result, error) {
	j, err := r.job(id)
	if err != nil {
		return Result{}, err
	}
	j.cancel()
	<-j.done
	return j.result(id), nil
}

func (r *Runner) job(id string) (*job, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.jobs[id] == nil {
		return nil, fmt.Errorf("no job %q; the jobs are %q", id, slices.Sorted(maps.Keys(r.jobs)))
	}
	return r.jobs[id], nil
}

// Close stops every command that is running, and waits for them. No call may be in progress.
func (r *Runner) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.jobs {
		j.cancel()
	}
	for _, j := range r.jobs {
		<-j.done
	}
}
