package git

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Status is what happened to a file. A rename is a deletion and an addition.
type Status byte

// The statuses, as git's own letters.
const (
	Added    Status = 'A'
	Deleted  Status = 'D'
	Modified Status = 'M'
)

// Change is one changed file.
type Change struct {
	Path   string
	Status Status
	Hunks  []Hunk // none for a binary or untracked file, or a change of mode
}

// Hunk is one run of changed lines, before and after.
type Hunk struct{ Old, New Lines }

// Lines is an inclusive range, counted from 1. Where lines were only added or
// only removed, the other side is the gap between Last and First, with First = Last+1.
type Lines struct{ First, Last int }

// Touches reports whether l overlaps the lines from first to last, or is a gap inside them.
func (l Lines) Touches(first, last int) bool { return first <= l.Last && l.First <= last }

// Changed lists, by path, how the working tree differs from HEAD: staged,
// unstaged and untracked files alike, less ignored files and submodules.
func Changed(ctx context.Context, root string) ([]Change, error) {
	var changes []Change
	list := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	if head := Head(root); head == "" {
		list = append(list, "--cached")
	} else {
		config, err := filtersOff(ctx, root)
		if err != nil {
			return nil, err
		}
		// Unlike git diff, diff-index never rewrites the index.
		if changes, err = patch(ctx, root, config, "diff-index", head, "."); err != nil {
			return nil, err
		}
	}
	untracked, err := command{dir: root, args: list}.records(ctx, 0)
	if err != nil {
		return nil, err
	}
	for _, path := range untracked {
		if !strings.HasSuffix(path, "/") { // a nested repository
			changes = append(changes, Change{Path: path, Status: Added})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	// A file that became a link, or left only the index, is reported as deleted and as added.
	for i := len(changes) - 1; i > 0; i-- {
		if changes[i].Path == changes[i-1].Path {
			changes[i-1] = Change{Path: changes[i].Path, Status: Modified}
		}
	}
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Path == b.Path }), nil
}

// Diff lists what commit changed in the given files of its parent.
func Diff(ctx context.Context, root, commit string, paths ...string) ([]Change, error) {
	return patch(ctx, root, nil, "diff-tree", commit, paths...)
}

// filtersOff returns the settings that disable each filter, which git has no one switch for.
func filtersOff(ctx context.Context, root string) ([]string, error) {
	keys, err := command{dir: root, args: []string{"config", "-z", "--list", "--name-only"}}.records(ctx, 0)
	var config []string
	for _, key := range keys {
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("cannot turn off %q in git's config: rename the filter", key)
		}
		config = append(config, key+"=")
	}
	return config, err
}

func patch(ctx context.Context, root string, config []string, verb, commit string, paths ...string) (changes []Change, err error) {
	args := append([]string{verb, "-p", "-U0", "--relative", "--no-renames", "--no-prefix", "--no-ext-diff", "--no-textconv",
		"--ignore-submodules=all", "--end-of-options", commit, "--"}, paths...)
	err = command{dir: root, config: append(config, "core.quotePath=true"), args: args}.stream(ctx, func(r *bufio.Reader) (err error) {
		changes, err = parsePatch(r)
		return err
	})
	return changes, err
}

// parsePatch reads a patch with no context, in which no line of a file can pass for a header.
func parsePatch(r *bufio.Reader) (changes []Change, err error) {
	err = eachRecord(r, '\n', func(line string) error {
		if twice, ok := strings.CutPrefix(line, "diff --git "); ok {
			path := twice[:len(twice)/2]
			if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
				path = unquoted
			}
			changes = append(changes, Change{Path: path, Status: Modified})
		}
		if len(changes) == 0 {
			return nil
		}
		switch change := &changes[len(changes)-1]; {
		case strings.HasPrefix(line, "new file mode "):
			change.Status = Added
		case strings.HasPrefix(line, "deleted file mode "):
			change.Status = Deleted
		case strings.HasPrefix(line, "@@ -"):
			before, rest, _ := strings.Cut(line[len("@@ -"):], " +")
			after, _, _ := strings.Cut(rest, " ")
			change.Hunks = append(change.Hunks, Hunk{parseLines(before), parseLines(after)})
		}
		return nil
	})
	return changes, err
}

// parseLines reads "start,count", or "start" for one line.
func parseLines(s string) Lines {
	start, count := 0, 1
	_, _ = fmt.Sscanf(s, "%d,%d", &start, &count)
	if count == 0 {
		return Lines{start + 1, start}
	}
	return Lines{start, start + count - 1}
}
