package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/shell"
)

func shellTools() []*Tool {
	return []*Tool{{
		Name:        "ctx_shell",
		Description: "Run a bash command; noise is dropped from its output. cwd is remembered.",
		Params: []Param{
			{Name: "command", Type: String},
			{Name: "cwd", Type: String},
			{Name: "raw", Type: Boolean},
			{Name: "timeout_ms", Type: Integer},
			{Name: "run_in_background", Type: Boolean},
			{Name: "job_id", Type: String},
			{Name: "background_action", Type: String, Enum: []string{"status", "cancel"}},
			{Name: "env", Type: Object, Hidden: true},
			{Name: "inline", Type: Boolean, Hidden: true},
		},
		Gate:    Exec,
		Profile: Minimal,
		Run:     runShell,
	}, {
		Name:        "ctx_expand",
		Description: "Open a ref: handle to see output that was left out.",
		Params: []Param{
			{Name: "id", Type: String, Required: true},
			{Name: "search", Type: String},
			{Name: "start_line", Type: Integer},
			{Name: "end_line", Type: Integer},
			{Name: "head", Type: Integer, Hidden: true},
			{Name: "tail", Type: Integer, Hidden: true},
			{Name: "offset", Type: Integer, Hidden: true},
		},
		Profile: Standard,
		Run:     runExpand,
	}, {
		Name:        "ctx_execute",
		Description: "Run code in the project's root and return what it prints: one snippet, a batch of items, or the file at path.",
		Params: append(codeParams(false), []Param{
			{Name: "action", Type: String, Enum: []string{"code", "batch", "file"}, Hidden: true},
			{Name: "items", Type: Objects, Description: "Each {language, code}"},
			{Name: "path", Type: String},
			{Name: "intent", Type: String, Description: "Words whose lines to keep from long output"},
			{Name: "timeout", Type: Integer, Description: "Seconds, default 30"},
		}...),
		Gate:    Exec,
		Profile: Power,
		Run:     runExecute,
	}}
}

func codeParams(required bool) []Param {
	return []Param{{Name: "language", Type: String, Enum: shell.Languages(), Required: required}, {Name: "code", Type: String, Required: required}}
}

type shellState struct{ runner *shell.Runner }

func newShellState(string, config.Dirs) shellState { return shellState{&shell.Runner{}} }

func shellEnv(env *Env) shell.Env {
	return shell.Env{Settings: env.Settings, Redactor: env.Redactor, Handles: env.Handles, Jail: env.Jail, Caller: env.Caller, MaxBytes: env.MaxBytes}
}

func runShell(ctx context.Context, env *Env, args Args) (Output, error) {
	command, job, timeout := args.String("command"), args.String("job_id"), duration(args.Int("timeout_ms"), time.Millisecond)
	var result shell.Result
	var err error
	switch {
	case job != "" && args.String("background_action") == "cancel":
		result, err = env.runner.Cancel(job)
		out := commandOutput(result)
		out.Failed = false // it ended as it was asked to
		return out, err
	case job != "":
		result, err = env.runner.Status(ctx, job, timeout)
	case strings.TrimSpace(command) == "":
		err = errors.New("ctx_shell needs a command, or the job_id of one that is running")
	default:
		result, err = env.runner.Run(ctx, shellEnv(env), shell.Request{
			Command: command, Dir: args.String("cwd"), Variables: variables(args.Object("env")), Timeout: timeout,
			Raw: args.Bool("raw") || args.Bool("inline"), Background: args.Bool("run_in_background"),
		})
	}
	if err != nil {
		return Output{}, err
	}
	return commandOutput(result), nil
}

// duration does not overflow, so that the runner can refuse a timeout that is too long.
func duration(n int, unit time.Duration) time.Duration {
	return time.Duration(max(min(n, 1<<30), -1)) * unit
}

func variables(object map[string]any) map[string]string {
	values := make(map[string]string, len(object))
	for name, value := range object {
		text, ok := value.(string)
		if !ok {
			encoded, _ := json.Marshal(value) // it came from JSON
			text = string(encoded)
		}
		values[name] = text
	}
	return values
}

func commandOutput(result shell.Result) Output {
	status := ""
	switch {
	case result.Job != "":
		status = fmt.Sprintf("[running: ctx_shell job_id=%s gives its new output, and waits up to timeout_ms for its end]", result.Job)
	case result.TimedOut:
		status = fmt.Sprintf("[timed out]\n[exit:%d]", result.Exit)
	case result.Exit != 0 || result.Output == "":
		status = fmt.Sprintf("[exit:%d]", result.Exit)
	}
	if status != "" && result.Output != "" && !strings.HasSuffix(result.Output, "\n") {
		status = "\n" + status
	}
	out := Output{Text: result.Output + status, Failed: result.Exit != 0}
	if result.Job == "" || result.Usage.Baseline != "" {
		out.Sources = append(out.Sources, result.Usage.Source())
	}
	return out
}

const maxBatch = 20

func runExecute(ctx context.Context, env *Env, args Args) (out Output, err error) {
	codes, err := codesOf(env, args)
	if err != nil {
		return out, err
	}
	shared := shellEnv(env)
	shared.MaxBytes = cmp.Or(env.MaxBytes, 30_000) / len(codes)
	for i, code := range codes {
		code.Intent, code.Timeout = args.String("intent"), duration(args.Int("timeout"), time.Second)
		result, err := env.runner.Execute(ctx, shared, code)
		if err != nil && (len(codes) == 1 || ctx.Err() != nil) {
			return out, err
		}
		one := commandOutput(result)
		if err != nil { // what has run already must still be reported
			one = Output{Text: err.Error(), Failed: true}
		}
		if len(codes) > 1 {
			one.Text = fmt.Sprintf("-- %d: %s --\n%s\n", i+1, code.Language, strings.TrimSuffix(one.Text, "\n"))
		}
		out = Output{Text: out.Text + one.Text, Failed: out.Failed || one.Failed, Sources: append(out.Sources, one.Sources...)}
	}
	return out, nil
}

func codesOf(env *Env, args Args) (codes []shell.Code, err error) {
	items, path, text := args.Objects("items"), args.String("path"), args.String("code")
	switch {
	case len(items) > maxBatch:
		return nil, fmt.Errorf("a batch has at most %d items", maxBatch)
	case len(items) > 0:
		for i, raw := range items {
			item, err := CheckArgs(fmt.Sprint("item ", i+1), codeParams(true), raw)
			if err != nil {
				return nil, err
			}
			codes = append(codes, shell.Code{Language: item.String("language"), Text: item.String("code")})
		}
		return codes, nil
	case path != "" && text == "":
		file, err := env.Jail.Resolve(path)
		return []shell.Code{{Language: args.String("language"), File: file}}, err
	case text != "" && path == "":
		return []shell.Code{{Language: args.String("language"), Text: text}}, nil
	}
	return nil, errors.New("ctx_execute needs one of code (with language), items or path")
}
