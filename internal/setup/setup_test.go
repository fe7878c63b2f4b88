package setup

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/internal/config"
)

func newSetup(t *testing.T) Setup {
	home := t.TempDir()
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CLAUDE_ENV_FILE", "CODEX_HOME", "XDG_CONFIG_HOME", "ZDOTDIR", "BASH_ENV", "SHELL"} {
		t.Setenv(name, "")
	}
	return Setup{Home: home, Binary: "/opt/it's here/lean-ctx", Dirs: config.DirsIn(filepath.Join(home, "ours")), ReadTools: []string{"ctx_read"}}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := config.WriteFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func get(path string) string {
	data, _ := read(path)
	return string(data)
}

func install(t *testing.T, s Setup, agent string) []Change {
	t.Helper()
	changes, err := s.Install([]string{agent}, false)
	for _, c := range changes {
		if c.Err != nil {
			err = c.Err
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func TestUninstallRestoresFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct{ agent, file, text string }{
		{"cursor", ".cursor/mcp.json", ""},
		{"cursor", ".cursor/mcp.json", "\ufeff{\r\n\t\"mcpServers\": {}\r\n}\r\n"},
		{"gemini", ".gemini/settings.json", "{\n  // \"mcpServers\": 1\n  \"a\": [1,],\n} // end"},
		{"claude", ".claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"mine"}]}]},"permissions":{"allow":["Bash(ls)"]}}`},
		{"codex", ".codex/config.toml", "\ufeff# caf\u00e9\r\na = '''\r\n[mcp_servers.lean-ctx]\r\n'''\r\n[mcp_servers.other]\r\ncommand = 'x'"},
		{"codex", ".bashrc", "# caf\xe9\nreturn"},
	} {
		s := newSetup(t)
		path := filepath.Join(s.Home, c.file)
		put(t, path, c.text)
		install(t, s, c.agent)
		if got := get(path); got == c.text || strings.Contains(c.text, "\r\n") && strings.Count(got, "\n") != strings.Count(got, "\r\n") {
			t.Errorf("%s became %q", c.file, got)
		}
		if again := install(t, s, c.agent); len(again) > 0 {
			t.Errorf("%s: the second run changed %s", c.file, again[0].Path)
		}
		s.Uninstall(false)
		if left, _ := os.ReadDir(s.Home); get(path) != c.text || len(left) != 1 {
			t.Errorf("%s is now %q, among %v", c.file, get(path), left)
		}
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	for _, c := range []struct{ agent, file, text string }{
		{"claude", ".claude.json", `{"mine": "old", "mcpServers": {"other": {}}}`},
		{"claude", ".claude/settings.json", `{"mine": "old", "permissions": {"allow": ["Bash(ls)"]}}`},
		{"codex", ".codex/config.toml", "mine = \"old\" # note\n"},
		{"gemini", ".bashrc", "mine=\"old\"\n"},
	} {
		s := newSetup(t)
		path, change := filepath.Join(s.Home, c.file), strings.NewReplacer(`"old"`, `"new"`)
		put(t, path, c.text)
		install(t, s, c.agent)
		put(t, path, change.Replace(get(path)))
		s.Uninstall(false)
		if got := get(path); got != change.Replace(c.text) {
			t.Errorf("%s is now %q", c.file, got)
		}
	}
}

func TestReadRulesAreNotSidestepped(t *testing.T) {
	s := newSetup(t)
	path := filepath.Join(s.Home, ".claude/settings.json")
	put(t, path, `{"permissions": {"deny": ["Read(./private/**)"]}}`)
	if install(t, s, "claude"); strings.Contains(get(path), "allow") {
		t.Errorf("got %s", get(path))
	}
}

func TestClaudeHookNamesTheCaller(t *testing.T) {
	s := newSetup(t)
	send := func(event string) string {
		var out bytes.Buffer
		if err := s.ClaudeHook(strings.NewReader(event), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	caller := func(who string) string {
		var answer struct {
			HookSpecificOutput struct{ UpdatedInput map[string]any }
		}
		text := send(`{"hook_event_name": "PreToolUse", "tool_name": "mcp__lean-ctx__ctx_read", "tool_input": {"path": "a", "_caller": "made up"}, ` + who + `}`)
		if err := json.Unmarshal([]byte(text), &answer); err != nil || answer.HookSpecificOutput.UpdatedInput["path"] != "a" || strings.Contains(text, "permission") {
			t.Fatalf("the hook answered %s", text)
		}
		return answer.HookSpecificOutput.UpdatedInput["_caller"].(string)
	}
	const parent = `"session_id": "1"`
	seen := map[string]bool{"made up": true, caller(parent): true, caller(parent): true, caller(parent + `, "agent_id": "a"`): true, caller(`"session_id": "2"`): true}
	for _, event := range []string{"PreCompact", "PostCompact", "SessionStart"} {
		send(`{"hook_event_name": "` + event + `", ` + parent + `}`)
		seen[caller(parent)] = true
	}
	if len(seen) != 7 {
		t.Errorf("want a name for each of 3 conversations and 3 compactions, got %v", seen)
	}
	if got := send(`{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push"}, ` + parent + `}`); got != "" {
		t.Errorf("a command got the answer %s", got)
	}
}
