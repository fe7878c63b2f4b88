package mcpserver

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/leanctx/lean-ctx/internal/endpoint"
	"github.com/leanctx/lean-ctx/internal/tools"
)

const (
	// A query may be 1 MiB, and JSON may double it.
	maxRequestBytes = 2<<20 + 64<<10
	tooLarge        = "the request is over 2 MiB"
	// Requests wait for their turn up to this number and this time; the rest are told to come back.
	maxRequests = 512
	maxWait     = 30 * time.Second
	maxCallTime = 2 * time.Minute
)

// Shared picks the tools that many clients can share: those that change nothing and remember no caller.
func Shared(all []*tools.Tool) []*tools.Tool {
	return slices.DeleteFunc(slices.Clone(all), func(t *tools.Tool) bool {
		return t.Gate != tools.Open && !t.ReadOnly || slices.Contains([]string{"ctx_delta", "ctx_session", "ctx_expand"}, t.Name)
	})
}

// gate admits requests to the MCP handler.
type gate struct {
	next  http.Handler
	token [sha256.Size]byte
	// Each request holds a place in admitted, and a call of a tool also one in running.
	admitted, running chan struct{}
}

// Handler serves MCP's streamable HTTP at /mcp to holders of the token, and /health to anyone.
// It keeps no sessions, so any of several servers can take any request.
func (s *Server) Handler(token string) http.Handler {
	s.stateless = true
	s.start()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.Handle("/mcp", &gate{
		// A proxy on this machine passes on its own Host. The token and the check of Origin stop DNS rebinding without that check.
		next:     server.NewStreamableHTTPServer(s.mcp, server.WithStateLess(true), server.WithDisableStreaming(true), server.WithDisableLocalhostProtection(true)),
		token:    sha256.Sum256([]byte(token)),
		admitted: make(chan struct{}, maxRequests),
		running:  make(chan struct{}, max(16, 4*runtime.GOMAXPROCS(0))), // a search of a cluster mostly waits
	})
	return mux
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(token))
	switch {
	case !localOrigin(r):
		http.Error(w, "web pages of other sites may not call this server", http.StatusForbidden)
	case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(given[:], g.token[:]) != 1:
		w.Header().Set("WWW-Authenticate", `Bearer realm="lean-ctx"`)
		http.Error(w, "send the server's LEAN_CTX_SERVE_TOKEN as a bearer token", http.StatusUnauthorized)
	case r.ContentLength > maxRequestBytes:
		http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
	default:
		select {
		case g.admitted <- struct{}{}:
			defer func() { <-g.admitted }()
			g.serve(w, r)
		default:
			busy(w)
		}
	}
}

func busy(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, "too many requests at once", http.StatusTooManyRequests)
}

func (g *gate) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "the request was cut short", http.StatusBadRequest)
		return
	}
	var message struct{ Method mcp.MCPMethod }
	_ = json.Unmarshal(body, &message) // the next handler says what is wrong
	switch message.Method {
	case mcp.MethodNotificationCancelled:
		// Without sessions, the ID may be of another client's request. Closing the connection cancels a call.
		w.WriteHeader(http.StatusAccepted)
		return
	case mcp.MethodToolsCall:
		select {
		case g.running <- struct{}{}:
			defer func() { <-g.running }()
		case <-r.Context().Done():
			return
		case <-time.After(maxWait):
			busy(w)
			return
		}
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxCallTime)
	defer cancel()
	r.Body = io.NopCloser(bytes.NewReader(body))
	g.next.ServeHTTP(w, r.WithContext(ctx))
}

// localOrigin admits programs, which send no Origin, and pages from the server's own port on loopback.
// Comparing Origin with Host alone would admit a page whose name has been rebound to this machine.
func localOrigin(r *http.Request) bool {
	if len(r.Header.Values("Origin")) == 0 {
		return true
	}
	u, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && u.Host == r.Host && endpoint.IsLoopback(u)
}

// ServeOn serves Handler until ctx ends, and then lets the requests in progress finish.
func (s *Server) ServeOn(ctx context.Context, listener net.Listener, token string) error {
	web := &http.Server{
		Handler: s.Handler(token), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: maxCallTime, WriteTimeout: maxWait + maxCallTime, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if err := web.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return web.Close()
}
