package compress

import (
	"path"
	"slices"
	"strings"
)

// A kind says how far a command's output may be changed.
type kind uint8

const (
	program kind = iota // gets the general passes, and its own
	listing             // prints what was asked for: gets only its own passes
	data                // is never changed
	aside               // prints nothing or a caption, and leaves the choice to its neighbours
)

// A tool is a row of the table.
type tool struct {
	// names holds programs, and "program:subcommand" where that differs from the program's row.
	names string
	kind  kind
	// exact holds flags with which the output is data.
	exact string
	// hosts says that it runs other tools, and so gets the rules of all programs.
	hosts  bool
	passes []func(*page)
	rules  []rule
}

// A plan holds the row of each command.
type plan []tool

func planFor(commands [][]string) plan {
	var pl plan
	for _, argv := range commands {
		if len(argv) > 0 {
			pl = append(pl, toolFor(argv))
		}
	}
	if pl == nil {
		return plan{{kind: program}}
	}
	return pl
}

func (pl plan) has(k kind) bool {
	return slices.ContainsFunc(pl, func(t tool) bool { return t.kind == k })
}

func (pl plan) verbatim() bool { return pl.has(data) || !pl.has(program) && !pl.has(listing) }

// rows returns the rows that apply, each once and in the table's order.
func (pl plan) rows() []tool {
	return slices.DeleteFunc(slices.Clone(tools()), func(row tool) bool {
		return !slices.ContainsFunc(pl, func(t tool) bool {
			return t.names == row.names || t.hosts && row.kind == program || row.names == anyProgram && t.kind == program
		})
	})
}

func hasWord(words, word string) bool {
	for w := range strings.FieldsSeq(words) {
		if w == word {
			return true
		}
	}
	return false
}

const (
	launchers = "npx bunx uvx pnpm:exec pnpm:dlx yarn:exec yarn:dlx npm:exec uv:run poetry:run pipenv:run pdm:run bundle:exec go:tool"
	// Flags whose value would be mistaken for a subcommand.
	valueFlags = "-C -c -n -f -p -R -H --namespace --context --kubeconfig --file --repo --filter --prefix --project --with --python --profile"
	exactFlags = "--json -json --help --version --porcelain"
)

// subcommand returns the position of the first argument that is not a flag, or len(argv).
func subcommand(argv []string) int {
	i := 1
	for ; i < len(argv) && strings.IndexAny(argv[i], "-+") == 0; i++ {
		if hasWord(valueFlags, argv[i]) {
			i++
		}
	}
	return min(i, len(argv))
}

// toolFor finds the row of a command. An unknown one is a program with no rules of its own.
func toolFor(argv []string) tool {
	name := path.Base(argv[0])
	if strings.HasPrefix(name, "python") || strings.HasPrefix(name, "pip3") {
		name = strings.TrimRight(name, "0123456789.")
	}
	at := subcommand(argv)
	qualified := name
	if at < len(argv) {
		qualified += ":" + argv[at]
		switch {
		case name == "python" && argv[at-1] == "-m", hasWord(launchers, name):
			return toolFor(argv[at:])
		case qualified == "docker:compose":
			return toolFor(append([]string{name}, argv[at+1:]...))
		case hasWord(launchers, qualified):
			if inner := at + subcommand(argv[at:]); inner < len(argv) {
				return toolFor(argv[inner:])
			}
		}
	}
	var t tool
	for _, key := range []string{qualified, name} {
		if i := slices.IndexFunc(tools(), func(t tool) bool { return hasWord(t.names, key) }); i >= 0 {
			t = tools()[i]
			break
		}
	}
	for _, arg := range argv[1:] {
		flag, _, _ := strings.Cut(arg, "=")
		showsFile := qualified == "git:show" && strings.Contains(arg, ":") && arg[0] != '-'
		if t.kind != aside && (showsFile || hasWord(exactFlags, flag) || hasWord(t.exact, flag)) {
			t.kind = data
		}
	}
	return t
}
