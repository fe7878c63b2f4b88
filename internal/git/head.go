package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Head returns the commit that is checked out at root, or "" outside a
// repository and on an unborn branch. It runs before every query, so it reads
// git's files itself and starts a process only for layouts that it does not know.
func Head(root string) string {
	dir := findGitDir(root)
	if dir == "" {
		return ""
	}
	id, known := readHead(dir)
	if !known {
		id, _ = Resolve(context.Background(), root, "HEAD")
	}
	return id
}

// Resolve returns the full ID of the commit that revision names.
func Resolve(ctx context.Context, root, revision string) (string, error) {
	id, err := line(ctx, root, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("find commit %s: %w", revision, err)
	}
	return id, nil
}

// Prefix returns the path from the top level down to root, or "" at the top.
func Prefix(ctx context.Context, root string) (string, error) {
	return line(ctx, root, "rev-parse", "--show-prefix")
}

func findGitDir(root string) string {
	if dir := gitDirIn(root); dir != "" {
		return dir
	}
	// git climbs the real folders, not the links that led here.
	folder, _ := filepath.Abs(root)
	folder, err := filepath.EvalSymlinks(folder)
	for err == nil && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		if dir := gitDirIn(folder); dir != "" {
			return dir
		}
	}
	return ""
}

func gitDirIn(folder string) string {
	dir := filepath.Join(folder, ".git")
	if info, err := os.Stat(dir); err != nil {
		return ""
	} else if info.IsDir() {
		return dir
	}
	// A linked worktree or a submodule.
	return within(folder, strings.TrimPrefix(readSmall(dir), "gitdir: "))
}

func readHead(dir string) (id string, known bool) {
	head := readSmall(filepath.Join(dir, "HEAD"))
	ref, symbolic := strings.CutPrefix(head, "ref: ")
	if !symbolic {
		return head, isID(head)
	}
	// A reftable repository keeps the second name in HEAD to stop old readers.
	if !strings.HasPrefix(ref, "refs/heads/") || ref == "refs/heads/.invalid" {
		return "", false
	}
	common := within(dir, readSmall(filepath.Join(dir, "commondir")))
	if id := readSmall(filepath.Join(common, ref)); id != "" {
		return id, isID(id)
	}
	return packedRef(filepath.Join(common, "packed-refs"), ref), true
}

func packedRef(path, ref string) string {
	file, err := openRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	suffix := []byte(" " + ref)
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if id, ok := bytes.CutSuffix(lines.Bytes(), suffix); ok && isID(string(id)) {
			return string(id)
		}
	}
	return ""
}

// readSmall returns the first line of a file, or "".
func readSmall(path string) string {
	file, err := openRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Scan()
	return lines.Text()
}

// openRegular will not wait on a FIFO.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrNotExist
	}
	return os.Open(path)
}

// within resolves path against dir, where ".." may follow a link.
func within(dir, path string) string {
	switch {
	case path == "":
		return dir
	case filepath.IsAbs(path):
		return path
	}
	resolved, _ := filepath.EvalSymlinks(dir + string(filepath.Separator) + path)
	return resolved
}

func isID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}
