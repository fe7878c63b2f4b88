package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/readers"
)

func readCommands() []*cobra.Command {
	return []*cobra.Command{readCommand(), outlineCommand(), diffCommand(), sessionCommand()}
}

// nearFile runs use in the project that holds a path, or in the current one if there is no such file.
func nearFile(ctx context.Context, path string, use func(context.Context, *tools.Env) error) error {
	if !exists(path) {
		path = ""
	}
	return inProject(ctx, path, func(ctx context.Context, env *tools.Env, _ string) error { return use(ctx, env) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func readCommand() *cobra.Command {
	var q readers.Request
	var mode string
	cmd := &cobra.Command{
		Use:   "read FILE... [MODE]",
		Short: "Show a file whole, as its structure, or as the part that a task needs",
		Long: `Show files, or the text of a ref: handle, in one of these modes:

  auto           one of the others, by the file's kind and size (the default)
  full           the text
  map            imports, users and API; a document's headings; the keys of JSON, YAML and TOML
  signatures     every definition, with its lines
  aggressive     the skeleton, without comments and deep blocks
  entropy        the lines that say the most
  task           the definitions that suit --task, and what they call
  reference      a handle in place of the text
  diff           the changes since the last read
  lines:N-M      some lines, numbered; commas select several. FILE:N-M does the same
  raw            into a pipe or a file, the exact bytes
  anchored[:N-M] lines with the hashes that ctx_patch takes

With LEAN_CTX_SESSION set to a conversation's name, a re-read gives only what has changed.`,
		Example: `  lean-ctx read store.go -m map
  lean-ctx read store.go --task "where is the lock released?"
  lean-ctx read store.go:20-41`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if last := paths[len(paths)-1]; len(paths) > 1 && mode == "" && !exists(last) && readers.IsMode(last) {
				mode, paths = last, paths[:len(paths)-1]
			}
			if mode != "" {
				if q.Mode, q.Ranges, err = readers.ParseMode(mode); err != nil {
					return err
				}
			}
			return nearFile(cmd.Context(), paths[0], func(ctx context.Context, env *tools.Env) error {
				if q.Mode == readers.Raw && !isTerminal(os.Stdout) {
					return printBytes(ctx, env, paths)
				}
				out, readErr := tools.Read(ctx, env, env.UserFiles(), paths, q)
				if out.Text != "" && !strings.HasSuffix(out.Text, "\n") && isTerminal(os.Stdout) {
					out.Text += "\n"
				}
				if _, err := os.Stdout.WriteString(out.Text); err != nil {
					return err
				}
				record(env, "ctx_read", out)
				return readErr
			})
		},
	}
	cmd.Flags().StringVarP(&mode, "mode", "m", "", "one of the modes above")
	completeFlag(cmd, "mode", strings.Split(strings.NewReplacer("N-M", "", "[:N-M]", "").Replace(readers.ModeNames), ", ")...)
	cmd.Flags().StringVar(&q.Task, "task", "", "what to look for in the file")
	cmd.Flags().BoolVar(&q.Fresh, "fresh", false, "send the text even if this session has had it")
	cmd.Flags().BoolVar(&q.Fresh, "no-cache", false, "the same as --fresh")
	cmd.Flags().Float64Var(&q.Aggressiveness, "aggressiveness", 0, "the share of tokens to drop, up to 1, in aggressive, entropy and task")
	cmd.Flags().StringArrayVar(&q.Protect, "protect", nil, "in those modes, keep the lines that hold this `text`")
	return cmd
}

// printBytes is for programs, so it neither redacts nor frames.
func printBytes(ctx context.Context, env *tools.Env, paths []string) error {
	files, call := env.UserFiles(), savings.Call{Tool: "ctx_read", Request: request()}
	defer func() { env.Record(call) }()
	for _, path := range paths {
		f, err := files.Open(ctx, path)
		if err == nil {
			_, err = os.Stdout.Write(f.Bytes())
		}
		if err != nil {
			return err
		}
		call.Unchanged, call.Sources = call.Unchanged+int64(len(f.Text)), append(call.Sources, tools.SourceOf(f, "", savings.Whole))
	}
	return nil
}

func outlineCommand() *cobra.Command {
	var filter readers.Filter
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "outline PATH",
		Short:   "List the definitions of a file or a folder",
		Example: "  lean-ctx outline store.go\n  lean-ctx outline internal --kind fn --match flush",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return nearFile(cmd.Context(), args[0], func(ctx context.Context, env *tools.Env) error {
				o, err := tools.Outline(ctx, env, env.UserFiles(), args[0], filter)
				switch {
				case err != nil:
				case asJSON:
					err = answerJSON(env, "ctx_outline", o.Data())
				default:
					text := o.String()
					err = answer(env, "ctx_outline", text, o.Sources(text)...)
				}
				if err == nil && o.Empty() {
					return exitCode(1)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&filter.Kind, "kind", "", "only this kind: fn, method, class, struct, interface, trait, enum, type, impl, const, ...")
	cmd.Flags().StringVar(&filter.Match, "match", "", "only names that hold this, in any letter case")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Show the lines that differ between two files",
		Example: "  lean-ctx diff store.go.orig store.go",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return nearFile(cmd.Context(), args[1], func(ctx context.Context, env *tools.Env) (err error) {
				var files [2]*readers.File
				for i, path := range args {
					if files[i], err = env.UserFiles().Open(ctx, path); err != nil {
						return err
					}
				}
				return answer(env, "diff", fmt.Sprintf("diff %s %s\n%s", args[0], args[1], readers.Compare(files[0], files[1])))
			})
		},
	}
}

func sessionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "session {task TEXT | show | reset}",
		Short:   "Set the default task of reads, show what has been read, or reset both",
		Example: `  lean-ctx session task "fix the lock's timeout"`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			call := engine.Call{Tool: "ctx_session", Args: map[string]any{"action": args[0]}, Caller: caller()}
			if len(args) == 2 {
				call.Args["task"] = args[1]
			}
			e, _, err := openProject(cmd.Context(), "", engine.UserOptions())
			if err != nil {
				return err
			}
			defer e.Close()
			out, err := e.Call(cmd.Context(), call)
			if err != nil {
				return err
			}
			return printText(out.Text)
		},
	}
}
