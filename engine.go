// Package leanctx embeds lean-ctx in a Go program: semantic search, compressed
// reads and every other tool of the MCP server, in process and offline.
//
//	engine, err := leanctx.Open(".", leanctx.Options{})
//	defer engine.Close()
//	answer, err := engine.Compose(ctx, "where are retries capped?", leanctx.ComposeOptions{})
//
// This package and addon are the module's only stable API.
package leanctx

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/internal/tools"
)

// Options configure an engine. With the zero value it only reads, only below
// its root, and leaves nothing behind.
type Options struct {
	// DataDir keeps the index, the savings ledger and an optional config.toml between
	// runs. If it is empty, they go to a private temporary folder that Close removes.
	DataDir string
	// AllowWrite permits ctx_patch, ctx_edit and ctx_fill.
	AllowWrite bool
	// AllowExec permits ctx_shell and ctx_execute. What they run can write too.
	AllowExec bool
}

// Errors to test for with errors.Is. A missing file is fs.ErrNotExist.
var (
	ErrPath         = jail.ErrPath           // a path leaves the root, is secret, or is no regular file
	ErrNotPermitted = engine.ErrNotPermitted // a tool needs AllowWrite or AllowExec
	ErrUnknownTool  = tools.ErrUnknownTool
	ErrConflict     = tools.ErrConflict // an edit's file is no longer as it was read
	ErrClosed       = engine.ErrClosed
	ErrPanic        = engine.ErrPanic // a fault in a tool; the engine stays usable
)

// Engine serves one project. It is safe for concurrent use, and counts as one
// reader: what it has returned in full, it may later give as a stub or a delta.
type Engine struct {
	inner     *engine.Engine
	caller    string
	temporary string
}

// Open returns the engine of a folder. Nothing is indexed before the first search.
func Open(root string, options Options) (e *Engine, err error) {
	e = &Engine{caller: "sdk " + rand.Text()}
	dir, err := filepath.Abs(options.DataDir)
	if options.DataDir == "" {
		dir, err = os.MkdirTemp("", "lean-ctx-sdk-")
		e.temporary = dir
	} else if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("data folder: %w", err)
	}
	dirs := config.DirsIn(dir)
	e.inner, err = engine.Open(root, engine.Options{
		Dirs:       dirs,
		Settings:   func(root string) (*config.Settings, error) { return config.LoadFiles(dirs, root) },
		AllowWrite: options.AllowWrite,
		AllowExec:  options.AllowExec,
		Watch:      true,
	})
	if err != nil {
		_ = os.RemoveAll(e.temporary)
		return nil, err
	}
	return e, nil
}

// Root is the project's folder: absolute, and free of symbolic links.
func (e *Engine) Root() string { return e.inner.Root() }

// Close cancels the calls in progress, waits for them, and releases everything.
func (e *Engine) Close() error {
	e.inner.Close()
	return os.RemoveAll(e.temporary)
}

// Output is a tool's answer.
type Output struct {
	Text string
	// Failed is set when Text reports a failure, such as a command's non-zero exit.
	Failed bool
	// Mode is the mode that a read used.
	Mode ReadMode
	// OriginalTokens counts the plain text that this one call stands for, such
	// as the whole file. SavedTokens says how many fewer Text has, if any.
	OriginalTokens, SavedTokens int
}

// SavedPercent is SavedTokens as a share of OriginalTokens, from 0 to 100.
func (o Output) SavedPercent() float64 {
	return 100 * float64(o.SavedTokens) / float64(max(o.OriginalTokens, 1))
}

// Call runs any tool, with the arguments that it takes over MCP.
func (e *Engine) Call(ctx context.Context, name string, args map[string]any) (Output, error) {
	answer, err := e.call(ctx, name, args)
	if err != nil {
		return Output{}, err
	}
	out := Output{Text: answer.Text, Failed: answer.Failed, Mode: ReadMode(answer.Mode)}
	for _, source := range answer.Sources {
		out.OriginalTokens += tokens.Count(source.Text)
	}
	if delivered := tokens.Count(out.Text); out.OriginalTokens == 0 {
		out.OriginalTokens = delivered
	} else {
		out.SavedTokens = max(0, out.OriginalTokens-delivered)
	}
	return out, nil
}

func (e *Engine) call(ctx context.Context, name string, args map[string]any) (tools.Output, error) {
	return e.inner.Call(ctx, engine.Call{Tool: name, Args: args, Caller: e.caller})
}

// text is Call for those who need no token counts.
func (e *Engine) text(ctx context.Context, name string, args map[string]any) (string, error) {
	out, err := e.call(ctx, name, args)
	return out.Text, err
}
