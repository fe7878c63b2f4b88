// Package handles keeps text that an answer left out, so that it can be asked for later.
package handles

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
)

const (
	// MaxSize is the most text that one handle holds.
	MaxSize  = 16 << 20
	maxTotal = 256 << 20
	maxCount = 1000 // each Put stats them all
	lifetime = 24 * time.Hour

	// A handle is this prefix and twelve digits of its text's hash: decimal
	// digits cost one token for three, half of what hexadecimal ones do.
	prefix = "ref:"
	digits = 12
)

// Store is a folder of handles, shared by every process that has the same Dirs.
type Store struct{ dir string }

// New returns the store in the cache folder. It creates nothing until the first Put.
func New(dirs config.Dirs) Store { return Store{filepath.Join(dirs.Cache, "handles")} }

// Is reports whether name has the form of a handle, such as ref:048151623420, and so is not a path.
func Is(name string) bool {
	id, ok := strings.CutPrefix(name, prefix)
	return ok && len(id) == digits && strings.Trim(id, "0123456789") == ""
}

// Put stores text, which must already be redacted, for a day. The same text gets the same handle.
func (s Store) Put(text string) (handle string, err error) {
	if len(text) > MaxSize {
		return "", fmt.Errorf("a handle holds at most %d MiB", MaxSize>>20)
	}
	dir, err := config.Writable(s.dir)
	if err != nil {
		return "", err
	}
	Sweep(dir)
	// No fsync, which would cost more than most commands: Open checks the hash instead.
	file, err := os.CreateTemp(dir, "new")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	id := hash([]byte(text))
	return prefix + id, os.Rename(file.Name(), filepath.Join(dir, id))
}

// Open returns a handle's text.
func (s Store) Open(handle string) (string, error) {
	if !Is(handle) {
		return "", fmt.Errorf("%q is not a handle, which looks like %s048151623420", handle, prefix)
	}
	dirs := []string{s.dir}
	if temp, err := config.Fallback(s.dir); err == nil { // a command in a sandbox writes there
		dirs = append(dirs, temp)
	}
	id := handle[len(prefix):]
	for _, dir := range dirs {
		path := filepath.Join(dir, id)
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > lifetime {
			continue
		}
		if data, err := os.ReadFile(path); err == nil && hash(data) == id {
			return string(data), nil
		}
	}
	return "", fmt.Errorf("%s is unknown or has expired (handles last a day); repeat the call that gave it", handle)
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%0*d", digits, binary.BigEndian.Uint64(sum[:])%1e12)
}

// Sweep removes from a folder what is older than a day, and the oldest of what is over the caps.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir) // the next Put tries again
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, info := range files {
		if total += info.Size(); total > maxTotal || i >= maxCount || time.Since(info.ModTime()) > lifetime {
			os.Remove(filepath.Join(dir, info.Name()))
		}
	}
}
