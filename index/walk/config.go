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
	gitDir       string   // empty outside a repository
}

// readConfig reads the system's, the user's and, if commonDir is set, the repository's settings.
func readConfig(gitDir, commonDir string) config {
	userDir := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")) + "/git/"
	c := config{excludesFile: userDir + "ignore", hashSize: 20, gitDir: gitDir}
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

// read applies one file and those that it includes, always or by the repository's place.
func (c *config) read(name string) {
	if slices.Contains(c.sources, name) {
		return
	}
	c.sources = append(c.sources, name)
	for _, s := range parseConfig(readText(name)) {
		switch s.name {
		case "core.excludesfile":
			c.excludesFile = expandHome(s.value)
		case "core.ignorecase":
			c.ignoreCase = slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s.value))
		case "extensions.objectformat":
			if s.value == "sha256" {
				c.hashSize = 32
			}
		case "include.path", "includeif.path":
			if s.name == "include.path" || c.liesIn(s.subsection, name) {
				c.read(resolve(filepath.Dir(name), expandHome(s.value)))
			}
		}
	}
}

// liesIn judges an includeIf's condition, as git-config(1) describes it. Any kind but gitdir counts as false.
func (c *config) liesIn(condition, file string) bool {
	kind, glob, _ := strings.Cut(condition, ":")
	if c.gitDir == "" || kind != "gitdir" && kind != "gitdir/i" {
		return false
	}
	for prefix, dir := range map[string]string{"~/": expandHome("~/"), "./": filepath.Dir(file)} {
		if rest, ok := strings.CutPrefix(glob, prefix); ok {
			dir, _ = realPath(dir) // as gitDir is
			glob = withSlash(dir) + rest
		}
	}
	if !strings.HasPrefix(glob, "/") {
		glob = "**/" + glob
	}
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	dir := c.gitDir
	if kind == "gitdir/i" {
		glob, dir = strings.ToLower(glob), strings.ToLower(dir)
	}
	r, ok := parseRule(glob)
	return ok && r.match(dir[1:], filepath.Base(dir), true)
}

// A setting is one line of a git config file.
type setting struct {
	name              string // section.key, in lower case
	subsection, value string
}

func parseConfig(text string) (settings []setting) {
	var section, subsection string
	for line := range strings.Lines(text) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			if at := strings.IndexAny(header, `"]`); at >= 0 && header[at] == '"' {
				section = header[:at]
				subsection, line, _ = strings.Cut(header[at+1:], `"]`)
			} else {
				subsection = ""
				section, line, _ = strings.Cut(header, "]")
			}
		}
		key, value, assigned := strings.Cut(configValue(line), "=")
		if !assigned {
			value = "true"
		}
		if name := strings.ToLower(strings.TrimSpace(section) + "." + strings.TrimSpace(key)); key != "" {
			settings = append(settings, setting{name, subsection, strings.TrimSpace(value)})
		}
	}
	return settings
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
