// Package gittest makes small repositories for tests.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Repo is a repository in a temporary folder.
type Repo struct {
	Dir   string
	t     testing.TB
	clock int
}

// New returns an empty repository on the branch main. The arguments go to git init.
func New(t testing.TB, args ...string) *Repo {
	r := &Repo{Dir: t.TempDir(), t: t, clock: 1_700_000_000}
	r.Git(append([]string{"init", "--template=", "-b", "main"}, args...)...)
	return r
}

// Git runs git without the user's config, each time a minute later, and returns its output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	r.clock += 60
	cmd := exec.Command("git", append([]string{"-C", r.Dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", r.clock))
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write takes pairs of a path and its text. Empty text removes the path.
func (r *Repo) Write(pairs ...string) {
	r.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(r.Dir, pair[0])
		var err error
		if pair[1] == "" {
			err = os.RemoveAll(path)
		} else if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = os.WriteFile(path, []byte(pair[1]), 0o600)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes the files, commits everything, and returns the commit's ID.
func (r *Repo) Commit(message string, pairs ...string) string {
	r.t.Helper()
	r.Write(pairs...)
	r.Git("add", "-A")
	r.Git("commit", "--allow-empty", "--allow-empty-message", "-m", message)
	return r.Git("rev-parse", "HEAD")
}
