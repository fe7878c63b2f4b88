package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/compose"
	"github.com/leanctx/lean-ctx/internal/textfile"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
)

func searchCommands() []*cobra.Command {
	return []*cobra.Command{composeCommand(), semanticSearchCommand()}
}

const pathUsage = "search this folder or file, in whichever project it is"

func composeCommand() *cobra.Command {
	var path string
	var budget int
	var remote remoteFlag
	var repos []string
	cmd := &cobra.Command{
		Use:   "compose TASK",
		Short: "Answer a question with ranked places and the best code, within a budget",
		Example: `  lean-ctx compose "where are retries capped?"
  lean-ctx compose --budget 4000 - < bug-report.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			task, err := queryText(args)
			if err != nil {
				return err
			}
			if budget == 0 {
				return errors.New("the budget is 0: leave it out for the default")
			}
			return remote.search(cmd.Context(), path, retrieval.Request{Repos: repos}, func(ctx context.Context, env *tools.Env, abs string) error {
				text, err := tools.Compose(ctx, env, task, abs, budget, repos)
				if err != nil {
					return err
				}
				return answer(env, "ctx_compose", text)
			})
		},
	}
	cmd.Flags().StringVarP(&path, "path", "p", "", pathUsage)
	cmd.Flags().IntVar(&budget, "budget", compose.DefaultBudget, "the most tokens to print")
	cmd.Flags().StringSliceVar(&repos, "repo", nil, repoUsage)
	remote.addTo(cmd)
	return cmd
}

func semanticSearchCommand() *cobra.Command {
	var request retrieval.Request
	var path, related string
	var asJSON bool
	var remote remoteFlag
	cmd := &cobra.Command{
		Use:     "semantic-search QUERY",
		Aliases: []string{"search", "search-code"},
		Short:   "Rank definitions by what they mean",
		Example: `  lean-ctx search "where do we validate auth tokens?"
  lean-ctx search --lang go -k 3 --json "retry with backoff"
  lean-ctx search --related auth/jwt.go:22`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.Text != "" {
				args = append([]string{request.Text}, args...)
			}
			if request.Text, err = queryText(args); err != nil {
				return err
			}
			if request.Limit < 1 || request.Limit > retrieval.MaxLimit {
				return fmt.Errorf("--top-k is %d: use 1 to %d", request.Limit, retrieval.MaxLimit)
			}
			if related != "" && len(remote)+len(request.Repos) == 0 {
				request.Repos = []string{tools.ThisProject}
			} else if related != "" {
				return errors.New("--related works on the project's own index only")
			}
			return remote.search(cmd.Context(), path, request, func(ctx context.Context, env *tools.Env, abs string) error {
				if related != "" {
					if request.Like, err = location(env, related); err != nil {
						return err
					}
				}
				result, err := tools.Search(ctx, env, abs, request)
				if err != nil {
					return err
				}
				if asJSON {
					return answerJSON(env, "ctx_semantic_search", jsonHits(result))
				}
				return answer(env, "ctx_semantic_search", compose.List(result, 0))
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&request.Text, "query", "q", "", "the query, in place of an argument")
	flags.StringVarP((*string)(&request.Mode), "mode", "m", string(retrieval.Hybrid), "hybrid, bm25 or dense")
	completeFlag(cmd, "mode", string(retrieval.Hybrid), string(retrieval.BM25), string(retrieval.Dense))
	flags.IntVarP(&request.Limit, "top-k", "k", retrieval.DefaultLimit, "how many hits, up to 100")
	flags.StringVarP(&path, "path", "p", "", pathUsage)
	flags.StringSliceVar(&request.Filter.Languages, "lang", nil, "only this language; may be repeated")
	flags.StringVar(&request.Filter.Glob, "glob", "", "only files that match this glob")
	flags.StringVar(&related, "related", "", "find code like the definition at `FILE:LINE`")
	flags.BoolVar(&request.Explain, "explain", false, "show what each signal adds to each hit's score")
	flags.BoolVar(&asJSON, "json", false, "print an array of hits")
	flags.StringSliceVar(&request.Repos, "repo", nil, repoUsage)
	remote.addTo(cmd)
	return cmd
}

// queryText joins the arguments, or reads standard input for "-".
func queryText(args []string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, 4*retrieval.MaxQueryBytes))
	text, _ := textfile.Decode(data)
	return string(text), err
}

// location takes a file as a hit names it, or relative to the current folder.
func location(env *tools.Env, text string) (*retrieval.Location, error) {
	colon := strings.LastIndexByte(text, ':')
	first, _, _ := strings.Cut(text[colon+1:], "-")
	line, err := strconv.Atoi(first)
	if colon < 1 || err != nil {
		return nil, fmt.Errorf("--related takes FILE:LINE, not %q", text)
	}
	file := text[:colon]
	if abs, err := filepath.Abs(file); err == nil {
		if abs, err = filepath.EvalSymlinks(abs); err == nil {
			file = env.Relative(abs)
		}
	}
	return &retrieval.Location{Path: file, Line: line}, nil
}

type jsonHit struct {
	retrieval.Hit
	Source retrieval.Mode `json:"source"`
	Weak   bool           `json:"weak,omitempty"`
}

func jsonHits(result *retrieval.Result) []jsonHit {
	hits := make([]jsonHit, len(result.Hits))
	for i, hit := range result.Hits {
		hits[i] = jsonHit{hit, result.Request.Mode, result.Weak}
	}
	return hits
}
