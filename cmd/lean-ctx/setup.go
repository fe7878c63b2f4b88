package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/setup"
	"github.com/leanctx/lean-ctx/internal/shell"
	"github.com/leanctx/lean-ctx/internal/tools"
)

func setupCommands() []*cobra.Command {
	return []*cobra.Command{setupCommand(), initCommand(), uninstallCommand(), doctorCommand(), hookCommand()}
}

func withSetup(run func(cmd *cobra.Command, s setup.Setup, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		var readers []string
		for _, t := range tools.All() {
			if t.Gate == tools.Open {
				readers = append(readers, t.Name)
			}
		}
		s, err := setup.New(config.UserDirs(), readers)
		if err != nil {
			return err
		}
		return run(cmd, s, args)
	}
}

func setupCommand() *cobra.Command {
	var dryRun, yes bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Connect the coding agents that are installed",
		Long: `Find Claude Code, Codex, Gemini CLI, Cursor and VS Code, show what would change, and register
the MCP server and the hooks. "lean-ctx uninstall" undoes it.`,
		Example: "  lean-ctx setup --dry-run",
		Args:    cobra.NoArgs,
		RunE: withSetup(func(_ *cobra.Command, s setup.Setup, _ []string) error {
			found := s.Found()
			if len(found) == 0 {
				return fmt.Errorf("no agent found; name one with: lean-ctx init --agent %s", strings.Join(setup.Agents, "|"))
			}
			fmt.Println("Found:", strings.Join(found, ", "))
			if changes, _ := s.Install(found, true); !dryRun && !yes && len(changes) > 0 { // the names are Found's
				_ = printChanges(changes, false) // the real run reports failures again
				if !confirmed("Make these changes? (--dry-run shows every line) [y/N] ") {
					return errors.New("nothing was changed; --yes goes ahead without asking")
				}
			}
			return install(s, found, dryRun)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes, and make none")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func confirmed(question string) bool {
	fmt.Print(question)
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is no
	return config.On(strings.TrimSpace(answer)) || strings.EqualFold(strings.TrimSpace(answer), "y")
}

func install(s setup.Setup, names []string, dryRun bool) error {
	changes, err := s.Install(names, dryRun)
	if err != nil {
		return err
	}
	if err := printChanges(changes, dryRun); err != nil || dryRun || len(changes) == 0 {
		return err
	}
	return printText(`Done. Restart your agent and shell; "lean-ctx doctor" checks each link.`)
}

func printChanges(changes []setup.Change, lines bool) (err error) {
	if len(changes) == 0 {
		return printText("Nothing to change.")
	}
	for _, c := range changes {
		if c.Err != nil {
			fmt.Fprintf(os.Stderr, "left untouched: %v\n", c.Err)
			err = exitCode(1)
			continue
		}
		fmt.Printf("%s: %s\n", c.Path, strings.Join(c.What, "; "))
		if lines && !c.Ours {
			// Agents' settings hold keys, so the user's own lines are not shown around ours.
			diff, _ := udiff.ToUnified("", "", string(c.Before), udiff.Lines(string(c.Before), string(c.After)), 0) // the edits are its own
			for line := range strings.Lines(new(secrets.Redactor).Redact(diff[strings.Index(diff, "@@"):])) {
				fmt.Print("    ", line)
			}
		}
	}
	return err
}

func initCommand() *cobra.Command {
	var agents []string
	var global, dryRun bool
	cmd := &cobra.Command{
		Use:   "init [bash|zsh|fish]",
		Short: "Connect one agent, install the shell hook, or print it",
		Example: `  lean-ctx init --agent claude
  lean-ctx init --global
  eval "$(lean-ctx init zsh)"`,
		ValidArgs: []string{"bash", "zsh", "fish"},
		Args:      cobra.MaximumNArgs(1),
		RunE: withSetup(func(cmd *cobra.Command, s setup.Setup, args []string) error {
			if global {
				agents = append(agents, setup.Shells)
			}
			if len(args) > 0 == (len(agents) > 0) {
				return errors.New("give either a shell, or --agent or --global:\n" + cmd.Example)
			}
			if len(agents) > 0 {
				return install(s, agents, dryRun)
			}
			hook, err := setup.Hook(args[0], s.Binary)
			return cmp.Or(err, printText(hook))
		}),
	}
	cmd.Flags().StringSliceVar(&agents, "agent", nil, "the agent to connect: "+strings.Join(setup.Agents, ", "))
	completeFlag(cmd, "agent", setup.Agents...)
	cmd.Flags().BoolVarP(&global, "global", "g", false, "load the shell hook from your shells' start-up files")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes, and make none")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Remove all that setup and init made",
		Long:    "Remove all that setup and init made. The binary, your settings, the ledger and the indexes stay.",
		Example: "  lean-ctx uninstall --dry-run",
		Args:    cobra.NoArgs,
		RunE: withSetup(func(_ *cobra.Command, s setup.Setup, _ []string) error {
			return printChanges(s.Uninstall(dryRun), dryRun)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes, and make none")
	cmd.Flags().BoolP("yes", "y", false, "accepted as for setup")
	_ = cmd.Flags().MarkHidden("yes") // it was just declared
	return cmd
}

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check each link between your agents and lean-ctx, and say how to mend what is broken",
		Example: "  lean-ctx doctor",
		Args:    cobra.NoArgs,
		RunE: withSetup(func(cmd *cobra.Command, s setup.Setup, _ []string) (err error) {
			for _, check := range s.Doctor(cmd.Context(), settingsRoot()) {
				if check.Mend == "" {
					fmt.Printf("ok    %s: %s\n", check.Name, check.Detail)
				} else {
					fmt.Printf("FAIL  %s: %s\n      %s\n", check.Name, check.Detail, check.Mend)
					err = exitCode(1)
				}
			}
			return err
		}),
	}
}

// hookCommand holds what the installed hooks call.
func hookCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "Entry points for the installed hooks", Example: "  lean-ctx hook claude < event.json", Hidden: true}
	cmd.AddCommand(&cobra.Command{
		Use: "claude", Short: "Handle an event of Claude Code's", Example: cmd.Example,
		Run: func(*cobra.Command, []string) {
			// Exit code 2 would block the agent's call, so a failure is only mentioned.
			if err := (setup.Setup{Dirs: config.UserDirs()}).ClaudeHook(os.Stdin, os.Stdout); err != nil {
				fmt.Fprintln(os.Stderr, "lean-ctx:", err)
			}
		},
	}, &cobra.Command{
		Use: "shell PID FLAGS SCRIPT", Short: "Tell a starting shell what to wrap", Example: `  lean-ctx hook shell -- $$ $- '' 3>&1 4>&2`, Args: cobra.ExactArgs(3),
		RunE: withSettings(func(s *config.Settings, args []string) error {
			session := shell.Session{PID: args[0], Flags: args[1], Script: args[2], Stdout: os.NewFile(3, "its stdout"), Stderr: os.NewFile(4, "its stderr")}
			note, programs := session.Wake(s)
			return printText(strings.Join(append([]string{note}, programs...), "\n"))
		}),
	}, &cobra.Command{
		Use: "run COMMAND...", Short: "Run a wrapped program", Example: "  lean-ctx hook run -- go test ./...", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			var env shell.Env
			exit, usage, err := shell.Hooked(args, func() (_ shell.Env, err error) {
				env, err = shellEnv()
				return env, err
			})
			return finishRun(env.Settings, exit, usage, err)
		},
	})
	return cmd
}
