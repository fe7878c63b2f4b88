package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/config/tomledit"
	"github.com/leanctx/lean-ctx/internal/shell"
)

func settingsCommands() []*cobra.Command {
	return []*cobra.Command{allowCommand(), compressionCommand(), configCommand(), trustCommand(), toolsCommand(), profileCommand()}
}

// withSettings makes a command's body from a function that needs the settings in force.
func withSettings(run func(s *config.Settings, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		s, err := loadSettings()
		if err != nil {
			return err
		}
		return run(s, args)
	}
}

// setAndShow saves a setting and prints the value now in force, which another source may decide.
func setAndShow(name, text string) error {
	if err := config.Set(config.UserDirs(), name, text); err != nil {
		return err
	}
	return showSettings(name)
}

// showSettings prints the named settings, or all of them, with where each came from.
func showSettings(names ...string) error {
	s, err := loadSettings()
	if err != nil {
		return err
	}
	for _, v := range s.Values() {
		if len(names) == 0 || slices.Contains(names, v.Name) {
			printSetting(v)
		}
	}
	if len(names) == 0 && len(s.Untrusted) > 0 {
		fmt.Printf("# %s also sets %s, which is ignored until: lean-ctx trust\n", config.ProjectFile, strings.Join(s.Untrusted, ", "))
	}
	return nil
}

func printSetting(v config.Value) {
	text := tomledit.Format(v.Value)
	if list, ok := v.Value.([]string); ok && list == nil && v.Name == "shell_allowlist" {
		text = "the built-in list"
	}
	fmt.Printf("%-44s # %s\n", v.Name+" = "+text, v.Source)
}

func configCommand() *cobra.Command {
	var asJSON bool
	show := &cobra.Command{
		Use: "show", Short: "Print each setting and where its value came from", Example: "  lean-ctx config show --json", Args: cobra.NoArgs,
		RunE: withSettings(func(s *config.Settings, _ []string) error {
			if asJSON {
				return printJSON(s.Values())
			}
			return showSettings()
		}),
	}
	show.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or change the settings",
		Long:  "Settings come from the global file, then the project's " + config.ProjectFile + ", then the environment.",
		Example: `  lean-ctx config show
  lean-ctx config set excluded_commands 'make,git log'`,
		Args: cobra.NoArgs,
		RunE: show.RunE,
	}
	cmd.AddCommand(show, &cobra.Command{
		Use: "set KEY VALUE", Short: "Change a setting in the global file, keeping its comments", Example: "  lean-ctx config set shell_strict_mode true", Args: cobra.ExactArgs(2),
		ValidArgsFunction: completeSetting,
		RunE:              func(_ *cobra.Command, args []string) error { return setAndShow(args[0], args[1]) },
	}, &cobra.Command{
		Use: "unset KEY", Short: "Remove a setting from the global file", Example: "  lean-ctx config unset shell_strict_mode", Args: cobra.ExactArgs(1),
		ValidArgsFunction: completeSetting,
		RunE:              func(_ *cobra.Command, args []string) error { return config.Unset(config.UserDirs(), args[0]) },
	}, &cobra.Command{
		Use: "path", Short: "Print the global file's path", Example: `  $EDITOR "$(lean-ctx config path)"`, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return printText(config.UserDirs().ConfigFile()) },
	})
	return cmd
}

func trustCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:     "trust",
		Short:   "Let this project's " + config.ProjectFile + " loosen the jail, allowlist or redaction, or name a server",
		Long:    "Trust this project's " + config.ProjectFile + " as it is now. Editing the file ends the trust.",
		Example: "  lean-ctx trust",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			root := settingsRoot()
			if root == "" {
				return errors.New("this folder is not in a project")
			}
			if remove {
				return config.Distrust(config.UserDirs(), root)
			}
			granted, err := config.Trust(config.UserDirs(), root)
			if err != nil {
				return err
			}
			fmt.Printf("Trusted until %s changes.\n", config.ProjectFile)
			for _, v := range granted {
				printSetting(v)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "end the trust")
	return cmd
}

func compressionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "compression [off|lite|standard|max]",
		Aliases:   []string{"terse"},
		Short:     "Show or set how densely command output is compressed",
		Long:      "Show or set the compression level. The default is lite. Off lasts eight hours, or until another level is set.",
		Example:   "  lean-ctx compression standard",
		ValidArgs: config.Levels,
		Args:      cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				if err := config.SetCompression(config.UserDirs(), args[0]); err != nil {
					return err
				}
				if args[0] == "off" {
					fmt.Println("Compression is off for eight hours, or until another level is set.")
				}
			}
			return showSettings("compression_level")
		},
	}
}

func allowCommand() *cobra.Command {
	var list, remove bool
	cmd := &cobra.Command{
		Use:   "allow PROGRAM...",
		Short: "Add programs to the shell allowlist",
		Long:  "Add programs to the shell allowlist, at once and for every project. It guards against accidents; it is not a sandbox.",
		Example: `  lean-ctx allow ansible-playbook
  lean-ctx allow 'python -c'
  lean-ctx allow --list`,
		RunE: func(_ *cobra.Command, args []string) error {
			dirs := config.UserDirs()
			if list || len(args) == 0 && !remove {
				fmt.Println("settings:", dirs.ConfigFile())
				return withSettings(listAllowed)(nil, nil)
			}
			global, err := config.Load(dirs, "")
			switch {
			case err != nil:
				return err
			case len(args) == 0 || slices.Contains(args, ""):
				return errors.New("name a program")
			case !remove:
				err = config.Allow(dirs, args, nil)
			default:
				if i := slices.IndexFunc(args, func(name string) bool { return !slices.Contains(global.Shell.Extra, name) }); i >= 0 {
					return fmt.Errorf("%q was not added with allow; shell_allowlist replaces the built-in list", args[i])
				}
				err = config.Allow(dirs, nil, args)
			}
			if err != nil {
				return err
			}
			return showSettings("shell_allowlist_extra")
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "show the allowlist in force")
	cmd.Flags().BoolVar(&remove, "remove", false, "remove programs that were added")
	cmd.MarkFlagsMutuallyExclusive("list", "remove")
	return cmd
}

func listAllowed(s *config.Settings, _ []string) error {
	allowed := shell.Allowlist(s.Shell)
	if len(allowed) == 0 || s.Shell.Security == "off" {
		return printText("The check is off: every program may run.")
	}
	fmt.Printf("added: %s\n%d allowed, and the shell's builtins:\n", cmp.Or(strings.Join(s.Shell.Extra, ", "), "none"), len(allowed))
	printWrapped("  ", allowed)
	return nil
}

// printWrapped fits a list into 80 columns.
func printWrapped(indent string, items []string) {
	line := indent
	for i, item := range items {
		if i < len(items)-1 {
			item += ", "
		}
		if len(line)+len(item) > 80 {
			fmt.Println(strings.TrimRight(line, " "))
			line = indent
		}
		line += item
	}
	fmt.Println(line)
}
