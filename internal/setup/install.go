// Package setup connects lean-ctx to coding agents and shells, checks the connection, and undoes it.
package setup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/config"
)

// Setup edits one user's files.
type Setup struct {
	Home      string
	Binary    string // lean-ctx's absolute path
	Dirs      config.Dirs
	ReadTools []string // the tools that neither run nor write, which need no approval
}

// New returns the Setup for this user and this binary.
func New(dirs config.Dirs, readTools []string) (Setup, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Setup{}, err
	}
	binary, err := Binary()
	return Setup{Home: home, Binary: binary, Dirs: dirs, ReadTools: readTools}, err
}

// Binary returns this program's path. It prefers the name on the PATH, which is often a link that outlives upgrades.
func Binary() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("lean-ctx"); err == nil {
		a, errA := os.Stat(self)
		b, errB := os.Stat(onPath)
		if errA == nil && errB == nil && os.SameFile(a, b) {
			return onPath, nil
		}
	}
	return self, nil
}

// An edit is one addition to one file. Both functions change nothing the second time. A missing file is nil.
type edit struct {
	path, what  string
	add, remove func([]byte) ([]byte, error)
}

// A Change is what happens to one file. Before or After is nil where there is no file.
type Change struct {
	Path          string
	What          []string
	Ours          bool // the file is lean-ctx's own, and not the user's
	Before, After []byte
	Err           error // if so, the file is left untouched
}

// record is what Uninstall needs to give back the very bytes that were there.
type record struct {
	Files   map[string]original
	Folders []string // those that Install made
}

type original struct {
	Data    []byte // without our additions; nil for no file
	Written string // the hash of what Install left; after other changes the edits are undone one by one
}

func (s Setup) recordFile() string { return filepath.Join(s.Dirs.Config, "setup.json") }

func (s Setup) loadRecord() *record {
	r := &record{}
	if data, err := os.ReadFile(s.recordFile()); err != nil || json.Unmarshal(data, r) != nil || r.Files == nil {
		return &record{Files: map[string]original{}} // the edits can still be undone one by one
	}
	return r
}

// Install connects the named targets, or with dryRun only says what that would change.
func (s Setup) Install(names []string, dryRun bool) ([]Change, error) {
	var edits []edit
	for _, name := range names {
		t, err := s.target(name)
		if err != nil {
			return nil, err
		}
		edits = append(edits, t.edits...)
	}
	r := s.loadRecord()
	changes := plan(edits, func(c *Change, edits []edit) {
		for _, e := range edits {
			before := c.After
			if c.After, c.Err = e.add(before); c.Err != nil {
				return
			}
			if !bytes.Equal(before, c.After) {
				c.What = append(c.What, e.what)
			}
		}
	})
	for i, c := range changes {
		if !dryRun && c.Err == nil {
			changes[i].Err = s.write(r, c)
		}
	}
	return changes, nil
}

func (s Setup) write(r *record, c Change) error {
	data, err := s.undo(r, c.Path, c.Before)
	if err != nil {
		return err
	}
	r.Files[c.Path] = original{data, hash(c.After)}
	for _, path := range []string{s.recordFile(), c.Path} {
		for dir := filepath.Dir(path); !exists(dir); dir = filepath.Dir(dir) {
			r.Folders = append(r.Folders, dir)
		}
	}
	text, _ := json.Marshal(r) // strings and bytes always encode
	if err := config.WriteFile(s.recordFile(), text); err != nil {
		return err
	}
	return config.WriteFile(c.Path, c.After)
}

// Uninstall removes all that Install made, or with dryRun only says what that would change.
func (s Setup) Uninstall(dryRun bool) []Change {
	r, edits := s.loadRecord(), s.everyEdit()
	for path := range r.Files { // the variables that chose it may have changed since
		edits = append(edits, edit{path: path})
	}
	changes := plan(edits, func(c *Change, _ []edit) {
		c.What = []string{"remove what setup added"}
		if c.Before != nil {
			c.After, c.Err = s.undo(r, c.Path, c.Before)
		}
	})
	if dryRun {
		return changes
	}
	done := true
	for i, c := range changes {
		if c.Err == nil && c.After == nil {
			changes[i].Err = os.Remove(c.Path)
		} else if c.Err == nil {
			changes[i].Err = config.WriteFile(c.Path, c.After)
		}
		done = done && changes[i].Err == nil
	}
	if done {
		os.Remove(s.recordFile())
		slices.Sort(r.Folders)
		for _, dir := range slices.Backward(r.Folders) {
			os.Remove(dir) // only if it is empty
		}
	}
	return changes
}

// undo returns a file's text without our additions, or nil if nothing else made it exist.
func (s Setup) undo(r *record, path string, data []byte) (_ []byte, err error) {
	was, recorded := r.Files[path]
	if recorded && was.Written == hash(data) {
		return was.Data, nil
	}
	touched := recorded || bytes.Contains(data, []byte("lean-ctx")) // other files need not even parse
	for _, e := range s.everyEdit() {
		if e.path == path && touched {
			if data, err = e.remove(data); err != nil {
				return nil, err
			}
		}
	}
	if recorded && was.Data == nil && len(bytes.Trim(data, "{} \t\r\n")) == 0 {
		return nil, nil
	}
	return data, nil
}

// plan reads each file once, lets change work on it, and returns the files that differ or failed.
func plan(edits []edit, change func(*Change, []edit)) (changes []Change) {
	for len(edits) > 0 {
		c := Change{Path: edits[0].path, Ours: strings.HasPrefix(filepath.Base(edits[0].path), hookPrefix)}
		own := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.path != c.Path })
		edits = slices.DeleteFunc(edits, func(e edit) bool { return e.path == c.Path })
		if c.Before, c.Err = read(c.Path); c.Err == nil {
			c.After = c.Before
			if change(&c, own); c.Err != nil {
				c.Err = fmt.Errorf("%s:%w", c.Path, c.Err)
			}
		}
		if c.Err != nil || !bytes.Equal(c.Before, c.After) {
			changes = append(changes, c)
		}
	}
	return changes
}

func read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
