package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/mcpserver"
	"github.com/leanctx/lean-ctx/internal/tools"
)

func serveCommand() *cobra.Command {
	var remote remoteFlag
	var host string
	var port uint16
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the read-only tools over HTTP, to agents that run elsewhere",
		Long: `Serve the read-only tools over MCP's streamable HTTP at /mcp.

Clients send LEAN_CTX_SERVE_TOKEN as a bearer token. Outside a git checkout,
with a team's index set, it offers only the two tools that search that index.`,
		Example: `  LEAN_CTX_SERVE_TOKEN=$(openssl rand -hex 32) lean-ctx serve --port 8080`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			token := strings.TrimSpace(os.Getenv("LEAN_CTX_SERVE_TOKEN"))
			if token == "" {
				return errors.New("set LEAN_CTX_SERVE_TOKEN to a secret for clients to send, such as the output of `openssl rand -hex 32`")
			}
			options := mcpserver.Options{Version: version, Engine: remote.options(), Tools: mcpserver.Shared(tools.All())}
			options.Engine.Watch, options.Engine.AllowExec = true, false
			root, guessed := engine.ServerRoot()
			options.Engine.Settings = confined(options.Engine.Settings, root)
			settings, err := options.Engine.Settings(root)
			if err != nil {
				return err
			}
			if len(settings.Remote) > 0 {
				options.Tools = tools.ForTeam(options.Tools)
			}
			what := root
			switch {
			case len(settings.Remote) > 0 && (root == "" || guessed):
				if root, err = os.MkdirTemp("", "lean-ctx-serve-"); err != nil { // an empty project: no file here is offered
					return err
				}
				defer os.RemoveAll(root)
				options.Tools = slices.DeleteFunc(options.Tools, func(t *tools.Tool) bool { return !t.SearchesTeam() })
				options.Engine.Watch, what = false, "the team's index"
			case root == "":
				return errors.New("there is nothing to serve: start in a project, or name a team's index with --remote")
			}
			options.Root = root
			listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(int(port))))
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			server := mcpserver.New(options)
			defer server.Close()
			fmt.Fprintf(os.Stderr, "serving %s at http://%s/mcp\n", what, listener.Addr())
			return server.ServeOn(ctx, listener, token)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 8080, "the port; 0 takes a free one")
	cmd.Flags().StringVar(&host, "host", "127.0.0.1", "the address to listen on; put a proxy with TLS in front of any other")
	remote.addTo(cmd)
	return cmd
}

// confined gives the settings of root, less the other folders that the user has opened to their own agents.
func confined(load func(string) (*config.Settings, error), root string) func(string) (*config.Settings, error) {
	return func(string) (*config.Settings, error) {
		settings, err := load(root)
		if err == nil {
			settings.AllowPaths, settings.ExtraRoots = nil, nil
		}
		return settings, err
	}
}
