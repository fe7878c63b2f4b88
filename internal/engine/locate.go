package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/jail"
)

// Locate finds the root of the project that a user's path is in, and makes the
// path absolute. An empty path means the whole of the current project.
func Locate(ctx context.Context, path string) (root, abs string, err error) {
	if root = os.Getenv("LEAN_CTX_PROJECT_ROOT"); root != "" && path == "" {
		return root, "", nil
	}
	if abs, err = filepath.Abs(path); err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", fmt.Errorf("%s: %w", cmp.Or(path, "the current folder"), fs.ErrNotExist)
	} else if err != nil {
		return "", "", err
	}
	folder := abs
	if info, err := os.Stat(abs); err == nil && !info.IsDir() {
		folder = filepath.Dir(abs)
	}
	// A folder that its project ignores is a project of its own.
	if root = jail.FindRoot(folder); root == "" || !listed(ctx, root, folder) {
		root = folder
	}
	if path == "" {
		abs = ""
	}
	return root, abs, nil
}

func listed(ctx context.Context, root, folder string) bool {
	rel, err := filepath.Rel(root, folder)
	if err != nil || rel == "." {
		return err == nil
	}
	rel = filepath.ToSlash(rel)
	listing, err := walk.List(ctx, root, walk.Options{Within: []string{rel}, SkipDependencies: true, NamesOnly: true, MaxDepth: strings.Count(rel, "/") + 2})
	return err == nil && (len(listing.Files) > 0 || slices.Contains(listing.Dirs, rel))
}

// ServerRoot finds the project of a server that an agent has started. It is
// empty in the home folder and the like, and guessed where nothing marks a project.
func ServerRoot() (root string, guessed bool) {
	for _, name := range []string{"LEAN_CTX_PROJECT_ROOT", "CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR"} {
		if root = os.Getenv(name); root != "" && jail.CanBeRoot(root) {
			return root, false
		}
	}
	root = jail.FindRoot(".")
	_, err := os.Stat(filepath.Join(root, ".git"))
	return root, err != nil
}
