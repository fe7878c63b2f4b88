// Package jail finds a project's root, and keeps the paths that agents send inside it.
package jail

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/leanctx/lean-ctx/internal/secrets"
)

// ErrPath is matched by every error of Resolve.
var ErrPath = errors.New("path refused")

type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrPath }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// RefuseSecret returns the error for a secret path.
func RefuseSecret(path string) error {
	return refuse("%s is a secret path: files that hold credentials, or that secret_paths lists, are never opened", path)
}

// A Jail admits the paths inside a project's root and a few other places.
type Jail struct {
	// Secret adds to the paths that are secret by their names.
	Secret secrets.Globs

	roots []string // free of symbolic links, the project's first
}

// New fails unless root is a folder. The extra paths need not exist, and may be relative to root.
func New(root string, extra ...string) (*Jail, error) {
	abs, err := filepath.Abs(root)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return nil, fmt.Errorf("project root: %w", err)
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("project root %s is not a folder", root)
	}
	j := &Jail{roots: []string{abs}}
	for _, path := range extra {
		resolved, err := followLinks(j.join(path), maxLinks)
		if err != nil {
			return nil, fmt.Errorf("allowed path %s: %w", path, err)
		}
		j.roots = append(j.roots, resolved)
	}
	return j, nil
}

// Root is the project's root: absolute, and free of symbolic links.
func (j *Jail) Root() string { return j.roots[0] }

// Resolve turns a path, absolute or relative to the root, into an absolute one
// free of symbolic links. It names a file, a folder, or nothing yet.
func (j *Jail) Resolve(path string) (abs string, err error) {
	given := j.join(path)
	abs, err = followLinks(given, maxLinks)
	if err != nil {
		return "", refuse("cannot resolve %q: %v", path, err)
	}
	if _, inside := j.relative(abs); !inside {
		return "", refuse("path escapes project root: %s (root: %s)", path, j.Root())
	}
	if j.IsSecret(abs) || j.IsSecret(given) {
		return "", RefuseSecret(path)
	}
	if info, err := os.Stat(abs); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return "", refuse("%s is not a regular file: pipes, sockets and devices are never opened", path)
	}
	return abs, nil
}

// IsSecret judges a path, absolute or relative to the root, as it is written. It must be clean.
func (j *Jail) IsSecret(path string) bool {
	if filepath.IsAbs(path) {
		path, _ = j.relative(path)
	}
	return j.Secret.Match(j.Root(), path)
}

func (j *Jail) join(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(j.Root(), path)
}

// relative gives the part of abs that is judged for secrets: what is below the
// project's root, or all of it under an extra root.
func (j *Jail) relative(abs string) (rel string, inside bool) {
	for i, root := range j.roots {
		if rel, err := filepath.Rel(root, abs); err == nil && filepath.IsLocal(rel) {
			if i > 0 {
				rel = abs
			}
			return rel, true
		}
	}
	return filepath.Base(abs), false
}

const maxLinks = 40 // as in Linux

// followLinks is filepath.EvalSymlinks for a path whose end may not exist. A
// dangling link is followed too, because writing to it would create its target.
func followLinks(abs string, links int) (string, error) {
	resolved, err := filepath.EvalSymlinks(abs)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	dir, err := followLinks(filepath.Dir(abs), links)
	if err != nil {
		return "", err
	}
	abs = filepath.Join(dir, filepath.Base(abs))
	target, err := os.Readlink(abs)
	switch {
	case err != nil:
		return abs, nil
	case links == 0:
		return "", syscall.ELOOP
	case !filepath.IsAbs(target):
		target = filepath.Join(dir, target)
	}
	return followLinks(filepath.Clean(target), links-1)
}
