package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval"
)

func sessionTool() *Tool {
	return &Tool{
		Name:        "ctx_session",
		Description: "Set the default task of reads, show what has been read, or reset both.",
		Params: []Param{
			{Name: "action", Type: String, Required: true, Enum: []string{"task", "show", "reset"}},
			{Name: "task", Type: String},
			{Name: "value", Type: String, Hidden: true},
		},
		Profile: Standard,
		Run:     runSession,
	}
}

func runSession(_ context.Context, env *Env, args Args) (Output, error) {
	switch args.String("action") {
	case "task":
		if !args.Has("task") && !args.Has("value") {
			return Output{}, errors.New(`the task action needs the argument "task"; an empty one clears it`)
		}
		task := strings.TrimSpace(args.String("task") + " " + args.String("value"))
		if len(task) > retrieval.MaxQueryBytes {
			return Output{}, errors.New("the task is over 1 MiB: send the part that matters")
		}
		if env.cache.SetTask(env.Caller, env.Redactor.Redact(task)); task == "" {
			return Output{Text: "The task is cleared."}, nil
		}
		return Output{Text: "The task is set."}, nil
	case "reset":
		env.cache.Reset(env.Caller)
		return Output{Text: "The task and the reads are forgotten."}, nil
	}
	return Output{Text: describeSession(env)}, nil
}

const maxListedReads = 100

func describeSession(env *Env) string {
	var b strings.Builder
	if task := env.cache.Task(env.Caller); task != "" {
		b.WriteString("task: " + readers.Cut(strings.Join(strings.Fields(task), " "), 300) + "\n")
	}
	if env.Caller == "" || !env.Settings.Stubs() {
		b.WriteString("Re-reads are sent whole: the caller is unknown, or the settings say so.\n")
	}
	entries := env.cache.Entries(env.Caller)
	fmt.Fprintf(&b, "files read: %d\n", len(entries))
	for _, e := range entries[:min(len(entries), maxListedReads)] {
		fmt.Fprintf(&b, "%s ×%d, last as %s\n", readers.Printable(e.Path), e.Reads, e.Mode)
	}
	if len(entries) > maxListedReads {
		fmt.Fprintf(&b, "+%d more\n", len(entries)-maxListedReads)
	}
	return b.String()
}
