package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/leanctx/lean-ctx/internal/config/tomledit"
	"github.com/leanctx/lean-ctx/internal/shell"
)

// Agents names the agents that can be set up.
var Agents = []string{"claude", "codex", "gemini", "cursor", "vscode"}

// Shells is the target for the hook in the user's shells.
const Shells = "shell"

const serverName = "lean-ctx"

// A target is an agent, or the user's shells.
type target struct {
	title   string
	program string // the agent is installed if this is on the PATH,
	folder  string // or this exists
	server  server
	edits   []edit
}

// A server is the place of our entry in an agent's settings.
type server struct {
	edit
	command func(data []byte) []string // what the entry starts, if there is one
}

func (s Setup) target(name string) (target, error) {
	home := func(parts ...string) string { return filepath.Join(s.Home, filepath.Join(parts...)) }
	var t target
	switch strings.ToLower(name) {
	case "claude", "claude-code":
		moved := os.Getenv("CLAUDE_CONFIG_DIR")
		t = target{title: "Claude Code", program: "claude", folder: cmp.Or(moved, home(".claude"))}
		t.server = s.jsonServer(filepath.Join(cmp.Or(moved, s.Home), ".claude.json"), "mcpServers")
		t.edits = append(s.claudeSettings(filepath.Join(t.folder, "settings.json")), s.hookFile("bash"))
	case "codex":
		t = target{title: "Codex", program: "codex", folder: cmp.Or(os.Getenv("CODEX_HOME"), home(".codex"))}
		t.server = s.codexServer(filepath.Join(t.folder, "config.toml"))
		t.edits = append(s.codexShell(t.server.path), s.shellEdits(s.shellsInUse("zsh"))...)
	case "gemini", "gemini-cli":
		t = target{title: "Gemini CLI", program: "gemini", folder: home(".gemini"), edits: s.shellEdits(s.shellsInUse(shells...))}
		t.server = s.jsonServer(filepath.Join(t.folder, "settings.json"), "mcpServers")
	case "cursor":
		t = target{title: "Cursor", program: "cursor", folder: home(".cursor"), edits: s.shellEdits(s.shellsInUse(shells...))}
		t.server = s.jsonServer(filepath.Join(t.folder, "mcp.json"), "mcpServers")
	case "vscode", "code":
		base := s.xdgConfig()
		if runtime.GOOS == "darwin" {
			base = home("Library", "Application Support")
		}
		t = target{title: "VS Code", program: "code", folder: filepath.Join(base, "Code"), edits: s.shellEdits(s.shellsInUse(shells...))}
		t.server = s.jsonServer(filepath.Join(t.folder, "User", "mcp.json"), "servers")
	case Shells:
		return target{title: "shell hook", edits: s.shellEdits(s.shellsInUse(shells...))}, nil
	default:
		return t, fmt.Errorf("unknown agent %q; there are %s", name, strings.Join(Agents, ", "))
	}
	t.edits = slices.Insert(t.edits, 0, t.server.edit)
	return t, nil
}

func (s Setup) xdgConfig() string {
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(s.Home, ".config"))
}

// Found names the agents that are installed.
func (s Setup) Found() (names []string) {
	for _, name := range Agents {
		t, _ := s.target(name)
		if _, err := exec.LookPath(t.program); err == nil || exists(t.folder) || exists(t.server.path) {
			names = append(names, name)
		}
	}
	return names
}

func (s Setup) everyEdit() []edit {
	edits := s.shellEdits(shells)
	for _, name := range Agents {
		t, _ := s.target(name)
		edits = append(edits, t.edits...)
	}
	return edits
}

// jsonServer sets single members of the entry, so that what the user adds to it stays.
func (s Setup) jsonServer(path, table string) server {
	add := editJSON(func(root *hujson.Value) error {
		err := cmp.Or(setMember(root, []string{table, serverName, "args"}, []string{"mcp"}), setMember(root, []string{table, serverName, "command"}, s.Binary))
		if table == "servers" && err == nil {
			err = setMember(root, []string{table, serverName, "type"}, "stdio")
		}
		return err
	})
	remove := editJSON(func(root *hujson.Value) error {
		removeMember(root, []string{table, serverName})
		return nil
	})
	return server{edit{path, "register the MCP server", add, remove}, func(data []byte) []string {
		root, err := parseJSON(data)
		if err != nil || root.Find("/"+table+"/"+serverName) == nil {
			return nil
		}
		var entry struct {
			Command string
			Args    []string
		}
		_ = json.Unmarshal([]byte(compact(*root.Find("/" + table + "/" + serverName))), &entry) // the handshake shows a wrong entry
		return append([]string{entry.Command}, entry.Args...)
	}}
}

const claudeToolPrefix = "mcp__" + serverName + "__"

// claudeEvents are those that ClaudeHook needs. Versions have differed in which of them a compaction fires.
var claudeEvents = []string{"SessionEnd", "PostCompact", "PreCompact", "SessionStart", "PreToolUse"}

func (s Setup) claudeSettings(path string) []edit {
	ourHook := func(item string) bool {
		return strings.Contains(item, ` hook claude"`) && strings.Count(item, `"command":`) == 1 // the user may have added to the group
	}
	hooks := edit{path: path, what: "add hooks that load the shell hook and tell the read cache who is calling"}
	hooks.add = editJSON(func(root *hujson.Value) (err error) {
		for _, event := range claudeEvents {
			group := map[string]any{"hooks": []any{map[string]string{"type": "command", "command": shell.Quote(s.Binary) + " hook claude"}}}
			if event == "PreToolUse" {
				group["matcher"] = claudeToolPrefix + ".*"
			}
			err = cmp.Or(err, setItems(root, []string{"hooks", event}, []any{group}, ourHook))
		}
		return err
	})
	hooks.remove = editJSON(func(root *hujson.Value) error {
		for _, event := range claudeEvents {
			removeItems(root, []string{"hooks", event}, ourHook)
		}
		return nil
	})

	var rules []any
	for _, tool := range s.ReadTools {
		rules = append(rules, claudeToolPrefix+tool)
	}
	ourRule := func(item string) bool { return slices.Contains(rules, any(strings.Trim(item, `"`))) }
	allowed := []string{"permissions", "allow"}
	return []edit{hooks, {path, "allow the tools that only read",
		editJSON(func(root *hujson.Value) error { return setItems(root, allowed, rules, ourRule) }),
		editJSON(func(root *hujson.Value) error { removeItems(root, allowed, ourRule); return nil })}}
}

// forwarded are the variables that the server must share with the command line. Codex strips all that it is not told of.
var forwarded = []string{"LEAN_CTX_DATA_DIR", "LEAN_CTX_CONFIG_DIR", "LEAN_CTX_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
	"LEAN_CTX_REMOTE_USER", "LEAN_CTX_REMOTE_PASSWORD", "LEAN_CTX_REMOTE_TOKEN"}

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
