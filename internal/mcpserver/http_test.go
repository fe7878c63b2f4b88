package mcpserver

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

// Every client numbers its requests from 1, and the server cannot tell the clients apart.
func TestClientsDoNotDisturbEachOther(t *testing.T) {
	s := New(Options{})
	started, release := make(chan struct{}), make(chan struct{})
	s.mcp.AddTool(mcp.NewTool("wait"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		started <- struct{}{}
		<-release
		return mcp.NewToolResultText("finished"), ctx.Err()
	})
	handler := s.Handler("sesame")
	post := func(body string) *httptest.ResponseRecorder {
		r, w := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(body)), httptest.NewRecorder()
		r.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer sesame"}}
		handler.ServeHTTP(w, r)
		return w
	}
	var calls sync.WaitGroup
	call := func() {
		if w := post(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "wait"}}`); !strings.Contains(w.Body.String(), "finished") {
			t.Errorf("%d %s", w.Code, w.Body)
		}
	}
	for range 2 {
		calls.Go(call)
		<-started
	}
	if w := post(`{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}`); w.Code != http.StatusAccepted {
		t.Errorf("%d %s", w.Code, w.Body)
	}
	close(release)
	calls.Wait()
}

func TestRequestsBeyondTheLimitAreToldToComeBack(t *testing.T) {
	s := New(Options{})
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/mcp", nil)
	r.Header.Set("Authorization", "Bearer sesame")
	handler, _ := s.Handler("sesame").(*http.ServeMux).Handler(r)
	for range maxRequests {
		handler.(*gate).admitted <- struct{}{}
	}
	if handler.ServeHTTP(w, r); w.Code != http.StatusTooManyRequests || w.Header().Get("Retry-After") == "" {
		t.Errorf("%d %v", w.Code, w.Header())
	}
}
