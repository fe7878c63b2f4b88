package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/leanctx/lean-ctx/compose"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

func graphTools() []*Tool {
	limit := Param{Name: "limit", Type: Integer, Description: "Rows, default 40"}
	return []*Tool{{
		Name:        "ctx_symbol",
		Description: "Show a definition by name (or part of one), with what it implements and what implements it.",
		Params: []Param{
			{Name: "name", Type: String, Required: true, Description: "Name, Type.Method or path:line"},
			{Name: "file", Type: String},
			{Name: "kind", Type: String, Description: "fn, class, struct, ..."},
		},
		Profile: Standard,
		Run: navigating(func(ctx context.Context, env *Env, args Args) (Navigation, error) {
			return Symbol(ctx, env, GraphRequest{Name: args.String("name"), Path: args.String("file"), Kind: args.String("kind")})
		}),
	}, {
		Name:        "ctx_callgraph",
		Description: "A symbol's callers or callees, resolved by type; a trace of calls from one symbol to another; or the risk of changing one.",
		Params: []Param{
			{Name: "action", Type: String, Required: true, Enum: []string{"callers", "callees", "trace", "risk"}},
			{Name: "symbol", Type: String, Description: "Name, Type.Method or path:line"},
			{Name: "file", Type: String},
			{Name: "depth", Type: Integer},
			{Name: "from", Type: String},
			{Name: "to", Type: String},
			limit,
		},
		Profile: Standard,
		Run:     navigating(runCallgraph),
	}, {
		Name:        "ctx_impact",
		Description: "What a change affects, and the tests to run: analyze takes a file, folder or symbol; diff starts from the uncommitted changes.",
		Params: []Param{
			{Name: "action", Type: String, Enum: []string{"analyze", "diff"}},
			{Name: "path", Type: String},
			{Name: "depth", Type: Integer},
			limit,
			{Name: "format", Type: String, Enum: []string{"text", "json"}, Hidden: true},
		},
		Profile: Standard,
		Run: navigating(func(ctx context.Context, env *Env, args Args) (Navigation, error) {
			if args.String("action") == "diff" {
				return ImpactOfChanges(ctx, env, graphRequest(args, "", args.String("path")))
			}
			return Impact(ctx, env, graphRequest(args, args.String("path"), ""))
		}),
	}, {
		Name:        "ctx_graph",
		Description: "The files that a file uses, those that use it, and its tests.",
		Params: []Param{
			{Name: "path", Type: String, Required: true},
			{Name: "action", Type: String, Enum: []string{"related", "neighbors", "impact"}, Hidden: true},
			limit,
		},
		Profile: Power,
		Run: navigating(func(ctx context.Context, env *Env, args Args) (Navigation, error) {
			if args.String("action") == "impact" {
				return Impact(ctx, env, graphRequest(args, args.String("path"), ""))
			}
			return related(ctx, env, graphRequest(args, "", args.String("path")))
		}),
	}}
}

func graphRequest(args Args, name, path string) GraphRequest {
	q := GraphRequest{Name: name, Path: path, Depth: args.Int("depth"), Limit: compose.DefaultRows}
	if args.Has("limit") {
		q.Limit = args.Int("limit")
	}
	return q
}

// navigating makes a handler that answers in text, within what the client shows.
func navigating(ask func(context.Context, *Env, Args) (Navigation, error)) func(context.Context, *Env, Args) (Output, error) {
	return func(ctx context.Context, env *Env, args Args) (Output, error) {
		answer, err := ask(ctx, env, args)
		if err != nil {
			return Output{}, err
		}
		if args.String("format") == "json" {
			encoded, _ := json.Marshal(answer.Data) // plain data
			answer.Text = string(encoded)
		}
		if env.MaxBytes > 0 {
			answer.Text, err = env.reader().Clip(answer.Text, env.MaxBytes)
		}
		return Output{Text: answer.Text}, err
	}
}

func runCallgraph(ctx context.Context, env *Env, args Args) (Navigation, error) {
	action := args.String("action")
	q := graphRequest(args, cmp.Or(args.String("symbol"), args.String("from")), args.String("file"))
	switch {
	case action == "trace" && (q.Name == "" || args.String("to") == ""):
		return Navigation{}, errors.New("trace needs from and to")
	case q.Name == "":
		return Navigation{}, errors.New(cmp.Or(action, "ctx_callgraph") + " needs a symbol, such as Verify or Store.Get")
	case action == "callees":
		return Callees(ctx, env, q)
	case action == "trace":
		return q.aboutName(ctx, env, 1, func(n *navigate.Navigator, from navigate.Query, _ int) (Navigation, error) {
			to := navigate.Query{Name: args.String("to"), Within: from.Within}
			if err := to.Check(); err != nil {
				return Navigation{}, err
			}
			calls, err := n.Trace(from, to)
			return Navigation{Text: compose.Trace(n, calls)}, err
		})
	case action == "risk":
		return q.aboutName(ctx, env, navigate.MaxDepth, func(n *navigate.Navigator, query navigate.Query, depth int) (Navigation, error) {
			risk, err := n.Risk(query, depth)
			if err != nil {
				return Navigation{}, err
			}
			return Navigation{Text: compose.Risk(risk)}, nil
		})
	}
	return Callers(ctx, env, q)
}
