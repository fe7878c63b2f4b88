package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/shell/compress"
)

const (
	// MaxTimeout is the longest that a command may run, and the default in the background.
	MaxTimeout     = time.Hour
	defaultTimeout = 10 * time.Minute
	// A command that outlasts this becomes a job, before clients give up on the call.
	maxWait = 110 * time.Second
	// Linux passes no longer argument to a program.
	maxLine = 128<<10 - 1
)

// A Runner holds one project's working folders and jobs. The zero value is ready, and it is safe for concurrent use.
type Runner struct {
	mu      sync.Mutex
	dirs    map[string]string // by caller
	jobs    map[string]*job
	started int
}

// Env is what a command runs under. It comes with each request, so that "lean-ctx allow" works at once.
type Env struct {
	Settings *config.Settings
	Redactor *secrets.Redactor
	Handles  handles.Store
	Jail     *jail.Jail // only a Runner needs this and what follows
	Caller   string
	MaxBytes int // of output in one result, if fewer than the usual 30,000
}

// Request is a command line to run.
type Request struct {
	Command    string
	Dir        string // absolute or relative to the root; remembered for the caller's later requests
	Variables  map[string]string
	Timeout    time.Duration // 0 for the default
	Raw        bool
	Background bool
}

// Result is a command's outcome so far.
type Result struct {
	Output   string // both streams in their order, redacted and cut to size
	Exit     int
	TimedOut bool
	Job      string // if it is still running; Exit then means nothing
	Usage    Usage
}

// Run checks and runs a command line. An error means that nothing ran, or that ctx ended.
func (r *Runner) Run(ctx context.Context, env Env, req Request) (Result, error) {
	if len(req.Command) > maxLine {
		return Result{}, errors.New("a command line is limited to 128 KiB; write the data to a file first")
	}
	j, err := r.prepare(env, req)
	if err != nil {
		return Result{}, err
	}
	return r.launch(ctx, j, bash(req.Command), req)
}

// prepare makes every check, and returns the job to start.
func (r *Runner) prepare(env Env, req Request) (*job, error) {
	if req.Timeout < 0 || req.Timeout > MaxTimeout {
		return nil, fmt.Errorf("the timeout must be positive and at most %v", MaxTimeout)
	}
	dir, err := r.workingDir(env, req.Dir)
	if err != nil {
		return nil, err
	}
	const notes = 300 // bytes, for the handle and the exit code
	j := &job{dir: dir, jail: env.Jail, limit: min(cmp.Or(env.MaxBytes, maxAnswer), maxAnswer) - notes, done: make(chan struct{}), cleanUp: func() {}}
	// An editor would wait for good, and a timeout would lose what Python had buffered. The request may override both.
	j.env = []string{"GIT_EDITOR=true", "PYTHONUNBUFFERED=1"}
	names := slices.Sorted(maps.Keys(req.Variables))
	for _, name := range names {
		if name == "" || strings.Contains(name, "=") {
			return nil, fmt.Errorf("%q is not a variable's name", name)
		}
		j.env = append(j.env, name+"="+req.Variables[name])
	}
	s, warning, err := admit(req.Command, names, env.Settings.Shell)
	if err != nil {
		return nil, err
	}
	if j.searched, err = s.checkJail(env.Jail, j.dir, append(os.Environ(), j.env...)); err != nil {
		return nil, err
	}
	j.output.add([]byte(warning))
	j.filter = newFilter(s.shown(), env, "ctx_expand")
	if env.Settings.ToolProfile == "minimal" {
		j.filter.opener = "ctx_read"
	}
	if req.Raw || s.wantsRaw() || config.On(req.Variables["LEAN_CTX_RAW"]) {
		j.filter.level = compress.Off
	}
	j.forks = s.background
	return j, nil
}

func (r *Runner) workingDir(env Env, given string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.dirs == nil {
		r.dirs, r.jobs = map[string]string{}, map[string]*job{}
	}
	name := cmp.Or(given, r.dirs[env.Caller], ".")
	dir, err := env.Jail.Resolve(name)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf(`the working folder %s is not a folder; cwd="." is the project's root`, name)
	}
	if given != "" {
		r.dirs[env.Caller] = dir
	}
	return dir, nil
}

// launch starts a job, and unless it is for the background waits for it.
func (r *Runner) launch(ctx context.Context, j *job, argv []string, req Request) (Result, error) {
	timeout, wait := defaultTimeout, maxWait
	if req.Background {
		timeout, wait = MaxTimeout, 0
	}
	id, err := r.register(j, argv, cmp.Or(req.Timeout, timeout))
	if err != nil {
		j.cleanUp()
		return Result{}, err
	}
	if err = j.wait(ctx, wait); err != nil {
		j.cancel()
		<-j.done
	}
	result := Result{Job: id}
	if !req.Background {
		result = j.result(id)
	}
	if result.Job == "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.jobs, id)
	}
	return result, err
}
