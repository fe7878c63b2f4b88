package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Call is one use of a tool.
type Call struct {
	Tool string
	Args map[string]any
	// Caller and MaxBytes are as in tools.Env.
	Caller   string
	MaxBytes int
}

// Call runs a tool, and records its answer or its error in the ledger.
func (e *Engine) Call(ctx context.Context, call Call) (out tools.Output, err error) {
	tool, err := tools.Find(call.Tool)
	if err != nil {
		return out, err
	}
	err = e.Use(ctx, func(ctx context.Context, env *tools.Env) (err error) {
		env.Caller, env.MaxBytes = call.Caller, call.MaxBytes
		out, err = e.run(ctx, env, tool, call.Args)
		out.Text = env.Redactor.Redact(out.Text)
		request, _ := json.Marshal(call.Args) // only counted
		answer := savings.Call{Tool: tool.Name, Request: string(request), Text: out.Text, Sources: out.Sources}
		if err != nil {
			err = redactedError{env.Redactor.Redact(err.Error()), err}
			answer.Text, answer.Sources = err.Error(), nil
		}
		env.Record(answer)
		return err
	})
	return out, err
}

func (e *Engine) run(ctx context.Context, env *tools.Env, tool *tools.Tool, raw map[string]any) (out tools.Output, err error) {
	switch {
	case tool.Gate == tools.Write && !e.options.AllowWrite:
		return out, fmt.Errorf("%w: %s needs AllowWrite", ErrNotPermitted, tool.Name)
	case tool.Gate == tools.Exec && !e.options.AllowExec:
		return out, fmt.Errorf("%w: %s needs AllowExec", ErrNotPermitted, tool.Name)
	}
	args, err := tool.Check(raw)
	if err != nil {
		return out, err
	}
	return tool.Run(ctx, env, args)
}

// Record adds to the ledger an answer that did not come from Call.
func (e *Engine) Record(ctx context.Context, call savings.Call) {
	_ = e.Use(ctx, func(_ context.Context, env *tools.Env) error { env.Record(call); return nil })
}

type redactedError struct {
	text  string
	cause error
}

func (e redactedError) Error() string { return e.text }
func (e redactedError) Unwrap() error { return e.cause }

// Search returns ranked hits as data. The path may be empty.
func (e *Engine) Search(ctx context.Context, path string, request retrieval.Request) (result *retrieval.Result, err error) {
	err = e.Use(ctx, func(ctx context.Context, env *tools.Env) (err error) {
		result, err = tools.Search(ctx, env, path, request)
		return err
	})
	return result, err
}
