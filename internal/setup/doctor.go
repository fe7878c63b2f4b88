package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/leanctx/lean-ctx/internal/config"
)

// A Check is the state of one link between an agent and lean-ctx.
type Check struct {
	Name   string
	Detail string
	Mend   string // empty if the link is sound
}

const checkTimeout = 15 * time.Second

// Doctor checks each link by using it.
func (s Setup) Doctor(ctx context.Context, projectRoot string) []Check {
	checks := []Check{s.checkSettings(projectRoot), s.checkFolders(),
		verdict("server", "reinstall lean-ctx, or mend what the message names")(handshake(ctx, []string{s.Binary, "mcp"}))}
	found := s.Found()
	for _, name := range found {
		t, _ := s.target(name)
		mend := "run: lean-ctx init --agent " + name
		checks = append(checks, verdict(t.title, mend)(s.checkAgent(ctx, name, t)))
		if name == "claude" && exists(t.server.path) {
			checks = append(checks, verdict(t.title+" hooks", mend)(s.checkClaudeHooks(ctx, filepath.Join(t.folder, "settings.json"))))
		}
	}
	if len(found) == 0 {
		checks = append(checks, Check{Name: "agents", Detail: "none is installed (" + strings.Join(Agents, ", ") + ")"})
	}
	for _, name := range s.shellsInUse(shells...) {
		rc, _ := read(s.rcFile(name))
		if _, err := exec.LookPath(name); err == nil && bytes.Contains(rc, []byte("# lean-ctx shell hook")) {
			mend := "run: lean-ctx init --global; and see that " + s.rcFile(name) + " is read to its end"
			checks = append(checks, verdict(name+" hook", mend)(checkShell(ctx, name)))
		}
	}
	return checks
}

func verdict(name, mend string) func(detail string, err error) Check {
	return func(detail string, err error) Check {
		if err != nil {
			return Check{name, err.Error(), mend}
		}
		return Check{Name: name, Detail: detail}
	}
}

func (s Setup) checkSettings(projectRoot string) Check {
	settings, err := config.Load(s.Dirs, projectRoot)
	if err != nil {
		return Check{"settings", err.Error(), "edit that line; commands are refused until then"}
	}
	detail := fmt.Sprintf("compression %s, %s tools", settings.Compression, settings.ToolProfile)
	if len(settings.Untrusted) > 0 {
		detail += "; ignored until lean-ctx trust: " + strings.Join(settings.Untrusted, ", ")
	}
	return Check{Name: "settings", Detail: detail}
}

func (s Setup) checkFolders() Check {
	dir, err := config.Writable(s.Dirs.Cache)
	if dir != s.Dirs.Cache {
		dir += ", because " + s.Dirs.Cache + " cannot be written"
	}
	return verdict("cache", "set LEAN_CTX_DATA_DIR to a folder that can be written")(dir, err)
}

func (s Setup) checkAgent(ctx context.Context, name string, t target) (string, error) {
	changes, _ := s.Install([]string{name}, true) // name is one of Agents
	if i := slices.IndexFunc(changes, func(c Change) bool { return c.Err != nil }); i >= 0 {
		return "", fmt.Errorf("%w; mend that first", changes[i].Err)
	}
	data, _ := read(t.server.path) // Install has just read it
	argv := t.server.command(data)
	if argv == nil {
		return "", fmt.Errorf("%s does not name the server", t.server.path)
	}
	detail, err := handshake(ctx, argv)
	if err == nil && len(changes) > 0 {
		err = fmt.Errorf("the server answers, but %s is out of date (%s)", changes[0].Path, strings.Join(changes[0].What, "; "))
	}
	return detail, err
}

// handshake starts a server as an agent would, and asks for its tools.
func handshake(ctx context.Context, argv []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	c, err := client.NewStdioMCPClient(argv[0], nil, argv[1:]...)
	if err != nil {
		return "", err
	}
	defer c.Close()
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "doctor", Version: "1"}
	if _, err := c.Initialize(ctx, hello); err != nil {
		return "", fmt.Errorf("%s did not answer the handshake: %w", strings.Join(argv, " "), err)
	}
	list, err := c.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s answers with %d tools", argv[0], len(list.Tools)), nil
}

func (s Setup) checkClaudeHooks(ctx context.Context, path string) (string, error) {
	data, _ := read(path) // checkAgent has reported any failure
	root, err := parseJSON(data)
	switch {
	case err != nil || !bytes.Contains(data, []byte(" hook claude")):
		return "", fmt.Errorf("%s does not have them", path)
	case !root.IsStandard():
		return "", fmt.Errorf("%s has a comment or a trailing comma, so Claude Code ignores all of it; remove that first", path)
	case root.Find("/disableAllHooks") != nil && compact(*root.Find("/disableAllHooks")) == "true":
		return "", fmt.Errorf("%s sets disableAllHooks; remove that first", path)
	}
	cmd := exec.CommandContext(ctx, s.Binary, "hook", "claude")
	cmd.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","session_id":"doctor","tool_name":"` + claudeToolPrefix + `ctx_read","tool_input":{}}`)
	if out, _ := cmd.CombinedOutput(); !bytes.Contains(out, []byte("_caller")) {
		return "", fmt.Errorf("the hook answered %q", out)
	}
	return "they name the caller", nil
}

// checkShell starts the shell as an agent's terminal would, and sees whether the hook wakes.
func checkShell(ctx context.Context, name string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, "-ic", "lean-ctx-status")
	cmd.Env = append(os.Environ(), "LEAN_CTX_HOOK=compress", "LEAN_CTX_SHELL=")
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second // so that it cannot take our terminal
	if out, _ := cmd.Output(); !bytes.Contains(out, []byte("compress\n")) {
		return "", errors.New("a new shell does not wake it")
	}
	return "a new shell wakes it", nil
}
