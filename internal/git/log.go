package git

import (
	"bufio"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Commit is one commit that is not a merge.
type Commit struct {
	ID      string
	Message string
	// Files is empty for a first commit and at the edge of a shallow clone, which seem to add everything.
	Files []FileChange
}

// FileChange is a file that a commit changed.
type FileChange struct {
	Path   string
	Status Status
	Blob   string // the new content, or for a deleted file the old
}

// Ancestors lists up to limit commits, from commit back, newest first and without merges.
func Ancestors(ctx context.Context, root, commit string, limit int) ([]string, error) {
	return revList(ctx, root, "--no-merges", "-n", strconv.Itoa(limit), "--end-of-options", commit)
}

// Between lists the commits that tip has and base lacks, oldest first and without merges.
func Between(ctx context.Context, root, base, tip string) ([]string, error) {
	return revList(ctx, root, "--no-merges", "--reverse", "--end-of-options", tip, "^"+base)
}

// Mainline lists up to limit commits that commit's branch has pointed at, newest first.
func Mainline(ctx context.Context, root, commit string, limit int) ([]string, error) {
	return revList(ctx, root, "--first-parent", "-n", strconv.Itoa(limit), "--end-of-options", commit)
}

// ByDate sorts full commit IDs, oldest first.
func ByDate(ctx context.Context, root string, commits []string) ([]string, error) {
	return command{dir: root, args: []string{"rev-list", "--no-walk", "--reverse", "--stdin"}, stdin: commits}.records(ctx, '\n')
}

func revList(ctx context.Context, root string, args ...string) ([]string, error) {
	return command{dir: root, args: append(append([]string{"rev-list"}, args...), "--")}.records(ctx, '\n')
}

// Log visits the commits that Ancestors lists, as git finds them.
func Log(ctx context.Context, root, commit string, limit int, visit func(Commit)) error {
	return log(ctx, root, []string{commit}, visit, "--no-merges", "-n", strconv.Itoa(limit))
}

// Show visits the given commits, in order.
func Show(ctx context.Context, root string, commits []string, visit func(Commit)) error {
	if len(commits) == 0 {
		return nil
	}
	return log(ctx, root, commits, visit, "--no-walk=unsorted")
}

func log(ctx context.Context, root string, commits []string, visit func(Commit), selection ...string) error {
	args := append([]string{"log", "--stdin", "-z", "--format=%H%n%B", "--encoding=UTF-8", "--raw", "--no-abbrev", "--no-renames",
		"--relative", "--no-color", "--no-decorate", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all"}, selection...)
	config := []string{"log.showRoot=false", "log.mailmap=false"}
	return command{dir: root, config: config, args: args, stdin: commits}.stream(ctx, func(r *bufio.Reader) error {
		return parseLog(r, visit)
	})
}

// parseLog reads records of "ID\nmessage", each followed by pairs of ":mode mode blob blob status" and a path.
func parseLog(r *bufio.Reader, visit func(Commit)) error {
	var commit Commit
	var file FileChange
	flush := func() {
		if commit.ID != "" {
			visit(commit)
		}
	}
	err := eachRecord(r, 0, func(record string) error {
		if file.Status != 0 {
			file.Path = record
			commit.Files = append(commit.Files, file)
			file = FileChange{}
			return nil
		}
		if id, message, _ := strings.Cut(record, "\n"); isID(id) {
			flush()
			text, _ := textfile.Decode([]byte(message))
			commit = Commit{ID: id, Message: string(text)}
			return nil
		}
		fields := strings.Fields(record)
		if len(fields) != 5 {
			return fmt.Errorf("git log printed %q", record)
		}
		switch file = (FileChange{Status: Status(fields[4][0]), Blob: fields[3]}); file.Status {
		case Added:
		case Deleted:
			file.Blob = fields[2]
		default:
			file.Status = Modified
		}
		return nil
	})
	flush()
	return err
}
