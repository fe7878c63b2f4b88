package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/tools"
)

func toolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tools [minimal|standard|power|show|list|reset]",
		Short: "Choose which MCP tools your agent sees",
		Long: `Choose which MCP tools your agent sees. Fewer tools cost fewer tokens in every conversation.
This is not "lean-ctx profile", which chooses how files are read and output is compressed.`,
		Example:   "  lean-ctx tools minimal",
		ValidArgs: append([]string{"show", "list", "reset"}, config.ToolProfiles...),
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: withSettings(func(s *config.Settings, args []string) (err error) {
			switch action := append(args, "show")[0]; action {
			case "show":
				printTools(s.ToolProfile)
				return showSettings("tool_profile")
			case "list":
				for _, name := range config.ToolProfiles {
					printTools(name)
				}
				return nil
			case "reset":
				err = config.Unset(config.UserDirs(), "tool_profile")
			default:
				err = config.Set(config.UserDirs(), "tool_profile", action)
			}
			if err != nil {
				return err
			}
			fmt.Println("Restart your agent, so that it reads the new list of tools.")
			return showSettings("tool_profile")
		}),
	}
}

func printTools(profile string) {
	var names []string
	for _, t := range tools.InProfile(profile) {
		names = append(names, t.Name)
	}
	fmt.Printf("%s (%d tools)\n", profile, len(names))
	printWrapped("  ", names)
}

func profileCommand() *cobra.Command {
	list := withSettings(func(s *config.Settings, _ []string) error {
		return printProfiles(s, slices.Sorted(maps.Keys(s.Profiles)))
	})
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "Choose a context profile: default read mode, stubs and compression",
		Long: `Choose a context profile: the default read mode, whether a re-read gets a stub, and the compression level.
This is not "lean-ctx tools", which chooses the MCP tools that your agent sees.`,
		Example: "  lean-ctx profile set review",
		Args:    cobra.NoArgs,
		RunE:    list,
	}
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List the context profiles", Example: "  lean-ctx profile list", Args: cobra.NoArgs, RunE: list,
	}, &cobra.Command{
		Use: "show [NAME]", Short: "Show a profile, or the active one", Example: "  lean-ctx profile show hotfix", Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: completeProfile,
		RunE: withSettings(func(s *config.Settings, args []string) error {
			return printProfiles(s, append(args, s.ProfileName)[:1])
		}),
	}, &cobra.Command{
		Use: "active", Short: "Name the active profile", Example: "  lean-ctx profile active", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return showSettings("profile") },
	}, &cobra.Command{
		Use: "diff NAME NAME", Short: "Compare two profiles", Example: "  lean-ctx profile diff coder review", Args: cobra.ExactArgs(2),
		ValidArgsFunction: completeProfile,
		RunE:              withSettings(printProfiles),
	}, &cobra.Command{
		Use: "set NAME", Short: "Make a profile the active one", Example: "  lean-ctx profile set exploration", Args: cobra.ExactArgs(1),
		ValidArgsFunction: completeProfile,
		RunE:              func(_ *cobra.Command, args []string) error { return setAndShow("profile", args[0]) },
	}, createProfileCommand())
	return cmd
}

func createProfileCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Copy a profile into the global settings, to be changed there",
		Example: `  lean-ctx profile create audit --from review
  lean-ctx config set profiles.audit.compression max`,
		Args: cobra.ExactArgs(1),
		RunE: withSettings(func(s *config.Settings, args []string) error {
			base, err := s.NamedProfile(from)
			if err != nil {
				return err
			}
			if s.Profiles[args[0]] != nil {
				return fmt.Errorf("the profile %q exists; change it with: lean-ctx config set profiles.%[1]s.read_mode MODE", args[0])
			}
			for _, pair := range [][2]string{{"read_mode", base.ReadMode}, {"stubs", strconv.FormatBool(base.Stubs)}, {"compression", base.Compression}} {
				if err := setAndShow("profiles."+args[0]+"."+pair[0], pair[1]); err != nil {
					return err
				}
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&from, "from", "coder", "the profile to copy")
	return cmd
}

func printProfiles(s *config.Settings, names []string) error {
	const row = "%-1s %-14s %-11s %-6v %s\n"
	table := fmt.Sprintf(row, "", "profile", "read mode", "stubs", "compression")
	for _, name := range names {
		p, err := s.NamedProfile(name)
		if err != nil {
			return err
		}
		active := map[bool]string{true: "*"}[name == s.ProfileName]
		table += fmt.Sprintf(row, active, name, p.ReadMode, p.Stubs, cmp.Or(p.Compression, "as set"))
	}
	return printText(table)
}
