package main

import (
	"context"
	"os"

	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tools"
)

// openProject opens the project that a path is in, or the current one if path
// is empty. It also returns the path made absolute, or "" for the whole project.
func openProject(ctx context.Context, path string, options engine.Options) (*engine.Engine, string, error) {
	root, abs, err := engine.Locate(ctx, path)
	if err != nil {
		return nil, "", err
	}
	options.Command = true
	if isTerminal(os.Stderr) {
		options.Progress = progress()
	}
	e, err := engine.Open(root, options)
	return e, abs, err
}

// inProject runs use as a tool would run in the project of a path. See openProject.
func inProject(ctx context.Context, path string, use func(ctx context.Context, env *tools.Env, abs string) error) error {
	return inProjectWith(ctx, path, engine.UserOptions(), use)
}

func inProjectWith(ctx context.Context, path string, options engine.Options, use func(context.Context, *tools.Env, string) error) error {
	e, abs, err := openProject(ctx, path, options)
	if err != nil {
		return err
	}
	defer e.Close()
	return e.Use(ctx, func(ctx context.Context, env *tools.Env) error {
		env.Caller = caller()
		return use(ctx, env, abs)
	})
}

// caller names the conversation that a command belongs to, if the user has.
func caller() string {
	if session := os.Getenv("LEAN_CTX_SESSION"); session != "" {
		return "session " + session
	}
	return ""
}
