package edit

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// staging holds what a batch has made on its way.
type staging struct {
	made []string // temporary files and new folders, oldest first
}

// commit first writes every file's new bytes beside it, and its old ones too.
// Then only renames are left, and renames undo them: neither needs free space.
func commit(files []*file, rename func(from, to string) error) error {
	var s staging
	defer s.clear()
	fresh, backups := make([]string, len(files)), make([]string, len(files))
	for i, f := range files {
		var err error
		if fresh[i], err = s.write(f, f.new); err == nil && !f.Created && i < len(files)-1 {
			backups[i], err = s.write(f, f.old)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	for _, f := range files {
		// Editors do not take our lock.
		if now, err := os.ReadFile(f.path); errors.Is(err, fs.ErrNotExist) != f.Created || !bytes.Equal(now, f.old) {
			return fmt.Errorf("%s: %w: another program changed it meanwhile, so nothing was written", f.Name, ErrConflict)
		}
	}
	for i, f := range files {
		if err := rename(fresh[i], f.path); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", f.Name, err), s.undo(files[:i], backups, rename))
		}
	}
	return nil
}

func (s *staging) undo(files []*file, backups []string, rename func(from, to string) error) (err error) {
	for i, f := range files {
		if f.Created {
			err = errors.Join(err, os.Remove(f.path))
		} else if failed := rename(backups[i], f.path); failed != nil {
			s.made = slices.DeleteFunc(s.made, func(path string) bool { return path == backups[i] })
			err = errors.Join(err, fmt.Errorf("%s was changed and could not be put back; its old text is in %s: %w", f.Name, backups[i], failed))
		}
	}
	return err
}

// write makes a temporary file that can take f's place, with its owner and permissions.
func (s *staging) write(f *file, data []byte) (string, error) {
	if err := s.mkdirAll(filepath.Dir(f.path)); err != nil {
		return "", err
	}
	mode := fs.FileMode(0o666) // less the umask
	if !f.Created {
		mode = 0o600
	}
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(f.path), ".lean-ctx-"+rand.Text()[:10]), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	s.made = append(s.made, temp.Name())
	_, err = temp.Write(data)
	if !f.Created {
		owner := f.info.Sys().(*syscall.Stat_t)
		// Only root may give a file away. Anyone else keeps at least its group, if they are in it.
		if temp.Chown(int(owner.Uid), int(owner.Gid)) != nil {
			_ = temp.Chown(-1, int(owner.Gid))
		}
		err = errors.Join(err, temp.Chmod(f.info.Mode()))
	}
	return temp.Name(), errors.Join(err, temp.Sync(), temp.Close())
}

func (s *staging) mkdirAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.mkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	s.made = append(s.made, dir)
	return os.Mkdir(dir, 0o777)
}

// clear removes what was not put to use. A folder that now holds a file stays.
func (s *staging) clear() {
	for _, path := range slices.Backward(s.made) {
		_ = os.Remove(path)
	}
}
