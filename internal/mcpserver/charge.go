package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/server"

	"github.com/leanctx/lean-ctx/internal/savings"
)

// charge records what the instructions and the tool list cost, once for each
// connection. Where there are no sessions, each listing stands for one.
func (s *Server) charge(ctx context.Context, listed bool) {
	id := ""
	if session := server.ClientSessionFromContext(ctx); session != nil {
		id = session.SessionID()
	}
	if _, done := s.charged.LoadOrStore(id, true); done && (id != "" || !listed) || s.options.Engine.Settings == nil {
		return
	}
	settings, err := s.options.Engine.Settings(s.options.Root)
	if err != nil {
		return // they may have turned the ledger off
	}
	var shown []map[string]any // annotations are for the client, and never reach the model
	for _, tool := range s.options.Tools {
		shown = append(shown, map[string]any{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema()})
	}
	list, _ := json.Marshal(shown) // plain data
	savings.Record(s.options.Engine.Dirs, settings, savings.Call{Tool: savings.ToolList, Overhead: s.instructions() + string(list)})
}
