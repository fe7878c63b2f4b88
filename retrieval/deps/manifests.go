package deps

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
)

func parseGoMod(m *Manifest, text []byte) error {
	// The lax parser passes over directives newer than itself.
	file, err := modfile.ParseLax(path.Base(m.Path), text, nil)
	if err != nil {
		return err
	}
	m.Name = modfile.ModulePath(text)
	for _, r := range file.Require {
		group := Runtime
		if r.Indirect {
			group = "indirect"
		}
		m.add(group, r.Mod.Path, r.Mod.Version)
	}
	return nil
}

func parsePackageJSON(m *Manifest, text []byte) error {
	return parseJSON(m, text, "dependencies", Runtime, "devDependencies", "dev", "peerDependencies", "peer", "optionalDependencies", "optional")
}

func parseComposerJSON(m *Manifest, text []byte) error {
	return parseJSON(m, text, "require", Runtime, "require-dev", "dev")
}

func parseJSON(m *Manifest, text []byte, keysAndGroups ...string) error {
	var file map[string]any
	if err := json.Unmarshal(text, &file); err != nil {
		if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:bad.Offset], []byte("\n")), err)
		}
		return err
	}
	m.Name, _ = file["name"].(string)
	for pair := range slices.Chunk(keysAndGroups, 2) {
		table, _ := file[pair[0]].(map[string]any) // PHP writes an empty table as []
		m.addTable(pair[1], table)
	}
	return nil
}

func decodeTOML(text []byte, into any) error {
	err := toml.Unmarshal(text, into)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

type cargoTables struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

func parseCargo(m *Manifest, text []byte) error {
	var file struct {
		cargoTables
		Package   struct{ Name string }
		Target    map[string]cargoTables
		Workspace cargoTables
	}
	if err := decodeTOML(text, &file); err != nil {
		return err
	}
	m.Name = file.Package.Name
	m.addTable("workspace", file.Workspace.Dependencies)
	for _, d := range m.Dependencies {
		m.shared[d.Name] = d.Version
	}
	tables := []cargoTables{file.cargoTables}
	for _, target := range slices.Sorted(maps.Keys(file.Target)) {
		tables = append(tables, file.Target[target])
	}
	for _, t := range tables {
		m.addTable(Runtime, t.Dependencies)
		m.addTable("dev", t.Dev)
		m.addTable("build", t.Build)
	}
	// Several targets often need the same crate.
	seen := map[Dependency]int{}
	m.Dependencies = slices.DeleteFunc(m.Dependencies, func(d Dependency) bool {
		seen[d]++
		return seen[d] > 1
	})
	return nil
}

type pomArtifact struct {
	Group    string `xml:"groupId"`
	Artifact string `xml:"artifactId"`
	Version  string `xml:"version"`
	Scope    string `xml:"scope"`
}

func (a pomArtifact) name() string {
	return strings.TrimSpace(a.Group) + ":" + strings.TrimSpace(a.Artifact)
}

func parsePOM(m *Manifest, text []byte) error {
	var file struct {
		pomArtifact
		Parent     pomArtifact `xml:"parent"`
		Properties struct {
			All []struct {
				XMLName xml.Name
				Value   string `xml:",chardata"`
			} `xml:",any"`
		} `xml:"properties"`
		Dependencies []pomArtifact `xml:"dependencies>dependency"`
		Managed      []pomArtifact `xml:"dependencyManagement>dependencies>dependency"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // text is UTF-8, whatever it declares
	decoder.Entity = xml.HTMLEntity                                                          // Maven allows these
	if err := decoder.Decode(&file); errors.Is(err, io.EOF) {
		return errors.New("no <project> element")
	} else if err != nil {
		return err
	}
	file.Group = cmp.Or(file.Group, file.Parent.Group)
	m.Name = file.name()
	m.shared["${project.groupId}"] = file.Group
	m.shared["${project.version}"] = cmp.Or(file.Version, file.Parent.Version)
	m.shared["${project.parent.version}"] = file.Parent.Version
	for _, p := range file.Properties.All {
		m.shared["${"+p.XMLName.Local+"}"] = strings.TrimSpace(p.Value)
	}
	for _, d := range file.Dependencies {
		group := strings.TrimSpace(d.Scope)
		if group == "" || group == "compile" {
			group = Runtime
		}
		m.add(group, d.name(), strings.TrimSpace(d.Version))
	}
	for _, d := range file.Managed {
		m.shared[d.name()] = strings.TrimSpace(d.Version)
		m.add("managed", d.name(), m.shared[d.name()])
	}
	return nil
}
