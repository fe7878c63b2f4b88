package setup

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/shell"
)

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
		editJSON(func(root *hujson.Value) error {
			if guardsReads(root) { // those rules do not cover our tools, so the user must go on being asked
				return nil
			}
			return setItems(root, allowed, rules, ourRule)
		}),
		editJSON(func(root *hujson.Value) error { removeItems(root, allowed, ourRule); return nil })}}
}

func guardsReads(root *hujson.Value) bool {
	return slices.ContainsFunc([]string{"/permissions/deny", "/permissions/ask"}, func(path string) bool {
		return root.Find(path) != nil && strings.Contains(compact(*root.Find(path)), `"Read`)
	})
}

// ClaudeHook handles one of Claude Code's hook events. It never decides on a permission, and never touches a command.
func (s Setup) ClaudeHook(in io.Reader, out io.Writer) error {
	var event struct {
		Name    string                     `json:"hook_event_name"`
		Session string                     `json:"session_id"`
		Agent   string                     `json:"agent_id"` // only in a subagent
		Tool    string                     `json:"tool_name"`
		Input   map[string]json.RawMessage `json:"tool_input"`
	}
	if err := json.NewDecoder(in).Decode(&event); err != nil {
		return err
	}
	// VS Code runs these hooks too, and ignores their matchers.
	if event.Session == "" || event.Name == "PreToolUse" && (!strings.HasPrefix(event.Tool, claudeToolPrefix) || event.Input == nil) {
		return nil
	}
	dir, err := config.Writable(filepath.Join(s.Dirs.Cache, "conversations"))
	if err != nil {
		return err
	}
	// This file holds a random name for what the conversation remembers. Every
	// other event means that it may have forgotten, and removes the file.
	path := filepath.Join(dir, hash([]byte(event.Session)))
	if event.Name != "PreToolUse" {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if event.Name == "SessionStart" {
			return s.loadHookInClaude()
		}
		return nil
	}
	memory, _ := os.ReadFile(path)
	if len(memory) == 0 { // if two calls race here, one name goes unused and costs a stub
		memory = []byte(rand.Text())
		if err := os.WriteFile(path, memory, 0o600); err != nil {
			return err
		}
	}
	event.Input["_caller"], _ = json.Marshal(string(memory) + "/" + event.Agent) // a string always encodes
	return json.NewEncoder(out).Encode(map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": event.Name, "updatedInput": event.Input}})
}

// loadHookInClaude adds the shell hook to the file that Claude Code runs before each command of its Bash tool, and no other.
func (s Setup) loadHookInClaude() error {
	path, line := os.Getenv("CLAUDE_ENV_FILE"), sourceLine(s.hookFile("bash").path)+"\n"
	if path == "" {
		return nil
	}
	data, err := read(path)
	if err != nil || strings.Contains(string(data), line) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}
