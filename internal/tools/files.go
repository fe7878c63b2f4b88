package tools

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/readers"
)

// Files opens what a caller names: a file, or a handle.
type Files struct {
	env     *Env
	resolve func(path string) (abs string, err error)
	// show is the reverse of resolve.
	show func(abs string) string
}

// Files opens an agent's paths, which start from the root and stay in the jail.
func (e *Env) Files() Files { return Files{e, e.Jail.Resolve, e.Relative} }

// UserFiles opens the paths of a command line, which start from the current folder and may lead anywhere.
func (e *Env) UserFiles() Files {
	here, _ := os.Getwd() // without it, only absolute paths open
	here = followed(here)
	resolve := func(path string) (string, error) {
		if !filepath.IsAbs(path) {
			path = here + string(filepath.Separator) + path // not cleaned yet: "link/.." is not "."
		}
		return followed(path), nil
	}
	return Files{e, resolve, func(abs string) string {
		if rel, err := filepath.Rel(here, abs); err == nil && !filepath.IsAbs(e.Relative(abs)) {
			return rel
		}
		return abs
	}}
}

// followed is a path without symbolic links, if it leads anywhere.
func followed(abs string) string {
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	return filepath.Clean(abs)
}

// Open reads a file or a handle. The error for a missing file suggests near names.
func (s Files) Open(ctx context.Context, name string) (*readers.File, error) {
	if handles.Is(name) {
		text, err := s.env.Handles.Open(name)
		return readers.NewFile(name, text, s.env.Redactor), err
	}
	abs, err := s.resolve(name)
	if err != nil {
		return nil, err
	}
	f, err := readers.Open(abs, s.env.Relative(abs), readers.Printable(s.show(abs)), s.env.Redactor)
	if errors.Is(err, fs.ErrNotExist) {
		err = readers.Missing(ctx, s.env.Root(), abs, s.show)
	}
	return f, err
}

// openAt also takes a place as searches print it, such as "store.go:20-41", unless a file has that very name.
func (s Files) openAt(ctx context.Context, name string) (*readers.File, []syntax.Lines, error) {
	var ranges []syntax.Lines
	if colon := strings.LastIndexByte(name, ':'); colon > 0 && !handles.Is(name) && s.exists(name[:colon]) && !s.exists(name) {
		var err error
		if ranges, err = readers.ParseRanges(name[colon+1:]); err != nil {
			return nil, nil, err
		}
		name = name[:colon]
	}
	f, err := s.Open(ctx, name)
	return f, ranges, err
}

func (s Files) exists(name string) bool {
	abs, err := s.resolve(name)
	if err == nil {
		_, err = os.Stat(abs)
	}
	return err == nil || handles.Is(name)
}
