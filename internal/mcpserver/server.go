// Package mcpserver offers the tools over the Model Context Protocol.
package mcpserver

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/readers"
)

// Options configure a server.
type Options struct {
	Version string
	Tools   []*tools.Tool
	Engine  engine.Options
	// Root is the project. If it is empty or only Guessed, a client's own roots come first.
	Root    string
	Guessed bool
}

// Server serves one project.
type Server struct {
	mcp     *server.MCPServer
	options Options
	charged sync.Map // by session
	// stateless is set where clients cannot be told apart.
	stateless bool

	mu     sync.Mutex
	engine *engine.Engine
}

// New returns a server. It touches no file until a client has connected.
func New(options Options) *Server {
	s := &Server{options: options}
	hooks := new(server.Hooks)
	// Clients of the 2026 protocol make no handshake, but all list the tools.
	hooks.AddAfterListTools(func(context.Context, any, *mcp.ListToolsRequest, *mcp.ListToolsResult) { s.start() })
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, _ *mcp.ListToolsResult) { s.charge(ctx, true) })
	hooks.AddAfterInitialize(func(context.Context, any, *mcp.InitializeRequest, *mcp.InitializeResult) { s.start() })
	s.mcp = server.NewMCPServer("lean-ctx", options.Version,
		server.WithToolCapabilities(false), server.WithInstructions(s.instructions()), server.WithHooks(hooks))
	for _, tool := range options.Tools {
		s.mcp.AddTool(describe(tool), s.handle)
	}
	return s
}

// instructions name no tool that the server lacks.
func (s *Server) instructions() string {
	if slices.ContainsFunc(s.options.Tools, func(t *tools.Tool) bool { return t.Gate == tools.Exec }) {
		return tools.Instructions
	}
	return "To find or understand code, call ctx_compose first: one call returns the ranked places and the best code."
}

func describe(tool *tools.Tool) mcp.Tool {
	described := mcp.NewToolWithRawSchema(tool.Name, tool.Description, tool.Schema())
	// Left out, these hints mean a tool that destroys things out in the world.
	readOnly := tool.Gate == tools.Open || tool.ReadOnly
	described.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    new(readOnly),
		DestructiveHint: new(!readOnly),
		IdempotentHint:  new(readOnly),
		OpenWorldHint:   new(tool.Gate == tools.Exec),
	}
	if tool.Profile == tools.Minimal { // Claude Code otherwise shows only their names
		described.Meta = mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true})
	}
	return described
}

// start indexes in the background, once the project is certain.
func (s *Server) start() {
	if s.options.Root != "" && !s.options.Guessed {
		if e, err := s.open(s.options.Root); err == nil { // the first call reports it
			e.StartIndexing()
		}
	}
}

func (s *Server) open(root string) (e *engine.Engine, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.engine == nil && root != "" {
		s.engine, err = engine.Open(root, s.options.Engine)
	}
	return s.engine, err
}

// Close ends the calls and the indexing in progress.
func (s *Server) Close() {
	if e, _ := s.open(""); e != nil {
		e.Close()
	}
}

func (s *Server) handle(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.charge(ctx, false)
	client := clientOf(ctx)
	e, ask, err := s.engineFor(client, request)
	if ask != nil {
		return ask, nil
	}
	var out tools.Output
	if err == nil {
		out, err = s.call(ctx, e, client.call(request))
	}
	if err != nil {
		return mcp.NewToolResultError(err.Error()), nil
	}
	result := mcp.NewToolResultText(out.Text)
	result.IsError = out.Failed
	return result, nil
}

func (s *Server) call(ctx context.Context, e *engine.Engine, call engine.Call) (tools.Output, error) {
	if s.stateless {
		call.Caller = ""
		asked, _ := call.Args["mode"].(string)
		if mode, _, _ := readers.ParseMode(asked); mode == readers.Diff { // its baseline would be another client's read
			return tools.Output{}, errors.New("this server keeps no earlier reads to compare with: use another mode")
		}
	}
	return e.Call(ctx, call)
}

// ServeStdio serves one client until it closes the input.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(s.mcp)
	server.WithWorkerPoolSize(32)(stdio) // long commands must not hold up reads
	return stdio.Listen(ctx, in, out)
}
