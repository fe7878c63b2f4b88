// Package deps reads the dependencies that a project's manifests declare. It runs none of them.
package deps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Manifest is one file that declares dependencies.
type Manifest struct {
	Path         string       `json:"path"`
	Ecosystem    string       `json:"ecosystem"`
	Name         string       `json:"name,omitempty"`
	Dependencies []Dependency `json:"dependencies"` // by group, Runtime first
	Error        string       `json:"error,omitempty"`

	// What manifests in the folders below can inherit: versions by dependency name, and Maven's ${properties}.
	shared map[string]string
}

// Dependency is one declared dependency.
type Dependency struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"` // a constraint as written, or a path or URL
	Group   string `json:"group"`             // Runtime, or the manifest's own word: dev, test, indirect...
}

// Runtime is the group of a dependency that the manifest does not qualify.
const Runtime = "deps"

// The largest manifests in use are a few hundred kilobytes.
const maxBytes = 8 << 20

// Read returns the manifests in the folder dir and below it, shallowest first; or, if dir is a manifest, that one.
// A manifest that cannot be read has its Error set, and so has a folder.
func Read(ctx context.Context, dir string) ([]Manifest, error) {
	var listing *walk.Listing
	file, err := walk.Stat(dir)
	if err == nil {
		dir, listing = "", &walk.Listing{Files: []walk.File{file}}
	} else if listing, err = walk.List(ctx, dir, walk.Options{SkipDependencies: true, NamesOnly: true}); err != nil {
		return nil, err
	}
	var manifests []Manifest
	for _, s := range listing.Skipped {
		if s.Unreadable() {
			manifests = append(manifests, Manifest{Path: s.Path, Dependencies: []Dependency{}, Error: s.Reason})
		}
	}
	shared := map[string]map[string]string{}
	for _, f := range listing.Files {
		if ecosystem, parse := parserFor(f.Path); parse != nil {
			m := Manifest{Path: f.Path, Ecosystem: ecosystem, Dependencies: []Dependency{}, shared: map[string]string{}}
			if err := m.read(filepath.Join(dir, f.Path), parse); err != nil {
				m.Error = err.Error()
			}
			manifests, shared[m.Path] = append(manifests, m), m.shared
		}
	}
	for i := range manifests {
		manifests[i].inherit(shared)
	}
	slices.SortFunc(manifests, func(a, b Manifest) int {
		return cmp.Or(strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), strings.Compare(a.Path, b.Path))
	})
	return manifests, nil
}

type parser func(m *Manifest, text []byte) error

func parserFor(file string) (ecosystem string, parse parser) {
	name := strings.ToLower(path.Base(file))
	switch name {
	case "go.mod":
		return "Go", parseGoMod
	case "package.json":
		return "Node.js", parsePackageJSON
	case "composer.json":
		return "PHP", parseComposerJSON
	case "cargo.toml":
		return "Rust", parseCargo
	case "pyproject.toml":
		return "Python", parsePyproject
	case "gemfile":
		return "Ruby", parseGemfile
	case "pom.xml":
		return "Maven", parsePOM
	}
	if path.Ext(name) == ".txt" && (strings.Contains(name, "requirements") || path.Base(path.Dir(file)) == "requirements") {
		return "Python", parseRequirements
	}
	return "", nil
}

func (m *Manifest) read(name string, parse parser) error {
	if file, err := walk.Stat(name); err == nil && file.Size > maxBytes {
		return fmt.Errorf("larger than %d MiB", maxBytes>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	text, ok := textfile.Decode(data)
	if !ok {
		return errors.New("not a text file")
	}
	err = parse(m, []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))))
	place := map[string]int{Runtime: -1}
	for i, d := range m.Dependencies {
		place[d.Group] = cmp.Or(place[d.Group], i+1)
	}
	slices.SortStableFunc(m.Dependencies, func(a, b Dependency) int { return place[a.Group] - place[b.Group] })
	return err
}

func (m *Manifest) add(group, name, version string) {
	m.Dependencies = append(m.Dependencies, Dependency{Name: name, Version: version, Group: group})
}

// addTable adds a table of names to either a version or a table that describes one.
func (m *Manifest) addTable(group string, table map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		version, _ := table[name].(string)
		details, _ := table[name].(map[string]any)
		for _, key := range []string{"version", "path", "git", "url"} {
			value, _ := details[key].(string)
			version = cmp.Or(version, value)
		}
		m.add(group, name, version)
	}
}

// inherit fills in what a workspace's or a parent's manifest declares for this one.
func (m *Manifest) inherit(shared map[string]map[string]string) {
	lookUp := func(key string) string {
		for dir := path.Dir(m.Path); ; dir = path.Dir(dir) {
			if value := cmp.Or(m.shared[key], shared[path.Join(dir, path.Base(m.Path))][key]); value != "" || dir == path.Dir(dir) {
				return value
			}
		}
	}
	for i, d := range m.Dependencies {
		m.Dependencies[i].Name = expandProperties(d.Name, lookUp)
		m.Dependencies[i].Version = expandProperties(cmp.Or(d.Version, lookUp(d.Name)), lookUp)
	}
}

// expandProperties replaces each ${name} that is known. The number of steps is limited, because properties can form a cycle.
func expandProperties(s string, lookUp func(string) string) string {
	for range 8 {
		before, rest, _ := strings.Cut(s, "${")
		name, after, found := strings.Cut(rest, "}")
		if !found || lookUp("${"+name+"}") == "" {
			break
		}
		s = before + lookUp("${"+name+"}") + after
	}
	return s
}
