package config

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// loadDenyRules takes up what Claude Code is told not to run or read. It applies
// those rules to its own tools only, so ours would be a way around them.
func (s *Settings) loadDenyRules(projectRoot string, getenv func(string) string) {
	home := cmp.Or(getenv("HOME"), os.DevNull)
	user := filepath.Join(cmp.Or(getenv("CLAUDE_CONFIG_DIR"), home+"/.claude"), "settings.json")
	s.loadDenyFile(user, "/"+filepath.Dir(user), home)
	for _, path := range []string{managedClaudeSettings, ".claude/settings.json", ".claude/settings.local.json"} {
		if path = absolute(path, projectRoot); filepath.IsAbs(path) && path != user {
			s.loadDenyFile(path, "", home)
		}
	}
}

// loadDenyFile passes over a file that does not parse, as Claude Code does. A path with one leading slash starts from base.
func (s *Settings) loadDenyFile(path, base, home string) {
	var file struct{ Permissions struct{ Deny []string } }
	if data, _ := readFile(path); len(data) == 0 || json.Unmarshal(data, &file) != nil {
		return
	}
	var commands, paths []string
	for _, rule := range file.Permissions.Deny {
		// A bare "Bash" or "Read" turns that tool off, often so that ours are used.
		switch tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "("); {
		case strings.Trim(pattern, "*") == "":
		case tool == "Bash":
			if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
				pattern = prefix + " *"
			}
			commands = append(commands, pattern)
		case tool != "Read" || checkGlob(pattern) != nil:
		case strings.HasPrefix(pattern, "~/"):
			paths = append(paths, "/"+home+pattern[1:])
		case strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "//"):
			paths = append(paths, base+pattern)
		default:
			paths = append(paths, strings.TrimPrefix(pattern, "./"))
		}
	}
	for name, values := range map[string][]string{"denied_commands": commands, "secret_paths": paths} {
		if k, _ := lookup(name); values != nil {
			_ = s.set(k, values, path) // they have been checked
		}
	}
}
