package mcpserver

import (
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

func TestOnlyACallerThatHoldsItsAnswersIsNamed(t *testing.T) {
	callerOf := func(c client, args, meta map[string]any) string {
		var request mcp.CallToolRequest
		request.Params.Arguments, request.Params.Meta = args, mcp.NewMetaFromMap(meta)
		call := c.call(request)
		if _, ok := call.Args[callerArgument]; ok {
			t.Error("the hook's argument reached the tool")
		}
		return call.Caller
	}
	for _, c := range []client{
		{name: "claude-code", handshake: true}, {name: "gemini-cli", handshake: true}, {name: "cursor-vscode", handshake: true},
		{name: "visual studio code", handshake: true}, {name: "codex-mcp-client", handshake: true}, {name: "other"},
	} {
		if caller := callerOf(c, nil, nil); caller != "" {
			t.Errorf("%+v is taken for %q", c, caller)
		}
	}
	seen := map[string]bool{"": true}
	for _, caller := range []string{
		callerOf(client{name: "other", handshake: true}, nil, nil),
		callerOf(client{name: "claude-code"}, map[string]any{callerArgument: "parent"}, nil),
		callerOf(client{name: "claude-code"}, map[string]any{callerArgument: "subagent"}, nil),
		callerOf(client{name: "codex"}, nil, map[string]any{"threadId": "t", "windowId": "1"}),
		callerOf(client{name: "codex"}, nil, map[string]any{"threadId": "t", "windowId": "2"}),
	} {
		if seen[caller] {
			t.Errorf("%q is not a caller of its own", caller)
		}
		seen[caller] = true
	}
}
