package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/compose"
	"github.com/leanctx/lean-ctx/readers"
)

func fillTool() *Tool {
	return &Tool{
		Name:        "ctx_fill",
		Description: "Fit several files into a token budget, the most relevant to task in most detail.",
		Params: []Param{
			{Name: "paths", Type: Strings, Required: true},
			{Name: "budget", Type: Integer, Required: true},
			{Name: "task", Type: String},
		},
		Gate:     Write, // as the SDK promises, though it only reads
		ReadOnly: true,
		Profile:  Standard,
		Run:      runFill,
	}
}

func runFill(ctx context.Context, env *Env, args Args) (out Output, err error) {
	paths, budget := args.Strings("paths"), args.Int("budget")
	if len(paths) == 0 || len(paths) > maxPaths {
		return out, fmt.Errorf("give 1 to %d paths", maxPaths)
	}
	if budget < 1 || budget > compose.MaxBudget {
		return out, fmt.Errorf("the budget is %d: use 1 to %d tokens", budget, compose.MaxBudget)
	}
	files, failed := openAll(ctx, env, paths)
	if err := ctx.Err(); err != nil || len(files) == 0 {
		return out, cmp.Or(err, failed)
	}
	options := compose.FillOptions{Budget: budget, MaxBytes: env.MaxBytes, Task: cmp.Or(strings.TrimSpace(args.String("task")), env.cache.Task(env.Caller))}
	if failed != nil {
		options.Note = failed.Error() + "\n"
	}
	text, parts, err := compose.Fill(files, options)
	for _, part := range parts {
		env.cache.Record(env.Caller, part.File, part.View)
		out.addView(part.File, part.View)
	}
	out.Text, out.Mode = text, ""
	return out, err
}

// maxFillBytes bounds the text that one call holds and parses.
const maxFillBytes = 32 << 20

// openAll opens each file once. The error names those that it could not.
func openAll(ctx context.Context, env *Env, paths []string) (files []*readers.File, failed error) {
	size := 0
	for _, name := range paths {
		f, err := env.Files().Open(ctx, name)
		if err == nil {
			err = f.CheckSize()
		}
		switch {
		case err != nil:
			failed = errors.Join(failed, err)
		case size+len(f.Text) > maxFillBytes:
			return nil, fmt.Errorf("the files are over %d MiB together: give fewer", maxFillBytes>>20)
		case !slices.ContainsFunc(files, func(other *readers.File) bool { return other.Path == f.Path }):
			files, size = append(files, f), size+len(f.Text)
		}
	}
	return files, failed
}
