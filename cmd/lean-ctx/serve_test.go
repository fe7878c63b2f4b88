package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/leanctx/lean-ctx/internal/git/gittest"
)

var (
	serveFor = flag.Duration("serve-for", 0, "how long TestServeManyClients runs; 0 means one round of calls")
	serveIn  = flag.String("serve-in", "", "the project that it serves, in place of a tiny one")
)

const serveToken = "sesame"

// serve starts the server, and returns its address without /mcp.
func (u user) serve() (address string, pid int) {
	cmd := u.with("LEAN_CTX_SERVE_TOKEN="+serveToken).command("serve", "--port", "0")
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if err := cmd.Wait(); err != nil {
			u.t.Errorf("the server ended with %v", err)
		}
	})
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, port, ok := strings.Cut(strings.TrimSuffix(line, "/mcp\n"), "http://127.0.0.1:")
	if !ok {
		u.t.Fatalf("not on loopback: %s", line)
	}
	return "http://127.0.0.1:" + port, cmd.Process.Pid
}

type httpClient struct {
	t *testing.T
	*client.Client
}

func connect(t *testing.T, address string) httpClient {
	c, err := client.NewStreamableHttpClient(address+"/mcp", transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + serveToken}))
	var server *mcp.InitializeResult
	if err == nil {
		server, err = c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: "2025-11-25", ClientInfo: mcp.Implementation{Name: "test", Version: "1"}}})
	}
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(server.Instructions, "ctx_shell") {
		t.Errorf("the instructions name a tool that is not served: %s", server.Instructions)
	}
	t.Cleanup(func() { _ = c.Close() })
	return httpClient{t, c}
}

func (c httpClient) call(tool string, args map[string]any) (text string, ok bool) {
	result, err := c.CallTool(c.t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return err.Error(), false
	}
	return mcp.GetTextFromContent(result.Content[0]), !result.IsError
}

func (c httpClient) toolNames() (names []string) {
	list, err := c.ListTools(c.t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		c.t.Fatal(err)
	}
	for _, tool := range list.Tools {
		if _, ok := tool.InputSchema.Properties["repos"]; ok {
			tool.Name += "(repos)"
		}
		names = append(names, tool.Name)
	}
	return slices.Sorted(slices.Values(names))
}

func TestServe(t *testing.T) {
	u := newUser(t, queueProject(t))
	u.fails("set LEAN_CTX_SERVE_TOKEN", "serve", "--port", "0")
	address, _ := u.serve()
	if text, err := fetch(http.MethodGet, address+"/health", ""); text != "ok\n" {
		t.Errorf("health: %q, %v", text, err)
	}
	const ping, bearer = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`, "Bearer " + serveToken
	for _, c := range []struct {
		authorization, origin, body string
		status                      int
	}{
		{bearer, "", ping, 200}, // with no handshake, as when another server has had it
		{bearer, address, ping, 200},
		{"", "", ping, 401},
		{bearer + "x", "", ping, 401},
		{bearer, "https://example.com", ping, 403},
		{bearer, "null", ping, 403},
		{bearer, "", "{", 400},
		{bearer, "", ping + strings.Repeat(" ", 3<<20), 413},
	} {
		request, _ := http.NewRequest(http.MethodPost, address+"/mcp", strings.NewReader(c.body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {c.authorization}, "Expect": {"100-continue"}}
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode != c.status || response.Header.Get("Mcp-Session-Id") != "" {
			t.Errorf("%q, %q, %.50q: %s %v %s", c.authorization, c.origin, c.body, response.Status, response.Header, text)
		}
	}

	c := connect(t, address)
	want := "ctx_callgraph ctx_compose ctx_fill ctx_glob ctx_graph ctx_impact ctx_outline ctx_read ctx_search ctx_semantic_search ctx_symbol ctx_tree"
	if names := strings.Join(c.toolNames(), " "); names != want {
		t.Errorf("tools: %s", names)
	}
	for range 2 { // no stub: the second read may be another client's
		if text, ok := c.call("ctx_read", map[string]any{"path": "queue.go", "mode": "full"}); !ok || !strings.Contains(text, "func Drain") {
			t.Error(text)
		}
	}
	for _, mode := range []string{"diff", " Diff"} {
		if text, ok := c.call("ctx_read", map[string]any{"path": "queue.go", "mode": mode}); ok {
			t.Errorf("compared with what may be another client's read: %s", text)
		}
	}
	for tool, args := range map[string]map[string]any{"ctx_shell": {"command": "true"}, "ctx_read": {"path": queueProject(t) + "/queue.go"}} {
		if text, ok := c.call(tool, args); ok {
			t.Errorf("%s: %s", tool, text)
		}
	}
}

func TestServeKeepsToItsProject(t *testing.T) {
	other, cluster := queueProject(t), httptest.NewServer(http.NotFoundHandler())
	defer cluster.Close()
	u := newUser(t, queueProject(t))
	u.run("config", "set", "allow_paths", other)
	u.run("config", "set", "extra_roots", other)
	for _, u := range []user{u, u.in(t.TempDir()).with("LEAN_CTX_REMOTE=" + cluster.URL)} {
		address, _ := u.serve()
		text, _ := connect(t, address).call("ctx_compose", map[string]any{"task": "drain the queue", "path": other, "repos": []string{"."}})
		if !strings.Contains(text, "escapes project root") {
			t.Error(text)
		}
	}
}

func TestTeamServe(t *testing.T) {
	u, _, _ := teamMember(t)
	repo := gittest.New(t)
	commitEdition(repo, 7)
	u.in(repo.Dir).push("book")
	address, _ := u.serve()
	c := connect(t, address)
	if names := strings.Join(c.toolNames(), " "); names != "ctx_compose(repos) ctx_semantic_search(repos)" {
		t.Errorf("with no checkout, the tools are %s", names)
	}
	if text, ok := c.call("ctx_compose", map[string]any{"task": "which edition is this", "repos": []string{"book"}}); !ok || !strings.Contains(text, "edition 7") {
		t.Error(text)
	}
}

func TestServeManyClients(t *testing.T) {
	dir := *serveIn
	if dir == "" {
		dir = queueProject(t)
	}
	address, pid := newUser(t, dir).serve()
	paths, _ := connect(t, address).call("ctx_semantic_search", map[string]any{"query": "drain the queue"})
	path, _, _ := strings.Cut(paths[strings.LastIndexByte(paths[:strings.Index(paths, "\n  ")], '\n')+1:], ":")
	var calls atomic.Int64
	var clients sync.WaitGroup
	end := time.Now().Add(*serveFor)
	for i := range 50 {
		c := connect(t, address)
		clients.Go(func() {
			for round := 0; round == 0 || time.Now().Before(end) && !t.Failed(); round++ {
				for tool, args := range map[string]map[string]any{
					"ctx_compose": {"task": fmt.Sprintf("empty the queue of client %d in round %d", i, round)},
					"ctx_search":  {"pattern": "(?i)queue"},
					"ctx_read":    {"path": path},
				} {
					if text, ok := c.call(tool, args); !ok || text == "" {
						t.Errorf("%s: %s", tool, text)
					}
					calls.Add(1)
				}
			}
		})
	}
	var resident []int // in MB
	for *serveFor > 0 && len(resident) < 6 {
		time.Sleep(*serveFor / 6)
		out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
		kb, _ := strconv.Atoi(strings.TrimSpace(string(out)))
		resident = append(resident, kb>>10)
	}
	clients.Wait()
	t.Logf("%d calls; resident MB: %v", calls.Load(), resident)
	if len(resident) > 0 && slices.Min(resident[3:]) > slices.Max(resident[:3])*5/4 {
		t.Error("memory grows")
	}
}
