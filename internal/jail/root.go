package jail

import (
	"os"
	"path/filepath"
	"slices"
)

var markers = []string{
	".git", ".lean-ctx.toml", "go.mod", "go.work", "package.json", "Cargo.toml", "pyproject.toml", "setup.py",
	"pom.xml", "settings.gradle", "settings.gradle.kts", "build.sbt", "composer.json", "Gemfile", "mix.exs", "Package.swift", "build.zig", "Makefile",
}

// FindRoot returns the absolute root of the project that dir is in: dir itself
// if it holds a marker such as go.mod, else the top of its git repository, else
// the nearest parent with a marker, else dir. It returns "" where dir is the
// home folder or another place that CanBeRoot refuses.
func FindRoot(dir string) string {
	dir, err := filepath.Abs(dir)
	if err != nil || !CanBeRoot(dir) {
		return ""
	}
	if holds(dir, markers...) {
		return dir
	}
	nearest := ""
	for up := filepath.Dir(dir); CanBeRoot(up) && !same(up, os.TempDir()); up = filepath.Dir(up) {
		if holds(up, ".git") {
			return up
		}
		if nearest == "" && holds(up, markers...) {
			nearest = up
		}
	}
	if nearest != "" {
		return nearest
	}
	return dir
}

// CanBeRoot is false for /, the home folder, the folder of homes, and the
// settings folders that editors start their servers in.
func CanBeRoot(dir string) bool {
	places := []string{"/"}
	if home, err := os.UserHomeDir(); err == nil {
		places = append(places, home)
		if homes := filepath.Dir(home); homes == "/home" || homes == "/Users" {
			places = append(places, homes)
		}
		for _, name := range []string{".config", ".claude", ".codex", ".cursor", ".gemini", ".vscode"} {
			places = append(places, filepath.Join(home, name))
		}
	}
	return !same(dir, places...)
}

func same(dir string, others ...string) bool {
	info, err := os.Stat(dir)
	return err == nil && slices.ContainsFunc(others, func(name string) bool {
		other, err := os.Stat(name)
		return err == nil && os.SameFile(info, other)
	})
}

func holds(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}
