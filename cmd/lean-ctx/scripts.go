package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval/deps"
	"github.com/leanctx/lean-ctx/retrieval/find"
)

func scriptCommands() []*cobra.Command {
	return []*cobra.Command{grepCommand(), findCommand(), lsCommand(), depsCommand()}
}

// An outcome is what a command that goes on after errors has met, and so its exit status.
type outcome struct{ found, failed bool }

func warn(path string, what any) {
	fmt.Fprintf(os.Stderr, "lean-ctx: %s: %v\n", tools.Printable(path), what)
}

func (o *outcome) fail(path string, why any) {
	warn(path, why)
	o.failed = true
}

func (o *outcome) status() error {
	switch {
	case o.failed:
		return exitCode(2)
	case !o.found:
		return exitCode(1)
	}
	return nil
}

// list walks a folder as the user named it, where "" is the current one, and reports what cannot be read.
func (o *outcome) list(cmd *cobra.Command, folder string, options walk.Options) *walk.Listing {
	listing, err := walk.List(cmd.Context(), cmp.Or(folder, "."), options)
	if err != nil {
		fmt.Fprintln(os.Stderr, "lean-ctx:", cmp.Or(tools.CheckFolder(folder, folder), err))
		o.failed = true
		return &walk.Listing{}
	}
	for _, s := range listing.Skipped {
		if s.Unreadable() {
			o.fail(prefixOf(folder)+s.Path, s.Reason)
		}
	}
	return listing
}

// prefixOf is what the paths found in a folder start with.
func prefixOf(folder string) string {
	if folder == "" || strings.HasSuffix(folder, "/") {
		return folder
	}
	return folder + "/"
}

func orCurrent(paths []string) []string {
	if len(paths) == 0 {
		return []string{""}
	}
	return paths
}

// acceptFlags declares flags of ripgrep and fd that ask for what is done anyway, each as name or name/shorthand.
func acceptFlags(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		name, shorthand, _ := strings.Cut(flag, "/")
		cmd.Flags().BoolP(name, shorthand, true, "")
		cmd.Flags().Lookup(name).Hidden = true
	}
}

func findCommand() *cobra.Command {
	var query find.Query
	var kinds []string
	var null bool
	options := walk.Options{NamesOnly: true, RulesOnly: true}
	cmd := &cobra.Command{
		Use:   "find [PATTERN] [FOLDER...]",
		Short: "Find files and folders by glob or part of their name",
		Example: `  lean-ctx find '*_test.go' internal
  lean-ctx find -t f -e md -0 | xargs -0 wc -w`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				query.Pattern, args = args[0], args[1:]
			}
			if query.Pattern == "." { // how fd's users say "anything"
				query.Pattern = ""
			}
			for _, kind := range kinds {
				selected := map[string]*bool{"f": &query.Files, "file": &query.Files, "d": &query.Dirs, "dir": &query.Dirs, "directory": &query.Dirs, "l": &query.Symlinks, "symlink": &query.Symlinks}[kind]
				if selected == nil {
					return fmt.Errorf("unknown type %q: use f, d or l", kind)
				}
				*selected = true
			}
			if cmd.Flags().Changed("max-depth") && options.MaxDepth < 1 {
				return fmt.Errorf("--max-depth is %d: use 1 or more", options.MaxDepth)
			}
			finder, err := find.New(query)
			if err != nil {
				return err
			}
			end := "\n"
			if null {
				end = "\x00"
			}
			var result outcome
			call := savings.Call{Tool: "ctx_glob"}
			out := bufio.NewWriterSize(os.Stdout, outputBuffer)
			for _, folder := range orCurrent(args) {
				for _, path := range finder.Find(result.list(cmd, folder, options)) {
					n, _ := out.WriteString(prefixOf(folder) + path + end) // Flush reports it
					result.found, call.Unchanged = true, call.Unchanged+int64(n)
				}
			}
			if isTerminal(os.Stdout) {
				recordAlone(nil, call)
			}
			return cmp.Or(out.Flush(), result.status())
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVarP(&kinds, "type", "t", nil, "only files (f), folders (d) or symbolic links (l)")
	flags.StringSliceVarP(&query.Extensions, "extension", "e", nil, "only names with this extension; may be repeated")
	flags.BoolVarP(&query.IgnoreCase, "ignore-case", "i", false, "ignore case even if the pattern has a capital")
	flags.BoolVarP(&query.CaseSensitive, "case-sensitive", "s", false, "match case even if the pattern has no capital")
	flags.IntVarP(&options.MaxDepth, "max-depth", "d", 0, "go no deeper than this")
	flags.BoolVarP(&options.NoIgnore, "no-ignore", "I", false, "disregard .gitignore and .ignore files")
	flags.BoolVarP(&null, "print0", "0", false, "end each path with NUL")
	acceptFlags(cmd, "hidden/H", "glob/g")
	return cmd
}

const outputBuffer = 64 << 10

func lsCommand() *cobra.Command {
	var depth int
	var all bool
	options := walk.Options{NamesOnly: true}
	cmd := &cobra.Command{
		Use:     "ls [FOLDER]",
		Short:   "Show a folder as a tree, with the number of files in each folder",
		Example: "  lean-ctx ls internal --depth 2",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if depth < 1 || depth > tools.MaxTreeDepth {
				return fmt.Errorf("--depth is %d: use 1 to %d", depth, tools.MaxTreeDepth)
			}
			result := outcome{found: true}
			nodes, hidden := find.Tree(new(find.Finder).Find(result.list(cmd, orCurrent(args)[0], options)), depth, all)
			text := strings.Join(tools.TreeLines(nodes), "\n")
			err := printText(text)
			recordAlone(nil, savings.Call{Tool: "ctx_tree", Text: text})
			if hidden > 0 {
				fmt.Fprintf(os.Stderr, "[%d hidden: use --all]\n", hidden)
			}
			return cmp.Or(err, result.status())
		},
	}
	cmd.Flags().IntVarP(&depth, "depth", "d", tools.TreeDepth, "how many levels to show, up to 10")
	cmd.Flags().BoolVarP(&all, "all", "a", false, "show names that start with a dot")
	cmd.Flags().BoolVar(&options.NoIgnore, "no-gitignore", false, "disregard .gitignore and .ignore files")
	return cmd
}

func depsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "deps [PATH]",
		Short: "List the dependencies that each manifest declares",
		Example: `  lean-ctx deps
  lean-ctx deps --json web/package.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			place := cmp.Or(orCurrent(args)[0], ".")
			manifests, err := deps.Read(cmd.Context(), place)
			if err != nil {
				return err
			}
			result := outcome{found: len(manifests) > 0}
			if !result.found {
				warn(place, "no go.mod, package.json, Cargo.toml, pyproject.toml, requirements.txt, Gemfile, pom.xml or composer.json")
			}
			var text strings.Builder
			for _, m := range manifests {
				if m.Error != "" {
					result.fail(m.Path, m.Error)
				} else {
					text.WriteString(tools.ManifestText(m))
				}
			}
			if asJSON {
				return cmp.Or(printJSON(append([]deps.Manifest{}, manifests...)), result.status())
			}
			return cmp.Or(printText(text.String()), result.status())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of manifests")
	return cmd
}
