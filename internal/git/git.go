// Package git is the one place that calls git. A repository's config can name
// programs for git to run, so every call here turns those off, fetches nothing
// and writes nothing in the project. Paths are relative to the root that is
// passed in, which may lie below the top level, and leave out what is outside it.
package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// command is one call of git in dir.
type command struct {
	dir    string
	config []string // more key=value settings
	args   []string
	stdin  []string // lines
}

// stream runs the command, and hands its output to read as it arrives.
func (c command) stream(ctx context.Context, read func(*bufio.Reader) error) error {
	args := []string{"-C", c.dir, "--no-pager", "--no-optional-locks", "--no-replace-objects", "--literal-pathspecs"}
	for _, setting := range append(c.config, "core.fsmonitor=", "core.hooksPath="+os.DevNull, "log.showSignature=false") {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(args, c.args...)...)
	// A hook or an editor may have left GIT_DIR and its like pointing at another repository.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=", // stops the fetch in versions that predate the line above
		"GIT_FLUSH=0")
	if len(c.stdin) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(c.stdin, "\n") + "\n")
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	readErr := read(bufio.NewReaderSize(stdout, 64<<10))
	stdout.Close() // ends git if read stopped early
	switch err := cmd.Wait(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil, readErr != nil && stderr.Len() == 0:
		return readErr
	default:
		return fmt.Errorf("git %s in %s: %s (%w)", c.args[0], c.dir, bytes.TrimSpace(stderr.Bytes()), err)
	}
}

// records runs the command and splits its output at each terminator.
func (c command) records(ctx context.Context, terminator byte) ([]string, error) {
	var records []string
	err := c.stream(ctx, func(r *bufio.Reader) error {
		return eachRecord(r, terminator, func(record string) error {
			records = append(records, record)
			return nil
		})
	})
	return records, err
}

func eachRecord(r *bufio.Reader, terminator byte, visit func(string) error) error {
	for {
		record, err := r.ReadString(terminator)
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(record[:len(record)-1]); err != nil {
			return err
		}
	}
}

// line runs a command that prints one line.
func line(ctx context.Context, dir string, args ...string) (string, error) {
	lines, err := command{dir: dir, args: args}.records(ctx, '\n')
	return strings.Join(lines, "\n"), err
}
