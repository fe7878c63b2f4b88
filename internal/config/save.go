package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/leanctx/lean-ctx/internal/config/tomledit"
)

// Set writes one setting, as typed on a command line, to the global file. The file's comments stay.
func Set(dirs Dirs, name, text string) error {
	k, err := lookup(name)
	if err != nil {
		return err
	}
	return update(dirs, k, func(*Settings) any { return k.parse(text) })
}

// Unset removes one setting from the global file.
func Unset(dirs Dirs, name string) error {
	k, err := lookup(name)
	if err != nil {
		return err
	}
	return update(dirs, k, func(*Settings) any { return nil })
}

// Allow adds programs to shell_allowlist_extra in the global file, and removes others from it.
func Allow(dirs Dirs, add, remove []string) error {
	k, _ := lookup("shell_allowlist_extra")
	return update(dirs, k, func(s *Settings) any {
		list := slices.DeleteFunc(append(s.Shell.Extra, add...), func(name string) bool { return slices.Contains(remove, name) })
		slices.Sort(list)
		return slices.Compact(list)
	})
}

// update gives k the value that change derives from the global file; nil removes it.
// The new text must load, so a file with one wrong value can be mended this way.
func update(dirs Dirs, k setting, change func(*Settings) any) error {
	if err := os.MkdirAll(dirs.Config, 0o700); err != nil {
		return err
	}
	lock := flock.New(dirs.Config, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	path := dirs.ConfigFile()
	data, err := readFile(path)
	if err != nil {
		return err
	}
	before := Default()
	_ = before.apply(path, data, true) // a mistake that outlives the change is reported below
	key := strings.Split(k.Name, ".")
	if k.star != "" {
		key[1] = k.star
	}
	value := change(before)
	if value == nil {
		data, err = tomledit.Delete(data, key)
	} else if err = Default().set(k, value, ""); err != nil {
		return err
	} else {
		data, err = tomledit.Set(data, key, value)
	}
	if err != nil {
		return fmt.Errorf("%s:%w", path, err)
	}
	after := Default()
	if err := after.apply(path, data, true); err != nil {
		return err
	}
	if _, err := after.NamedProfile(after.ProfileName); err != nil {
		return err
	}
	return WriteFile(path, data)
}

// WriteFile replaces a user's file atomically. Its permissions stay, and so does a symbolic link to it.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// A pause is short so that nobody pays for forgetting it.
const pauseLength = 8 * time.Hour

func pauseFile(dirs Dirs) string { return filepath.Join(dirs.Config, "compression-off") }

// SetCompression saves a level. Off is not saved: it lasts eight hours, or until another level is set.
func SetCompression(dirs Dirs, level string) error {
	if level == "off" {
		return WriteFile(pauseFile(dirs), nil)
	}
	if err := Set(dirs, "compression_level", level); err != nil {
		return err
	}
	return removeIfThere(pauseFile(dirs))
}

// Trust lets the project's settings file, as it is now, set every key. It returns the keys that needed it.
func Trust(dirs Dirs, projectRoot string) ([]Value, error) {
	path := filepath.Join(projectRoot, ProjectFile)
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, fmt.Errorf("nothing to trust: %s is missing or empty", path)
	}
	untrusted, trusted := Default(), Default()
	if err := untrusted.apply(path, data, false); err != nil {
		return nil, err
	}
	_ = trusted.apply(path, data, true) // the same checks have just passed
	granted := slices.DeleteFunc(trusted.Values(), func(v Value) bool { return !slices.Contains(untrusted.Untrusted, v.Name) })
	return granted, WriteFile(trustFile(dirs, projectRoot), []byte(digest(string(data))))
}

// Distrust undoes Trust.
func Distrust(dirs Dirs, projectRoot string) error {
	return removeIfThere(trustFile(dirs, projectRoot))
}

func isTrusted(dirs Dirs, projectRoot string, data []byte) bool {
	saved, err := os.ReadFile(trustFile(dirs, projectRoot))
	return err == nil && string(saved) == digest(string(data))
}

func trustFile(dirs Dirs, projectRoot string) string {
	if real, err := filepath.EvalSymlinks(projectRoot); err == nil {
		projectRoot = real
	}
	return filepath.Join(dirs.Config, "trusted", digest(projectRoot))
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
