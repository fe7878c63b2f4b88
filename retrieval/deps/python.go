package deps

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func parsePyproject(m *Manifest, text []byte) error {
	var file struct {
		Project struct {
			Name         string
			Dependencies []any
			Optional     map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any         `toml:"dependency-groups"`
		Build  struct{ Requires []any } `toml:"build-system"`
		Tool   struct {
			UV struct {
				Dev []any `toml:"dev-dependencies"`
			}
			Poetry struct {
				Name         string
				Dependencies map[string]any
				Dev          map[string]any `toml:"dev-dependencies"`
				Group        map[string]struct{ Dependencies map[string]any }
			}
		}
	}
	if err := decodeTOML(text, &file); err != nil {
		return err
	}
	addAll := func(group string, requirements []any) {
		for _, r := range requirements {
			if line, ok := r.(string); ok { // a table includes another group
				m.addRequirement(group, line)
			}
		}
	}
	poetry := file.Tool.Poetry
	m.Name = cmp.Or(file.Project.Name, poetry.Name)
	addAll(Runtime, file.Project.Dependencies)
	delete(poetry.Dependencies, "python")
	m.addTable(Runtime, poetry.Dependencies)
	m.addTable("dev", poetry.Dev)
	addAll("dev", file.Tool.UV.Dev)
	for _, groups := range []map[string][]any{file.Project.Optional, file.Groups} {
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			addAll(group, groups[group])
		}
	}
	for _, group := range slices.Sorted(maps.Keys(poetry.Group)) {
		m.addTable(group, poetry.Group[group].Dependencies)
	}
	addAll("build", file.Build.Requires)
	return nil
}

// parseRequirements does not follow -r: the file that it names is listed for itself.
func parseRequirements(m *Manifest, text []byte) error {
	joined := strings.NewReplacer("\\\n", " ", "\t", " ").Replace(string(text))
	for line := range strings.Lines(joined) {
		line, _, _ = strings.Cut(" "+line, " #")
		line = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "--editable"), "-e"), " =")
		if line, _, _ = strings.Cut(line, " --"); line != "" && line[0] != '-' {
			m.addRequirement(Runtime, line)
		}
	}
	return nil
}

// addRequirement reads PEP 508's "name[extras] constraint ; marker", or a path or URL as pip takes them.
func (m *Manifest) addRequirement(group, line string) {
	line, _, _ = strings.Cut(line, ";")
	line = strings.TrimSpace(line)
	name := line[:strings.IndexAny(line+" ", " [(<>=!~@")]
	if strings.ContainsAny(name, "/:") || strings.HasPrefix(name, ".") {
		if place, egg, named := strings.Cut(line, "#egg="); named {
			egg, _, _ = strings.Cut(egg, "&")
			m.add(group, egg, place)
		} else {
			m.add(group, line, "")
		}
		return
	}
	version := strings.TrimSpace(line[len(name):])
	if strings.HasPrefix(version, "[") {
		_, version, _ = strings.Cut(version, "]")
	}
	if name != "" {
		m.add(group, name, strings.Trim(strings.ReplaceAll(version, " ", ""), "@()"))
	}
}
