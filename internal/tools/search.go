package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leanctx/lean-ctx/compose"
	"github.com/leanctx/lean-ctx/retrieval"
)

func searchTools() []*Tool {
	return []*Tool{{
		Name:        "ctx_compose",
		Description: "Start here. For a question, task or pasted error, returns ranked places, the best code, its callers and tests.",
		Params: []Param{
			{Name: "task", Type: String, Required: true},
			{Name: "path", Type: String, Description: "Folder to search"},
			{Name: "budget", Type: Integer, Description: "Tokens, default 1500"},
			reposParam,
		},
		Profile: Minimal,
		Run:     runCompose,
	}, {
		Name:        "ctx_semantic_search",
		Description: "List definitions ranked by meaning, when you know the idea but not the name. find_related lists code like that at file_path and line.",
		Params: []Param{
			{Name: "query", Type: String},
			{Name: "path", Type: String},
			{Name: "top_k", Type: Integer},
			{Name: "mode", Type: String, Enum: []string{string(retrieval.Hybrid), string(retrieval.BM25), string(retrieval.Dense)}},
			{Name: "languages", Type: Strings},
			{Name: "path_glob", Type: String},
			{Name: "action", Type: String, Enum: []string{"search", "find_related", "reindex"}},
			{Name: "file_path", Type: String},
			{Name: "line", Type: Integer},
			reposParam,
		},
		Profile: Standard,
		Run:     runSemanticSearch,
	}}
}

// Search answers a request within a path, which may be empty.
func Search(ctx context.Context, env *Env, path string, request retrieval.Request) (result *retrieval.Result, err error) {
	err = search(ctx, env, path, request, func(_ retrieval.Source, r *retrieval.Result) error {
		result = r
		return nil
	})
	return result, err
}

// search calls use with the result, while its source is still open.
func search(ctx context.Context, env *Env, path string, request retrieval.Request, use func(retrieval.Source, *retrieval.Result) error) error {
	request, err := request.Checked() // before any index is built
	if err != nil {
		return err
	}
	if AsksTeam(env.Settings.Remote, request) {
		return searchTeam(ctx, env, path, request, use)
	}
	scope, err := env.Scope(path)
	if err != nil {
		return err
	}
	request.Filter.Within = scope.Within
	return scope.Fresh(ctx, func(local retrieval.Local) error {
		source, err := scope.Source(ctx, local, request)
		if err != nil {
			return err
		}
		result, err := retrieval.Search(source, request, env.Redactor.RedactRange)
		if err != nil {
			return err
		}
		result.Root = scope.Root
		return use(local, result)
	})
}

// Compose answers a task within a budget of tokens. Zero means the default.
func Compose(ctx context.Context, env *Env, task, path string, budget int, repos []string) (text string, err error) {
	if strings.TrimSpace(task) == "" {
		return "", errors.New("the task is empty: say what to look for")
	}
	if budget, err = compose.CheckBudget(budget); err != nil {
		return "", err
	}
	err = search(ctx, env, path, retrieval.Request{Text: task, Limit: compose.Hits(budget), Repos: repos}, func(source retrieval.Source, r *retrieval.Result) error {
		text, err = compose.Answer(source, r, compose.Options{Budget: budget, MaxBytes: env.MaxBytes, Redact: env.Redactor.RedactRange})
		return err
	})
	return text, err
}

func runCompose(ctx context.Context, env *Env, args Args) (Output, error) {
	if args.Has("budget") && args.Int("budget") == 0 {
		return Output{}, errors.New("the budget is 0: leave it out for the default")
	}
	text, err := Compose(ctx, env, args.String("task"), args.String("path"), args.Int("budget"), args.Strings("repos"))
	return Output{Text: text}, err
}

func runSemanticSearch(ctx context.Context, env *Env, args Args) (out Output, err error) {
	request := retrieval.Request{
		Text:   args.String("query"),
		Mode:   retrieval.Mode(args.String("mode")),
		Limit:  args.Int("top_k"),
		Repos:  args.Strings("repos"),
		Filter: retrieval.Filter{Languages: args.Strings("languages"), Glob: args.String("path_glob")},
	}
	if args.Has("top_k") && request.Limit == 0 {
		return out, fmt.Errorf("top_k is 0: use 1 to %d", retrieval.MaxLimit)
	}
	switch args.String("action") {
	case "reindex":
		err = env.Project.Fresh(ctx, func(local retrieval.Local) error {
			out.Text = fmt.Sprintf("The index is up to date: %d files. Every search refreshes it.", local.Stats().Files)
			return nil
		})
		return out, err
	case "find_related":
		if !args.Has("file_path") || !args.Has("line") {
			return out, errors.New("find_related needs file_path and line")
		}
		abs, err := env.Jail.Resolve(args.String("file_path"))
		if err != nil {
			return out, err
		}
		request.Like = &retrieval.Location{Path: env.Relative(abs), Line: args.Int("line")}
	}
	result, err := Search(ctx, env, args.String("path"), request)
	if err != nil {
		return out, err
	}
	return Output{Text: compose.List(result, env.MaxBytes)}, nil
}
