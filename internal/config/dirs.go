package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Dirs are the folders that lean-ctx keeps its own files in. They need not exist: see Writable.
type Dirs struct {
	Config string // settings and trust
	Data   string // records that cannot be rebuilt
	Cache  string // indexes and handles
}

// UserDirs returns the user's XDG folders. LEAN_CTX_DATA_DIR moves all three,
// and LEAN_CTX_CONFIG_DIR and LEAN_CTX_CACHE_DIR move one each.
func UserDirs() Dirs {
	dirs := Dirs{Config: xdg("XDG_CONFIG_HOME", ".config"), Data: xdg("XDG_DATA_HOME", ".local/share"), Cache: xdg("XDG_CACHE_HOME", ".cache")}
	if folder := envDir("LEAN_CTX_DATA_DIR"); folder != "" {
		dirs = DirsIn(folder)
	}
	dirs.Config = cmp.Or(envDir("LEAN_CTX_CONFIG_DIR"), dirs.Config)
	dirs.Cache = cmp.Or(envDir("LEAN_CTX_CACHE_DIR"), dirs.Cache)
	return dirs
}

// DirsIn keeps everything under one folder.
func DirsIn(folder string) Dirs {
	return Dirs{Config: folder, Data: folder, Cache: filepath.Join(folder, "cache")}
}

// ConfigFile is the path of the global settings file.
func (d Dirs) ConfigFile() string { return filepath.Join(d.Config, "config.toml") }

func xdg(variable, underHome string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) { // XDG says to ignore a relative path
		// With no home, name a folder that cannot exist, rather than one inside the project.
		base = filepath.Join(cmp.Or(os.Getenv("HOME"), os.DevNull), underHome)
	}
	return filepath.Join(base, "lean-ctx")
}

func envDir(variable string) string {
	dir := os.Getenv(variable)
	if abs, err := filepath.Abs(dir); dir != "" && err == nil {
		return abs
	}
	return dir
}

// Writable creates dir and returns it. Where dir cannot be written, as under
// a read-only home or in an agent's sandbox, it creates and returns Fallback(dir).
func Writable(dir string) (string, error) {
	err := prepare(dir)
	if err == nil {
		return dir, nil
	}
	_ = os.Mkdir(privateTemp(), 0o700) // Fallback judges whatever is there now
	temp, tempErr := Fallback(dir)
	if tempErr == nil {
		tempErr = prepare(temp)
	}
	if tempErr != nil {
		return "", fmt.Errorf("no folder to write in (set LEAN_CTX_DATA_DIR): %w; %w", err, tempErr)
	}
	return temp, nil
}

// Fallback names the temporary stand-in for dir, the same on each run. It creates
// nothing, and fails unless the stand-ins' parent exists and is this user's alone.
func Fallback(dir string) (string, error) {
	parent := privateTemp()
	info, err := os.Lstat(parent)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is not a folder of this user's with mode 0700", parent)
	}
	return filepath.Join(parent, digest(dir)[:16]), nil
}

func privateTemp() string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("lean-ctx-%d", os.Getuid()))
}

// prepare really writes, because access(2) does not see a sandbox's rules.
func prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, ".probe")
	if err != nil {
		return err
	}
	probe.Close()
	os.Remove(probe.Name())
	return nil
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
