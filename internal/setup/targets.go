package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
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
		t = target{title: "Gemini CLI", program: "gemini", folder: home(".gemini"), edits: s.geminiShell(s.shellsInUse(shells...))}
		t.server = s.jsonServer(filepath.Join(t.folder, "settings.json"), "mcpServers")
	case "cursor":
		t = target{title: "Cursor", program: "cursor", folder: home(".cursor"), edits: s.shellEdits(s.shellsInUse(shells...))}
		t.server = s.jsonServer(filepath.Join(t.folder, "mcp.json"), "mcpServers")
	case "vscode", "code":
		t = target{title: "VS Code", program: "code", folder: filepath.Join(s.appConfig(), "Code"), edits: s.shellEdits(s.shellsInUse(shells...))}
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
	edits := append(s.shellEdits(shells), s.geminiShell(shells)...)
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
