package main

import (
	"os"
	"strings"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/tools"
)

// request is what an agent wrote to run this command.
func request() string { return strings.Join(os.Args[1:], " ") }

// record adds a command's answer to the ledger, under the name of the tool that does the same.
func record(env *tools.Env, tool string, out tools.Output) {
	env.Record(savings.Call{Tool: tool, Request: request(), Text: out.Text, Sources: out.Sources})
}

// answer prints text and records it.
func answer(env *tools.Env, tool, text string, sources ...savings.Source) error {
	defer record(env, tool, tools.Output{Text: text, Sources: sources})
	return printText(text)
}

// answerJSON claims no saving, since its reader is a program.
func answerJSON(env *tools.Env, tool string, value any) error {
	var text strings.Builder
	if err := writeJSON(&text, value); err != nil {
		return err
	}
	return answer(env, tool, text.String())
}

// recordAlone is for commands that open no engine. It loads the settings if they are nil.
func recordAlone(settings *config.Settings, call savings.Call) {
	if settings == nil {
		var err error
		if settings, err = loadSettings(); err != nil {
			return // they may have turned the ledger off
		}
	}
	call.Request = request()
	savings.Record(config.UserDirs(), settings, call)
}
