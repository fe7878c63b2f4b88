package setup

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/leanctx/lean-ctx/internal/config"
)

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
