package setup

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/leanctx/lean-ctx/internal/config/tomledit"
)

// forwarded are the variables that the server must share with the command line. Codex strips all that it is not told of.
var forwarded = []string{"LEAN_CTX_DATA_DIR", "LEAN_CTX_CONFIG_DIR", "LEAN_CTX_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
	"LEAN_CTX_REMOTE_USER", "LEAN_CTX_REMOTE_PASSWORD", "LEAN_CTX_REMOTE_TOKEN", "LEAN_CTX_REMOTE_INDEX", "LEAN_CTX_REMOTE_TIMEOUT", "LEAN_CTX_EMBEDDER_KEY"}

func (s Setup) codexServer(path string) server {
	key := func(name ...string) []string { return append([]string{"mcp_servers", serverName}, name...) }
	add := editTOML(func(data []byte) (_ []byte, err error) {
		for i, value := range []any{s.Binary, []string{"mcp"}, forwarded, 120} {
			name := []string{"command", "args", "env_vars", "tool_timeout_sec"}[i]
			old := tomlValue(data, key(name))
			if old == nil || i < 2 && tomledit.Format(old) != tomledit.Format(value) { // the last two are the user's to change
				if data, err = tomledit.Set(data, key(name), value); err != nil {
					return nil, err
				}
			}
		}
		return data, nil
	})
	remove := editTOML(func(data []byte) ([]byte, error) { return tomledit.Delete(data, key()) })
	return server{edit{path, "register the MCP server", add, remove}, func(data []byte) (argv []string) {
		data = bytes.TrimPrefix(data, []byte(bom))
		args, _ := tomlValue(data, key("args")).([]any)
		if command := tomlValue(data, key("command")); command != nil {
			for _, arg := range append([]any{command}, args...) {
				argv = append(argv, fmt.Sprint(arg))
			}
		}
		return argv
	}}
}

// codexShell loads the hook into the bash that Codex starts for each command.
// That reads $BASH_ENV, except in Codex's sandbox on Linux, where it takes its
// stdin for a network connection and reads .bashrc instead.
func (s Setup) codexShell(path string) []edit {
	hook, key := s.hookFile("bash"), []string{"shell_environment_policy", "set", "BASH_ENV"}
	add := editTOML(func(data []byte) ([]byte, error) {
		if tomlValue(data, key) != nil || os.Getenv("BASH_ENV") != "" { // the user's own comes first
			return data, nil
		}
		added, err := tomledit.Set(data, key, hook.path)
		if errors.Is(err, tomledit.ErrInline) {
			return data, nil
		}
		return added, err
	})
	remove := editTOML(func(data []byte) (_ []byte, err error) {
		if tomlValue(data, key) != hook.path {
			return data, nil
		}
		if data, err = tomledit.Delete(data, key); err != nil || tomlValue(data, key[:2]) != nil {
			return data, err
		}
		return tomledit.Delete(data, key[:2])
	})
	early := block{name: "lean-ctx for Codex", first: true, // most .bashrc files return at once unless interactive
		text: `[ -z "${CODEX_THREAD_ID-}" ] || ` + sourceLine(hook.path)}
	return []edit{hook, {path, "load the shell hook in Codex's commands", add, remove}, early.edit(filepath.Join(s.Home, ".bashrc"))}
}

func editTOML(change func([]byte) ([]byte, error)) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) {
		text := bytes.TrimPrefix(data, []byte(bom))
		changed, err := change(text)
		return append(slices.Clone(data[:len(data)-len(text)]), changed...), err
	}
}

// tomlValue returns the value of key, or the first one under it.
func tomlValue(data []byte, key []string) any {
	doc, err := tomledit.Parse(data)
	if err != nil {
		return nil
	}
	value, _ := doc.Find(key)
	return value.Value
}
