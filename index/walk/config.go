package walk

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// config is what git's settings say about listing files.
type config struct {
	excludesFile string
	ignoreCase   bool
	hashSize     int
	sources      []string // every file that was looked for
}

// readConfig reads the system's, the user's and, if commonDir is set, the repository's settings.
func readConfig(commonDir string) config {
	userDir := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")) + "/git/"
	c := config{excludesFile: userDir + "ignore", hashSize: 20}
	c.read(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		c.read(global)
	} else {
		c.read(userDir + "config")
		c.read(expandHome("~/.gitconfig"))
	}
	if commonDir != "" {
		c.read(commonDir + "/config")
	}
	return c
}

// read applies one file and those that it includes unconditionally.
func (c *config) read(name string) {
	if slices.Contains(c.sources, name) {
		return
	}
	c.sources = append(c.sources, name)
	section := ""
	for line := range strings.Lines(readText(name)) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			section, line, _ = strings.Cut(header, "]")
		}
		key, value, assigned := strings.Cut(line, "=")
		value = configValue(value)
		switch strings.ToLower(section + "." + strings.TrimSpace(key)) {
		case "core.excludesfile":
			c.excludesFile = expandHome(value)
		case "core.ignorecase":
			c.ignoreCase = !assigned || slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
		case "extensions.objectformat":
			if value == "sha256" {
				c.hashSize = 32
			}
		case "include.path":
			c.read(resolve(filepath.Dir(name), expandHome(value)))
		}
	}
}

// configValue drops quotes and a trailing comment.
func configValue(raw string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(raw) && (quoted || raw[i] != '#' && raw[i] != ';'); i++ {
		switch {
		case raw[i] == '"':
			quoted = !quoted
		case raw[i] == '\\' && i+1 < len(raw):
			i++
			fallthrough
		default:
			value = append(value, raw[i])
		}
	}
	return strings.TrimSpace(string(value))
}

func expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		home, _ := os.UserHomeDir()
		return home + "/" + rest
	}
	return name
}
