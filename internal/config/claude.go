package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"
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

// loadDenyFile takes comments and trailing commas, and passes over a file that is worse off. A path with one leading slash starts from base.
func (s *Settings) loadDenyFile(path, base, home string) {
	var file struct{ Permissions struct{ Deny []string } }
	data, _ := readFile(path)
	if !bytes.Contains(data, []byte(`"deny"`)) {
		return
	}
	if data, err := hujson.Standardize(append(data, '\n')); err != nil || json.Unmarshal(data, &file) != nil {
		return
	}
	var commands, paths []string
	for _, rule := range file.Permissions.Deny {
		// A bare "Bash" or "Read" turns that tool off, often so that ours are used.
		switch tool, pattern, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rule), ")"), "("); {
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
