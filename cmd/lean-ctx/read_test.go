package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestMCPStubsGoOnlyToACallerThatHoldsTheText(t *testing.T) {
	dir := queueProject(t)
	stubbed := func(p *mcpProcess, caller string) bool {
		args := map[string]any{"path": "queue.go", "mode": "full"}
		if caller != "" {
			args["_caller"] = caller
		}
		text, _ := p.call("ctx_read", args)
		if strings.Contains(text, "func Drain") == strings.Contains(text, "unchanged") {
			t.Fatalf("neither the text nor a stub: %q", text)
		}
		return strings.Contains(text, "unchanged")
	}
	own := startMCP(t, dir)
	own.handshake("some-agent")
	if stubbed(own, "") || !stubbed(own, "") || stubbed(own, "") {
		t.Error("a connection of its own must get the text, a stub, and the text")
	}
	shared := startMCP(t, dir)
	shared.handshake("claude-code")
	if first := stubbed(shared, ""); first || stubbed(shared, "") {
		t.Error("a shared connection got a stub")
	}
	if stubbed(shared, "parent") || stubbed(shared, "subagent") || !stubbed(shared, "parent") {
		t.Error("only the parent holds the text")
	}
}

func TestMCPReads(t *testing.T) {
	dir, outside := queueProject(t), filepath.Join(t.TempDir(), "outside.txt")
	if err := errors.Join(
		os.WriteFile(outside, []byte("hidden"), 0o600),
		os.WriteFile(filepath.Join(dir, ".env"), []byte("hidden"), 0o600),
		os.Symlink(outside, filepath.Join(dir, "link.txt")),
		syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	p := startMCP(t, dir)
	p.handshake("claude-code")
	for path, want := range map[string]string{"../x": "escapes", outside + ":1": "escapes", "link.txt": "escapes", ".env": "secret path", "pipe": "not a regular file", "queu.go": "did you mean queue.go?"} {
		for tool, args := range map[string]map[string]any{
			"ctx_read": {"path": path}, "ctx_delta": {"path": path}, "ctx_outline": {"path": path}, "ctx_fill": {"paths": []string{path}, "budget": 500},
		} {
			if text, failed := p.call(tool, args); !failed || !strings.Contains(text, want) {
				t.Errorf("%s of %s: %q", tool, path, text)
			}
		}
	}
	for _, c := range []struct {
		tool string
		args map[string]any
		want string
	}{
		{"ctx_read", map[string]any{"path": "queue.go", "offset": 4, "limit": 1}, "   4| func Drain() {}\n"},
		{"ctx_read", map[string]any{"paths": []string{"go.mod", ".env"}}, "go.mod [1L]\nmodule queue\n---\n.env is a secret path"},
		{"ctx_outline", map[string]any{"path": ".", "format": "json"}, `"files":[{"path":"queue.go","language":"go"`},
		{"ctx_fill", map[string]any{"paths": []string{"go.mod", "queue.go"}, "budget": 60, "task": "drain"}, "fn ⊛ Drain() @L4\ngo.mod [1L]\nmodule queue\n"},
	} {
		if text, failed := p.call(c.tool, c.args); failed || !strings.Contains(text, c.want) {
			t.Errorf("%s %v: %q", c.tool, c.args, text)
		}
	}
}
