package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/leanctx/lean-ctx/internal/config/tomledit"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// ProjectFile is the name of the settings file in a project's root.
const ProjectFile = ".lean-ctx.toml"

const maxFileSize = 1 << 20

// Load returns the settings in force for a project, or for none if projectRoot is
// empty. Any mistake in them is an error: falling back to defaults could be less safe.
func Load(dirs Dirs, projectRoot string) (*Settings, error) {
	return load(dirs, projectRoot, os.Getenv)
}

// LoadFiles is Load without the environment.
func LoadFiles(dirs Dirs, projectRoot string) (*Settings, error) {
	return load(dirs, projectRoot, func(string) string { return "" })
}

func load(dirs Dirs, projectRoot string, getenv func(string) string) (*Settings, error) {
	s := Default()
	if err := s.loadFile(dirs.ConfigFile(), func([]byte) bool { return true }); err != nil {
		return nil, err
	}
	if projectRoot != "" {
		trusted := func(data []byte) bool { return isTrusted(dirs, projectRoot, data) }
		if err := s.loadFile(filepath.Join(projectRoot, ProjectFile), trusted); err != nil {
			return nil, err
		}
	}
	for _, key := range Keys {
		if text := getenv(key.Env); text != "" {
			k := setting{Key: key}
			if err := s.set(k, k.parse(text), key.Env); err != nil {
				return nil, fmt.Errorf("%s: %w", key.Env, err)
			}
		}
	}
	if s.ClaudeDenyRules {
		s.loadDenyRules(projectRoot, getenv)
	}
	if _, err := s.NamedProfile(s.ProfileName); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Source("profile"), err)
	}
	if On(getenv("LEAN_CTX_FORCE_FRESH")) {
		s.CachePolicy, s.sources["cache_policy"] = "off", "LEAN_CTX_FORCE_FRESH"
	}
	s.resolveCompression(dirs)
	for _, name := range []string{"LEAN_CTX_RAW", "LEAN_CTX_DISABLED"} {
		if On(getenv(name)) {
			s.Compression, s.sources["compression_level"] = "off", name
		}
	}
	for _, paths := range [][]string{s.AllowPaths, s.ExtraRoots} {
		for i, path := range paths {
			paths[i] = absolute(path, projectRoot)
		}
	}
	if s.RemoteCA != "" {
		s.RemoteCA = absolute(s.RemoteCA, projectRoot)
	}
	return s, nil
}

func (s *Settings) loadFile(path string, trusted func(data []byte) bool) error {
	data, err := readFile(path)
	if err != nil || len(data) == 0 {
		return err
	}
	return s.apply(path, data, trusted(data))
}

// apply lays the text of one file over s.
func (s *Settings) apply(path string, data []byte, trusted bool) error {
	doc, err := tomledit.Parse(data)
	if err != nil {
		return fmt.Errorf("%s:%w", path, err)
	}
	for _, entry := range doc.Values {
		place := fmt.Sprintf("%s:%d", path, entry.Line)
		k, err := lookup(strings.Join(entry.Key, "."))
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		target := s
		if !trusted && !k.Open && entry.Value != k.Safe {
			s.Untrusted = append(s.Untrusted, k.name())
			target = Default() // still checked, so that trusting the file holds no surprise
		}
		if err := target.set(k, entry.Value, place); err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
	}
	return nil
}

// readFile returns a settings file's text, or nothing if there is no such file.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize { // a clone can link it to a pipe or a device
		return nil, fmt.Errorf("%s: settings must be a regular file of at most 1 MiB", path)
	}
	data, err := os.ReadFile(path)
	text, _ := textfile.Decode(data) // the parser names the line of any binary byte
	return text, err
}

// NamedProfile returns a context profile, or names those that there are.
func (s *Settings) NamedProfile(name string) (Profile, error) {
	if s.Profiles[name] == nil {
		return Profile{}, fmt.Errorf("unknown profile %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(s.Profiles)), ", "))
	}
	return *s.Profiles[name], nil
}

// resolveCompression ranks the level's sources: the variable, a pause, the context profile, the files.
func (s *Settings) resolveCompression(dirs Dirs) {
	const key = "compression_level"
	if s.Source(key) == "LEAN_CTX_COMPRESSION" {
		return
	}
	if info, err := os.Stat(pauseFile(dirs)); err == nil && time.Since(info.ModTime()) < pauseLength {
		s.CompressionOffUntil = info.ModTime().Add(pauseLength)
		s.Compression, s.sources[key] = "off", "lean-ctx compression off, until "+s.CompressionOffUntil.Format("Jan 2 15:04")
	} else if level := s.Profile().Compression; level != "" {
		s.Compression, s.sources[key] = level, "profile "+s.ProfileName
	}
}

func absolute(path, base string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = os.Getenv("HOME") + path[1:]
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
