package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Checkout makes dir, a folder that only this function writes to, a working
// tree of source's repository at commit, a full ID. It borrows source's objects
// and changes nothing there. Only the files that differ from the previous call
// are written, byte for byte as committed; those that source lacks are left out.
func Checkout(ctx context.Context, source, dir, commit string) error {
	previous, _ := readHead(filepath.Join(dir, ".git"))
	var before []Entry
	if isID(previous) {
		if previous == commit {
			return nil
		}
		before, _ = Tree(ctx, dir, previous) // source may have pruned it
	}
	if len(before) == 0 {
		if err := borrow(ctx, source, dir, commit); err != nil {
			return err
		}
	}
	after, err := Tree(ctx, dir, commit)
	if err != nil {
		return err
	}
	// An interrupted update leaves no commit in HEAD, so the next one starts over.
	head := filepath.Join(dir, ".git", "HEAD")
	if err := os.WriteFile(head, []byte("ref: refs/heads/unfinished\n"), 0o600); err != nil {
		return err
	}
	if err := update(ctx, dir, before, after); err != nil {
		return err
	}
	// Only git's index says that a file is tracked although it matches an ignore rule.
	if _, err := line(ctx, dir, "read-tree", commit); err != nil {
		return err
	}
	return os.WriteFile(head, []byte(commit+"\n"), 0o600)
}

// borrow replaces dir with an empty repository that reads source's objects.
func borrow(ctx context.Context, source, dir, commit string) error {
	common, err := line(ctx, source, "rev-parse", "--git-common-dir")
	if err != nil {
		return err
	}
	if common, err = filepath.Abs(within(source, common)); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	args := []string{"init", "--quiet", "--template="}
	if len(commit) == 64 {
		args = append(args, "--object-format=sha256")
	}
	if _, err := line(ctx, dir, args...); err != nil {
		return err
	}
	if shallow, err := os.ReadFile(filepath.Join(common, "shallow")); err == nil {
		if err := os.WriteFile(filepath.Join(dir, ".git", "shallow"), shallow, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, ".git", "objects", "info", "alternates"), []byte(filepath.Join(common, "objects")+"\n"), 0o600)
}

func update(ctx context.Context, dir string, before, after []Entry) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	stale := make(map[Entry]bool, len(before))
	for _, entry := range before {
		stale[entry] = true
	}
	var paths, blobs []string
	for _, entry := range after {
		if !filepath.IsLocal(entry.Path) || strings.Contains("/"+strings.ToLower(entry.Path)+"/", "/.git/") {
			return fmt.Errorf("the commit holds the invalid path %q", entry.Path)
		}
		if !stale[entry] {
			paths, blobs = append(paths, entry.Path), append(blobs, entry.Blob)
		}
		delete(stale, entry)
	}
	for entry := range stale {
		if err := root.Remove(entry.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// A file may be about to take the place of an emptied folder.
		for folder := path.Dir(entry.Path); folder != "." && root.Remove(folder) == nil; folder = path.Dir(folder) {
		}
	}
	return Blobs(ctx, dir, blobs, func(i int, data []byte) error {
		return errors.Join(root.MkdirAll(path.Dir(paths[i]), 0o700), root.WriteFile(paths[i], data, 0o600))
	})
}
