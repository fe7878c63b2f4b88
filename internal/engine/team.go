package engine

import (
	"context"
	"fmt"

	"github.com/leanctx/lean-ctx/index/remote"
	"github.com/leanctx/lean-ctx/internal/git"
	"github.com/leanctx/lean-ctx/internal/tools"
)

// Push sends what is committed at HEAD to the team's index. An empty name means that of the origin.
func (e *Engine) Push(ctx context.Context, name string, full bool) (pushed *remote.Pushed, err error) {
	err = e.Use(ctx, func(ctx context.Context, env *tools.Env) error {
		cluster, err := env.Cluster()
		if err != nil {
			return err
		}
		exclude, err := exclusions(env.Root(), env.Settings.Index)
		if err != nil {
			return err
		}
		pushed, err = cluster.Push(ctx, remote.Push{
			Root: e.root, Repo: name, Full: full, Exclude: exclude, Progress: e.options.Progress,
			Secrets: outgoing(env.Settings.SecretDetection),
		})
		return err
	})
	return pushed, err
}

// Remove takes a repository out of the team's index. An empty name means the project's own, as in Push.
func (e *Engine) Remove(ctx context.Context, name string) (removed string, err error) {
	err = e.Use(ctx, func(ctx context.Context, env *tools.Env) error {
		cluster, err := env.Cluster()
		if err != nil {
			return err
		}
		if removed = name; name == "" {
			if removed, err = git.Name(ctx, e.root); err != nil {
				return fmt.Errorf("name the repository with --repo: %w", err)
			}
		}
		return cluster.Remove(ctx, removed)
	})
	return removed, err
}
