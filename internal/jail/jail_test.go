package jail

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// tree makes files, and links written as name>target, in a new folder.
func tree(t *testing.T, entries string) string {
	top, err := filepath.EvalSymlinks(t.TempDir())
	for entry := range strings.FieldsSeq(entries) {
		name, target, isLink := strings.Cut(entry, ">")
		name = filepath.Join(top, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755))
		if isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, nil, 0o644))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return top
}

func TestResolve(t *testing.T) {
	top := tree(t, `p/a.go p/..b p/.env p/.git/config p2/x lib/y lib/id_rsa alias>p
		p/in>a.go p/out>../p2 p/dangling>../p2/new p/notes>.env p/git>.git p/loop>loop p/.npmrc>a.go`)
	if err := syscall.Mkfifo(top+"/p/fifo", 0o600); err != nil {
		t.Fatal(err)
	}
	j, err := New(top+"/alias", "../lib", "/no/such/folder")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"": "p", "a.go": "p/a.go", "..b": "p/..b", "in": "p/a.go", "new/deep/b.go": "p/new/deep/b.go",
		top + "/alias/a.go": "p/a.go", "../lib/y": "lib/y",
	} {
		if got, err := j.Resolve(path); err != nil || got != top+"/"+want {
			t.Errorf("Resolve(%q) = %q, %v; want %s", path, got, err, want)
		}
	}
	for path, want := range map[string]string{
		"..": "escapes", "../p2/x": "escapes", top + "/p2/x": "escapes", "out/x": "escapes", "out/new/x": "escapes", "dangling": "escapes",
		".env": "secret", ".ENV": "secret", "notes": "secret", ".npmrc": "secret", "git/config": "secret", "../lib/id_rsa": "secret",
		"fifo": "not a regular file", "loop": "too many links", "a.go/x": "not a directory", "a\x00b": "invalid",
	} {
		if _, err := j.Resolve(path); !errors.Is(err, ErrPath) || !strings.Contains(err.Error(), want) {
			t.Errorf("Resolve(%q): got %v, want %q", path, err, want)
		}
	}
	for _, root := range []string{"p/a.go", "missing"} {
		if _, err := New(top + "/" + root); err == nil {
			t.Errorf("New accepted %s", root)
		}
	}
}

func TestFindRoot(t *testing.T) {
	home := tree(t, ".git/HEAD .cursor/x repo/.git/HEAD repo/web/package.json repo/web/src/x repo/tree/.git repo/tree/a/x module/go.mod module/a/x plain/a/x")
	t.Setenv("HOME", home)
	for dir, want := range map[string]string{
		"repo": "repo", "repo/web": "repo/web", "repo/web/src": "repo", "repo/tree/a": "repo/tree", "module/a": "module", "plain/a": "plain/a",
	} {
		if got := FindRoot(filepath.Join(home, dir)); got != filepath.Join(home, want) {
			t.Errorf("FindRoot(%s) = %s, want %s", dir, got, want)
		}
	}
	for _, dir := range []string{"/", home, home + "/.cursor"} {
		if got := FindRoot(dir); got != "" {
			t.Errorf("FindRoot(%s) = %s", dir, got)
		}
	}
}
