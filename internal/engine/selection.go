package engine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/secrets"
)

// exclusions returns the function that says why a listed file stays out of the index.
func exclusions(root string, settings config.Index) (func(path string) string, error) {
	excluded, err := matcher("index.exclude", settings.Exclude)
	if err != nil {
		return nil, err
	}
	included, err := matcher("index.include", settings.Include)
	return func(path string) string {
		switch {
		case secrets.Globs(settings.Secret).Match(root, path):
			return "secret path"
		case excluded != nil && excluded(path):
			return "matches index.exclude"
		case included != nil && !included(path):
			return "not in index.include"
		}
		return ""
	}, err
}

// matcher reads globs as the lines of a .gitignore at the root. It returns nil for none.
func matcher(key string, globs []string) (func(path string) bool, error) {
	if len(globs) == 0 {
		return nil, nil
	}
	negated := make([]string, len(globs))
	for i, glob := range globs {
		if strings.HasPrefix(glob, "./") {
			glob = glob[1:]
		}
		negated[i] = "!" + glob
	}
	others, err := walk.NewGlobs(negated)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return func(path string) bool { return !others.Selects(path) }, nil
}

// walkOptions leave out our own folders, should the user keep them in the
// project: an index of its own files would never come to rest.
func walkOptions(root string, settings config.Index, ours ...string) walk.Options {
	options := walk.Options{SkipDependencies: true, NoIgnore: !settings.RespectGitignore}
	var inside []string
	for _, dir := range ours {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if rel, ok := strings.CutPrefix(dir, root+"/"); ok {
			inside = append(inside, rel)
		}
	}
	if inside != nil {
		options.Override = func(rel string, _ bool) walk.Verdict {
			if slices.Contains(inside, rel) {
				return walk.Exclude
			}
			return walk.Undecided
		}
	}
	return options
}
