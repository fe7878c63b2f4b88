package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/leanctx/lean-ctx/internal/spelling"
)

// addHelp gives a finished tree of commands its help, and errors that say what was probably meant.
func addHelp(root *cobra.Command) {
	root.SetHelpCommand(&cobra.Command{
		Use: "help [COMMAND]", Short: "Explain a command", Example: "  lean-ctx help index status",
		RunE: func(_ *cobra.Command, args []string) error {
			cmd, rest, _ := root.Find(args) // it fails only for a root with no Args
			if len(rest) > 0 && cmd.HasSubCommands() {
				return unknownCommand(cmd, rest[0])
			}
			cmd.InitDefaultHelpFlag()
			return cmd.Help()
		},
	})
	root.InitDefaultHelpCmd()
	root.AddCommand(manCommand())
	addCompletionCommand(root)

	usage := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" { // without its IsBoolFlag, pflag does not print "[=true|false]" after it
				flag.Value = struct{ pflag.Value }{flag.Value}
			}
		})
		return usage(cmd)
	})
	root.SetFlagErrorFunc(explainFlag)
	eachCommand(root, func(cmd *cobra.Command) {
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return explainArgs(cmd, args, check(cmd, args)) }
		}
	})
}

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

func explainArgs(cmd *cobra.Command, args []string, err error) error {
	switch {
	case err == nil:
		return nil
	case len(args) > 0 && cmd.HasSubCommands():
		return unknownCommand(cmd, args[0])
	case len(args) > 0 && cmd.ValidArgs != nil && !slices.Contains(cmd.ValidArgs, args[0]):
		return fmt.Errorf("%s does not take %q; use %s", cmd.Name(), args[0], strings.Join(cmd.ValidArgs, ", "))
	}
	err = fmt.Errorf("wrong number of arguments\nUsage:\n  %s\nExample:\n%s", cmd.UseLine(), cmd.Example)
	cmd.Flags().Visit(func(flag *pflag.Flag) { // a value that is optional cannot follow a space
		if len(args) == 1 && flag.Value.Type() == "string" && flag.NoOptDefVal != "" && flag.Value.String() == flag.NoOptDefVal {
			err = fmt.Errorf("join the value to its flag: --%s=%s", flag.Name, args[0])
		}
	})
	return err
}

func explainFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	// The flag may be right for the command that was meant.
	if before := cmd.Flags().Args(); len(before) > 0 && cmd.HasSubCommands() && cmd.ValidateArgs(before) != nil {
		return unknownCommand(cmd, before[0])
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return suggest(cmd, err, "--", spelling.Nearest(unknown.GetSpecifiedName(), names))
}

func unknownCommand(parent *cobra.Command, typed string) error {
	var names []string
	for _, sub := range parent.Commands() {
		if !sub.Hidden {
			names = append(append(names, sub.Name()), sub.Aliases...)
		}
	}
	return suggest(parent, fmt.Errorf("unknown command %q", typed), parent.CommandPath()+" ", spelling.Nearest(typed, names))
}

func suggest(cmd *cobra.Command, err error, prefix, nearest string) error {
	if nearest == "" {
		return fmt.Errorf(`%w; see "%s --help"`, err, cmd.CommandPath())
	}
	return fmt.Errorf("%w; did you mean %q?", err, prefix+nearest)
}
