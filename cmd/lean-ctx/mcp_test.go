package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mcpProcess talks to the real server line by line, so that tests control the protocol's era.
type mcpProcess struct {
	t    *testing.T
	home string
	in   io.Writer
	out  *bufio.Reader
	meta map[string]any // sent with each request
}

func startMCP(t *testing.T, dir string) *mcpProcess {
	cmd, home := exec.Command("lean-ctx", "mcp"), t.TempDir()
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LEAN_CTX_TOOL_PROFILE=power"}
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		in.Close()
		if err := cmd.Wait(); err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	return &mcpProcess{t: t, home: home, in: in, out: bufio.NewReader(out)}
}

func (p *mcpProcess) handshake(name string) {
	p.request("initialize", map[string]any{"protocolVersion": "2025-11-25", "capabilities": map[string]any{}, "clientInfo": map[string]any{"name": name, "version": "1"}}, new(any))
	fmt.Fprintln(p.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func (p *mcpProcess) skipHandshake(name string, capabilities map[string]any) {
	p.meta = map[string]any{
		"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
		"io.modelcontextprotocol/clientCapabilities": capabilities,
		"io.modelcontextprotocol/clientInfo":         map[string]any{"name": name, "version": "1"},
	}
}

func (p *mcpProcess) request(method string, params map[string]any, result any) {
	p.t.Helper()
	if p.meta != nil {
		params["_meta"] = p.meta
	}
	if err := json.NewEncoder(p.in).Encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}); err != nil {
		p.t.Fatal(err)
	}
	line, err := p.out.ReadBytes('\n')
	reply := struct{ Result, Error any }{Result: result}
	if err != nil || json.Unmarshal(line, &reply) != nil || reply.Error != nil {
		p.t.Fatalf("%s: %v %s", method, err, line)
	}
}

type toolResult struct {
	Content       []struct{ Text string }
	IsError       bool
	InputRequests map[string]any
}

func (p *mcpProcess) call(tool string, args map[string]any) (text string, isError bool) {
	p.t.Helper()
	var result toolResult
	p.request("tools/call", map[string]any{"name": tool, "arguments": args}, &result)
	return result.Content[0].Text, result.IsError
}

func queueProject(t *testing.T) string {
	dir := t.TempDir()
	source := "package queue\n\n// Drain empties the queue.\nfunc Drain() {}\n" + strings.Repeat("\n// Some more words make the file worth a stub.\n", 40)
	for name, text := range map[string]string{"go.mod": "module queue\n", "queue.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestMCPInBothEras(t *testing.T) {
	for era, connect := range map[string]func(*mcpProcess){
		"handshake": func(p *mcpProcess) { p.handshake("test") },
		"2026":      func(p *mcpProcess) { p.skipHandshake("test", map[string]any{}) },
	} {
		t.Run(era, func(t *testing.T) {
			p := startMCP(t, queueProject(t))
			connect(p)
			var list struct {
				Tools []struct {
					Name        string
					InputSchema map[string]any
				}
			}
			p.request("tools/list", map[string]any{}, &list)
			if len(list.Tools) < 2 {
				t.Fatalf("tools: %v", list.Tools)
			}
			for _, tool := range list.Tools {
				if schema := tool.InputSchema; len(schema) != 3 || schema["type"] != "object" || schema["required"] == nil || schema["properties"] == nil {
					t.Errorf("%s: the schema is not a flat object: %v", tool.Name, schema)
				}
			}
			for tool, argument := range map[string]string{"ctx_compose": "task", "ctx_semantic_search": "query"} {
				if text, failed := p.call(tool, map[string]any{argument: "empty the queue"}); failed || !strings.Contains(text, "queue.go:4 Drain") {
					t.Errorf("%s: %q", tool, text)
				}
				if text, failed := p.call(tool, map[string]any{argument: ""}); !failed || !strings.Contains(text, "is empty") {
					t.Errorf("%s with no words: %q", tool, text)
				}
			}
		})
	}
}

func TestMCPTakesTheProjectFromTheClientsRoots(t *testing.T) {
	p := startMCP(t, "/")
	p.skipHandshake("test", map[string]any{})
	args := map[string]any{"task": "drain"}
	if text, failed := p.call("ctx_compose", args); !failed || !strings.Contains(text, "outside a project") {
		t.Errorf("with no root: %q", text)
	}

	p.skipHandshake("test", map[string]any{"roots": map[string]any{}})
	params := map[string]any{"name": "ctx_compose", "arguments": args}
	var asked, answered toolResult
	p.request("tools/call", params, &asked)
	for id := range asked.InputRequests {
		params["inputResponses"] = map[string]any{id: map[string]any{"roots": []any{map[string]any{"uri": "file://" + queueProject(t)}}}}
	}
	p.request("tools/call", params, &answered)
	if len(answered.Content) == 0 || !strings.Contains(answered.Content[0].Text, "queue.go:4") {
		t.Errorf("with a root: %+v", answered)
	}
}
