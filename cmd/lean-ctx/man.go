package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/leanctx/lean-ctx/internal/config"
)

func manCommand() *cobra.Command {
	return &cobra.Command{
		Use: "man", Short: "Print the manual page", Example: "  lean-ctx man | man -l -", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return printText(manPage(cmd.Root())) },
	}
}

// manPage is one page for all commands. cobra's generator makes a page of each, and would link a Markdown parser.
func manPage(root *cobra.Command) string {
	var page strings.Builder
	// The \& keeps a line that starts with a dot or a quote from being a request.
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n", "\n\\&").Replace
	put := func(request, text string) { fmt.Fprintf(&page, "%s\n\\&%s\n", request, escape(text)) }
	item := func(name, text string) {
		put(".TP\n.B", name+"\n"+text)
	}
	paragraphs := func(text string) {
		for paragraph := range strings.SplitSeq(text, "\n\n") {
			if strings.Contains("\n"+paragraph, "\n  ") { // a table or an example
				put(".PP\n.nf", paragraph)
				page.WriteString(".fi\n")
			} else {
				put(".PP", paragraph)
			}
		}
	}

	fmt.Fprintf(&page, ".TH LEAN\\-CTX 1 \"\" \"lean\\-ctx %s\"\n.nh\n.ad l\n.SH NAME\nlean\\-ctx \\- %s\n", escape(version), escape(root.Short))
	put(".SH SYNOPSIS", "lean-ctx COMMAND [flags]")
	page.WriteString(".SH DESCRIPTION\n")
	paragraphs(root.Long + "\n\n" + root.Example)
	page.WriteString(".SH COMMANDS\n")
	eachCommand(root, func(cmd *cobra.Command) {
		if cmd == root || cmd.Hidden || cmd.Parent().Hidden || cmd.Parent().Name() == "completion" {
			return
		}
		put(".SS", cmd.Parent().CommandPath()+" "+cmd.Use)
		paragraphs(cmp.Or(cmd.Long, cmd.Short+".") + "\n\n" + cmd.Example)
		if len(cmd.Aliases) > 0 {
			put(".PP", "Also named "+strings.Join(cmd.Aliases, ", ")+".")
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && flag.Name != "help" {
				item(flagEntry(flag))
			}
		})
	})
	page.WriteString(".SH SETTINGS\n")
	paragraphs("They come from ~/.config/lean-ctx/config.toml, then the project's " + config.ProjectFile + ", then the variable named here.")
	for _, key := range config.Keys {
		item(strings.TrimSuffix(key.Name+", "+key.Env, ", "), key.Doc)
	}
	return page.String()
}

func flagEntry(flag *pflag.Flag) (name, text string) {
	value, text := pflag.UnquoteUsage(flag)
	if name = strings.TrimSpace("--" + flag.Name + " " + value); flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	if value != "" && strings.Trim(flag.DefValue, "0[]") != "" {
		text += " (default " + flag.DefValue + ")"
	}
	return name, text
}
