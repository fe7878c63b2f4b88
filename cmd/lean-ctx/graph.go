package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/compose"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

// graphCommand holds what the commands on the graph share.
type graphCommand struct {
	request tools.GraphRequest
	asJSON  bool
	tool    string // its name in the ledger
}

type graphQuery func(context.Context, *tools.Env, tools.GraphRequest) (tools.Navigation, error)

func graphCommands() []*cobra.Command {
	symbol, s := namedCommand(tools.Symbol, "symbol", "Show a definition, with what it implements and what implements it", `  lean-ctx symbol Store.Get
  lean-ctx symbol --kind struct -p internal/auth token`)
	s.tool = "ctx_symbol"
	symbol.Flags().StringVar(&s.request.Kind, "kind", "", "one of "+strings.Join(navigate.Kinds, ", "))

	callers, c := namedCommand(tools.Callers, "callers", "List the calls of a function, or the uses of a type", `  lean-ctx callers Store.Close
  lean-ctx callers --depth 2 --json auth.Verify`)
	c.listFlags(callers, 1)

	callees, e := namedCommand(tools.Callees, "callees", "List what a function calls", `  lean-ctx callees Server.handleLogin
  lean-ctx callees auth/jwt.go:22`)
	e.listFlags(callees, 1)
	return []*cobra.Command{symbol, callers, callees, impactCommand()}
}

func namedCommand(query graphQuery, name, short, example string) (*cobra.Command, *graphCommand) {
	g := &graphCommand{tool: "ctx_callgraph"}
	cmd := &cobra.Command{
		Use:     name + " NAME",
		Short:   short,
		Example: example,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			g.request.Name = args[0]
			return g.run(cmd.Context(), query)
		},
	}
	g.flags(cmd)
	return cmd, g
}

func impactCommand() *cobra.Command {
	g := &graphCommand{tool: "ctx_impact"}
	cmd := &cobra.Command{
		Use:   "impact [PATH | NAME]",
		Short: "List what a change affects and the tests to run; by default, of the uncommitted changes",
		Example: `  lean-ctx impact
  lean-ctx impact auth/jwt.go
  lean-ctx impact --json Store.Get`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return g.run(cmd.Context(), tools.ImpactOfChanges)
			}
			g.request.Name = args[0]
			if _, err := os.Stat(args[0]); err != nil {
				return g.run(cmd.Context(), tools.Impact)
			}
			g.request.Path = args[0]
			return g.run(cmd.Context(), func(ctx context.Context, env *tools.Env, q tools.GraphRequest) (tools.Navigation, error) {
				q.Name = q.Path
				return tools.Impact(ctx, env, q)
			})
		},
	}
	g.flags(cmd)
	g.listFlags(cmd, navigate.DefaultImpactDepth)
	return cmd
}

func (g *graphCommand) flags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&g.request.Path, "path", "p", "", "look in this file or folder, in whichever project it is")
	cmd.Flags().BoolVar(&g.asJSON, "json", false, "print everything as JSON")
}

func (g *graphCommand) listFlags(cmd *cobra.Command, depth int) {
	cmd.Flags().IntVarP(&g.request.Depth, "depth", "d", depth, "how many steps to follow")
	cmd.Flags().IntVar(&g.request.Limit, "limit", compose.DefaultRows, "the most rows in a list, or 0 for all")
}

// run exits 1 for a name that nothing defines.
func (g *graphCommand) run(ctx context.Context, query graphQuery) error {
	// A wide query keeps all that it allocates. These untouched pages put off the collector, which took a fifth of its time.
	defer runtime.KeepAlive(make([]byte, 128<<20))
	return inProject(ctx, g.request.Path, func(ctx context.Context, env *tools.Env, abs string) error {
		g.request.Path = abs
		found, err := query(ctx, env, g.request)
		switch {
		case errors.Is(err, navigate.ErrNotFound):
			fmt.Fprintln(os.Stderr, "lean-ctx:", err)
			return exitCode(1)
		case err != nil:
			return err
		case g.asJSON:
			return answerJSON(env, g.tool, found.Data)
		}
		return answer(env, g.tool, found.Text)
	})
}
