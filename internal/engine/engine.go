// Package engine holds one project's index, read cache and settings. It is the
// door through which the CLI, the MCP server, the SDK and the bench reach the tools.
package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/tools"
)

// Options configure an engine.
type Options struct {
	Dirs config.Dirs
	// Settings is called before each tool, so that a change applies at once. Nil means the defaults.
	Settings func(root string) (*config.Settings, error)
	// IndexDir, if set, holds the root's index in place of a folder below Dirs.Cache.
	IndexDir              string
	AllowWrite, AllowExec bool
	// Watch keeps the index fresh in the background from its first use on. It suits a long-lived engine.
	Watch bool
	// Command keeps the read cache on disk, for the next command to find.
	Command bool
	// Progress is told of each file that is parsed.
	Progress func(done, total int)
}

// UserOptions are those of the user's own commands and servers.
func UserOptions() Options {
	dirs := config.UserDirs()
	return Options{
		Dirs:       dirs,
		Settings:   func(root string) (*config.Settings, error) { return config.Load(dirs, root) },
		AllowWrite: true,
		AllowExec:  true,
	}
}

// Errors that callers can tell apart.
var (
	ErrNotPermitted = errors.New("not permitted")
	ErrClosed       = errors.New("the engine is closed")
	ErrPanic        = errors.New("internal error")
)

// Engine is safe for concurrent use.
type Engine struct {
	root    string
	options Options
	state   *tools.State
	// stop ends the calls in progress, which running counts.
	stopped context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	env      tools.Env // made from the latest settings
	projects []*project
}

// Open returns the engine of a folder. It reads and writes nothing until it is used.
func Open(root string, options Options) (*Engine, error) {
	j, err := jail.New(root)
	if err != nil {
		return nil, err
	}
	e := &Engine{root: j.Root(), options: options}
	e.state = tools.NewState(e.root, options.Dirs, options.Command)
	e.stopped, e.stop = context.WithCancel(context.Background())
	return e, nil
}

// Root is the project's folder: absolute, and free of symbolic links.
func (e *Engine) Root() string { return e.root }

// Close cancels the calls in progress, waits for them, and releases everything.
func (e *Engine) Close() {
	e.mu.Lock()
	closed := e.stopped.Err() != nil
	e.stop()
	e.mu.Unlock()
	if closed {
		return
	}
	e.running.Wait()
	e.state.Close()
	for _, p := range e.projects {
		p.close()
	}
}

// Use calls run with what a tool's handler gets. A panic in it becomes an error.
func (e *Engine) Use(ctx context.Context, run func(context.Context, *tools.Env) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	env, err := e.enter()
	if err != nil {
		return err
	}
	defer e.running.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.stopped, cancel)()
	return contained(func() error { return run(ctx, &env) })
}

// contained turns a panic into an error.
func contained(run func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%w: %v", ErrPanic, r)
		}
	}()
	return run()
}

// enter counts a call as running and returns its environment.
func (e *Engine) enter() (tools.Env, error) {
	settings := config.Default()
	if e.options.Settings != nil {
		var err error
		if settings, err = e.options.Settings(e.root); err != nil {
			return tools.Env{}, err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stopped.Err() != nil {
		return tools.Env{}, ErrClosed
	}
	if !reflect.DeepEqual(settings, e.env.Settings) {
		if err := e.configure(settings); err != nil {
			return tools.Env{}, err
		}
	}
	e.running.Add(1)
	return e.env, nil
}

func (e *Engine) configure(settings *config.Settings) error {
	j, err := jail.New(e.root, slices.Concat(settings.AllowPaths, settings.ExtraRoots)...)
	if err != nil {
		return err
	}
	j.Secret = settings.Index.Secret
	detection := settings.SecretDetection
	redactor, err := secrets.New(secrets.Options{Disabled: !detection.Enabled, Custom: detection.CustomPatterns, Exclude: detection.ExcludePatterns})
	if err != nil {
		return err
	}
	e.env = tools.Env{
		Jail: j, Settings: settings, Dirs: e.options.Dirs, Redactor: redactor, Handles: handles.New(e.options.Dirs), State: e.state,
		Project: e.project(e.root, settings),
		ProjectAt: func(root string) tools.Project {
			e.mu.Lock()
			defer e.mu.Unlock()
			return e.project(root, settings)
		},
	}
	return nil
}

// project returns the index of a root under some settings. The caller holds mu.
func (e *Engine) project(root string, settings *config.Settings) *project {
	for _, p := range slices.Backward(e.projects) {
		if p.root == root {
			if reflect.DeepEqual(p.settings, settings.Index) {
				p.setEmbedder(settings)
				return p
			}
			p.stopIndexing() // it would index what the user has just excluded
			break
		}
	}
	options := e.options
	if root != e.root {
		options.IndexDir = ""
	}
	p := newProject(root, settings.Index, options)
	p.setEmbedder(settings)
	e.projects = append(e.projects, p)
	return p
}
