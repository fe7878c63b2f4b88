package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/mcpserver"
	"github.com/leanctx/lean-ctx/internal/textfile"
	"github.com/leanctx/lean-ctx/internal/tools"
)

func serverCommands() []*cobra.Command {
	return []*cobra.Command{callCommand(), serveCommand(), {
		Use:     "mcp",
		Short:   "Serve the tools to an agent over standard input and output",
		Example: "  claude mcp add lean-ctx -- lean-ctx mcp",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return serveStdio(cmd.Context()) },
	}}
}

func serveStdio(ctx context.Context) error {
	options := mcpserver.Options{Version: version, Engine: engine.UserOptions()}
	options.Engine.Watch = true
	options.Root, options.Guessed = engine.ServerRoot()
	// With broken settings the server still starts, since only its answers can tell the agent what to mend.
	options.Tools = tools.InProfile("minimal")
	if settings, err := options.Engine.Settings(options.Root); err == nil {
		options.Tools = tools.InProfile(settings.ToolProfile)
		if len(settings.Remote) > 0 {
			options.Tools = tools.ForTeam(options.Tools)
		}
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	server := mcpserver.New(options)
	defer server.Close()
	if err := server.ServeStdio(ctx, os.Stdin, os.Stdout); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func callCommand() *cobra.Command {
	var root, arguments, file string
	cmd := &cobra.Command{
		Use:     "call TOOL",
		Short:   "Run one MCP tool, as an agent would",
		Example: `  lean-ctx call ctx_compose --json '{"task": "where are retries capped?"}'`,
		Args:    cobra.ExactArgs(1),

		ValidArgsFunction: completeTool,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			data := []byte(arguments)
			if file != "" {
				if data, err = os.ReadFile(file); err != nil {
					return err
				}
				data, _ = textfile.Decode(data)
			}
			call := engine.Call{Tool: args[0], Caller: caller()}
			if err := json.Unmarshal(data, &call.Args); err != nil {
				return fmt.Errorf("the arguments must be a JSON object: %w", err)
			}
			if root == "" {
				if root, _, err = engine.Locate(cmd.Context(), ""); err != nil {
					return err
				}
			}
			options := engine.UserOptions()
			options.Command = true
			e, err := engine.Open(root, options)
			if err != nil {
				return err
			}
			defer e.Close()
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			out, err := e.Call(ctx, call)
			if err != nil {
				return err
			}
			if err = printText(out.Text); err == nil && out.Failed {
				return exitCode(1)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&root, "project-root", "", "the project's root, if not the current one")
	cmd.Flags().StringVar(&arguments, "json", "{}", "the tool's arguments")
	cmd.Flags().StringVar(&file, "json-file", "", "a file that holds them")
	cmd.MarkFlagsMutuallyExclusive("json", "json-file")
	return cmd
}
