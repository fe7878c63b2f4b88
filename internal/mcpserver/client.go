package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/jail"
)

// callerArgument is added to calls by our Claude Code hook.
const callerArgument = "_caller"

// client is what a request says of the program that sent it.
type client struct {
	name      string // lower-case
	hasRoots  bool
	handshake bool
}

func clientOf(ctx context.Context) client {
	var c client
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		if info.ClientInfo != nil {
			c.name = info.ClientInfo.Name
		}
		c.hasRoots = info.ClientCapabilities != nil && info.ClientCapabilities.Roots != nil
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		c.name = session.GetClientInfo().Name
		c.hasRoots = session.GetClientCapabilities().Roots != nil
		c.handshake = c.name != ""
	}
	c.name = strings.ToLower(c.name)
	return c
}

func (c client) is(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(c.name, name) })
}

// connection tells this process's one stdio connection from every other.
var connection = sync.OnceValue(rand.Text)

// call works out who is asking. Only a caller that surely still holds earlier answers is named.
func (c client) call(request mcp.CallToolRequest) engine.Call {
	call := engine.Call{Tool: request.Params.Name, Args: maps.Clone(request.GetArguments()), MaxBytes: 40_000}
	hooked, _ := call.Args[callerArgument].(string)
	delete(call.Args, callerArgument)
	var meta map[string]any
	if request.Params.Meta != nil {
		meta = request.Params.Meta.AdditionalFields
	}
	thread, _ := meta["threadId"].(string)
	window, _ := meta["windowId"].(string) // Codex changes it for a subagent and after compaction
	switch {
	case hooked != "":
		call.Caller = "hook " + hooked
	case window != "":
		call.Caller = "codex " + thread + " " + window
	case c.handshake && !c.is("claude", "gemini", "cursor", "visual studio", "codex"): // these share a connection among conversations
		call.Caller = "connection " + connection()
	}
	if c.is("codex") {
		call.MaxBytes = 11_500 // it cuts the middle out of anything longer
	}
	return call
}

// engineFor returns the project's engine, or a result that asks the client for its roots.
func (s *Server) engineFor(c client, request mcp.CallToolRequest) (*engine.Engine, *mcp.CallToolResult, error) {
	if e, _ := s.open(""); e != nil {
		return e, nil, nil
	}
	root := s.options.Root
	if c.hasRoots && (root == "" || s.options.Guessed) {
		const id = "roots"
		answer := server.RootsResponse(request.Params.InputResponses, id)
		if answer == nil {
			return nil, server.NewInputRequestBuilder("").Roots(id).ToolResult(), nil
		}
		for _, offered := range answer.Roots {
			if u, err := url.Parse(offered.URI); err == nil && u.Scheme == "file" && jail.CanBeRoot(u.Path) {
				root = u.Path
				break
			}
		}
	}
	if root == "" {
		return nil, nil, errors.New("lean-ctx was started outside a project: start it in one, or set LEAN_CTX_PROJECT_ROOT")
	}
	e, err := s.open(root)
	return e, nil, err
}
