package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/shell"
)

func shellCommands() []*cobra.Command {
	return slices.Concat([]*cobra.Command{
		runCommand(shell.Compressed, &cobra.Command{
			Use:   "exec [--raw] COMMAND",
			Short: "Run a command and compress its output (also: -c)",
			Long: `Run a command in bash, drop the noise from its output and redact secrets.
What was dropped gets a handle, which "lean-ctx read" opens. A file gets the exact bytes.
The exit code is the command's own, or 126 if the allowlist refuses it.`,
			Example: `  lean-ctx -c "go test ./..."
  lean-ctx -c "cargo test" --raw`,
		}),
		runCommand(shell.Raw, &cobra.Command{
			Use:     "raw COMMAND",
			Aliases: []string{"bypass"},
			Short:   "Run a command without compression; the allowlist and redaction still apply",
			Example: `  lean-ctx raw "go test -v ./..."`,
		}),
		runCommand(shell.Tracked, &cobra.Command{
			Use:     "track COMMAND",
			Short:   "Run a command with its output untouched, and count it (also: -t)",
			Example: `  lean-ctx -t "cargo build"`,
		}),
	}, setupCommands(), settingsCommands())
}

// shellArgs turns the flags that are really commands into commands.
func shellArgs(args []string) []string {
	if len(args) > 1 && args[0] == "--raw" && args[1] == "-c" {
		return append([]string{"raw"}, args[2:]...)
	}
	if len(args) > 0 {
		args[0] = cmp.Or(map[string]string{"-c": "exec", "-t": "track", "--track": "track"}[args[0]], args[0])
	}
	return args
}

func runCommand(mode shell.Mode, cmd *cobra.Command) *cobra.Command {
	cmd.DisableFlagParsing = true // they are the other command's
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// After several arguments a --raw is the command's own, as in "git log --raw".
		if i := slices.Index(args, "--raw"); mode != shell.Tracked && (i == 0 || i == 1 && len(args) == 2) {
			mode, args = shell.Raw, slices.Delete(args, i, i+1)
		}
		if len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		if len(args) == 0 {
			return errors.New("no command given; try:\n" + cmd.Example)
		}
		if args[0] == "-h" || args[0] == "--help" {
			return cmd.Help()
		}
		env, err := shellEnv()
		if err != nil {
			return finishRun(nil, shell.ExitRefused, shell.Usage{}, fmt.Errorf("%w\nNothing runs until the settings are mended", err))
		}
		exit, usage, err := shell.Foreground(env, args, mode)
		return finishRun(env.Settings, exit, usage, err)
	}
	return cmd
}

// finishRun is where every command that was run from the command line or the shell hook ends.
func finishRun(settings *config.Settings, exit int, usage shell.Usage, err error) error {
	if err == nil {
		recordAlone(settings, savings.Call{Tool: "shell", Text: usage.Delivered, Unchanged: usage.Unchanged, Sources: []savings.Source{usage.Source()}})
	}
	if _, refused := errors.AsType[*shell.Refusal](err); refused {
		fmt.Fprintln(os.Stderr, err)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "lean-ctx:", err)
	}
	return exitCode(exit)
}

// shellEnv opens no engine, since wrapping a command must cost next to nothing.
func shellEnv() (shell.Env, error) {
	settings, err := loadSettings()
	if err != nil {
		return shell.Env{}, err
	}
	detection := settings.SecretDetection
	redactor, err := secrets.New(secrets.Options{Disabled: !detection.Enabled, Custom: detection.CustomPatterns, Exclude: detection.ExcludePatterns})
	return shell.Env{Settings: settings, Redactor: redactor, Handles: handles.New(config.UserDirs())}, err
}

func loadSettings() (*config.Settings, error) { return config.Load(config.UserDirs(), settingsRoot()) }

// settingsRoot is the project whose settings apply here, or "" in the home folder and the like.
func settingsRoot() string { return cmp.Or(os.Getenv("LEAN_CTX_PROJECT_ROOT"), jail.FindRoot(".")) }
