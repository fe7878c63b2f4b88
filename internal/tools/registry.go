package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/leanctx/lean-ctx/internal/config"
)

// Instructions tell an agent which tool to reach for.
const Instructions = "To find or understand code, call ctx_compose first: one call returns the ranked places and the best code, always up to date. " +
	"Use ctx_search when you know the exact text, ctx_read (mode map or task for long files) to read, and ctx_shell to run builds and tests."

// All returns every tool. The result is shared, so read-only.
var All = sync.OnceValue(func() []*Tool {
	return slices.Concat(searchTools(), scriptTools(), readTools(), graphTools(), shellTools(), editTools())
})

// InProfile returns the tools of one of config.ToolProfiles.
func InProfile(name string) []*Tool {
	profile := Profile(slices.Index(config.ToolProfiles, name))
	return slices.DeleteFunc(slices.Clone(All()), func(t *Tool) bool { return t.Profile > profile })
}

// ErrUnknownTool is matched by Find's error.
var ErrUnknownTool = errors.New("unknown tool")

// Find returns the tool of a name.
func Find(name string) (*Tool, error) {
	var names []string
	for _, t := range All() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("%w %q; the tools are %s", ErrUnknownTool, name, strings.Join(names, ", "))
}
