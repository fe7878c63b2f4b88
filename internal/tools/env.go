package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/ngram"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Env is what a handler may use during one call.
type Env struct {
	Jail     *jail.Jail
	Settings *config.Settings
	Dirs     config.Dirs
	Redactor *secrets.Redactor
	Handles  handles.Store
	// Project is the index of the jail's root. ProjectAt opens that of an extra root.
	Project   Project
	ProjectAt func(root string) Project
	// Caller identifies a conversation that still holds what it was sent. It is empty if there is no telling.
	Caller string
	// MaxBytes is the longest answer that the client shows whole, or 0 for no limit.
	MaxBytes int

	// State that lasts as long as the engine.
	*State
}

// Project is one folder's index.
type Project interface {
	// Fresh calls use with an index that holds every change made so far,
	// building it if need be. If a file changes meanwhile, it calls use again.
	Fresh(ctx context.Context, use func(retrieval.Local) error) error
	// Source adds the embedding server, if there is one, to the index that Fresh gave.
	Source(context.Context, retrieval.Local, retrieval.Request) (retrieval.Source, error)
	// Stored calls use with the index as it is, which may be out of date, or with nil. It never builds or waits.
	Stored(use func(*index.Snapshot) error) error
	// Watched returns the files that the index is made from, as they are now, or nil if no watcher is running.
	Watched(ctx context.Context) *walk.Listing
	// Filters returns grep's n-gram filters as they are, or nil. It never builds or waits.
	Filters() *ngram.Filters
}

// Root is the project's root.
func (e *Env) Root() string { return e.Jail.Root() }

// Relative returns an absolute path as answers give it: relative to the root if it lies below.
func (e *Env) Relative(abs string) string {
	if rel, err := filepath.Rel(e.Root(), abs); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return abs
}

// Scope is the part of a project that a path argument names.
type Scope struct {
	Project
	// Root is set if it is not the jail's. Within is slash-separated, and "." for everything.
	Root, Within string
}

// Scope resolves a path argument, which may be empty, to an indexed project.
func (e *Env) Scope(path string) (Scope, error) {
	if path == "" {
		return Scope{Project: e.Project, Within: "."}, nil
	}
	abs, err := e.Jail.Resolve(path)
	if err != nil {
		return Scope{}, err
	}
	info, err := os.Stat(abs)
	if errors.Is(err, fs.ErrNotExist) {
		return Scope{}, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	} else if err != nil {
		return Scope{}, err
	}
	if within := e.Relative(abs); !filepath.IsAbs(within) {
		return Scope{Project: e.Project, Within: within}, nil
	}
	if !info.IsDir() {
		return Scope{}, fmt.Errorf("%s is outside the project: give a folder to search there", path)
	}
	return Scope{Project: e.ProjectAt(abs), Root: abs, Within: "."}, nil
}
