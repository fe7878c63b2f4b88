package readers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers/keys"
)

const (
	noStructure = "no structure found: read it with mode=lines:N-M or full\n"
	maxDeps     = 8
	// smallView is a number of tokens that is never worth cutting down.
	smallView = 200
)

// A map takes the first layout that is small, or within its percentage of the file.
var mapLayouts = []struct {
	layout
	percent int
}{
	{layout{margin: "    ", values: 4, detailed: true}, 8},
	{layout{margin: "    ", values: 4}, 10},
	{layout{margin: "    ", values: 4, functions: 5}, 100},
}

// MapOf gives a file's imports, users and API, its headings, or its keys. The snapshot may be nil.
func MapOf(f *File, snapshot *index.Snapshot) string {
	if structure := f.keys(); structure != "" {
		return f.header() + "\n" + structure
	}
	parsed := f.Symbols(snapshot)
	text := f.header() + "\n"
	if deps := depsOf(parsed); len(deps) > 0 {
		text += "  deps: " + list(deps, maxDeps) + "\n"
	}
	text += usedBy(f, snapshot)
	switch {
	case len(parsed.Symbols) == 0:
		return text + f.unlisted()
	case syntax.ClassOf(parsed.Language) == syntax.Prose:
		return text + signatures(parsed)
	}
	admitted, private := api(parsed.Symbols)
	var listing string
	for _, l := range mapLayouts {
		listing = l.write(parsed.Symbols, admitted)
		if cost := tokens.Count(listing); cost <= smallView || cost*100 <= l.percent*f.Tokens() {
			break
		}
	}
	if private > 0 {
		listing += fmt.Sprintf("    +%d private, in signatures\n", private)
	}
	return text + "  API:\n" + listing + unparsed(parsed)
}

// SignaturesOf lists every definition, heading or key. The snapshot may be nil.
func SignaturesOf(f *File, snapshot *index.Snapshot) string {
	structure := f.keys()
	if structure == "" {
		parsed := f.Symbols(snapshot)
		if structure = signatures(parsed); structure == "" {
			structure = f.unlisted()
		}
		structure += unparsed(parsed)
	}
	return f.header() + "\n" + structure
}

// unlisted is the view of a file without symbols or keys.
func (f *File) unlisted() string {
	if language := f.language(); language == "json" || language == "yaml" || language == "toml" {
		return "it has no keys, or did not parse as " + language + "\n" + noStructure
	}
	return noStructure
}

// depsOf lists the imports, the project's own first where their form tells.
func depsOf(parsed *syntax.File) []string {
	deps := parsed.ImportPaths()
	for i := range deps {
		deps[i] = Cut(deps[i], maxNameRunes)
	}
	foreign := func(path string) int {
		if strings.HasPrefix(path, ".") || strings.HasPrefix(path, "crate") || strings.HasPrefix(path, "super") {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(deps, func(a, b string) int { return foreign(a) - foreign(b) })
	return deps
}

// keys gives the structure of JSON, YAML or TOML, or "".
func (f *File) keys() string {
	root := keys.Parse(f.language(), f.Text)
	if root == nil {
		return ""
	}
	// The deepest listing that stays small.
	text := keyLines(root, 1)
	for depth := 2; depth <= keys.MaxDepth; depth++ {
		deeper := keyLines(root, depth)
		if len(deeper) > max(len(f.Text)/10, 8*smallView) || len(deeper) > 40*smallView {
			break
		}
		text = deeper
	}
	return text
}
