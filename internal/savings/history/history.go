// Package history counts the programs in a shell's history. It keeps no command, and no name but well-known ones.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/internal/shell"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

const (
	// maxBytes of a history's end are read: some 400,000 commands.
	maxBytes = 16 << 20
	// A longer command is a paste, and not worth parsing.
	maxCommand = 8 << 10
)

// Summary is all that is kept of a history.
type Summary struct {
	Found    bool
	Commands int64
	Wrapped  int64           // commands that ran lean-ctx
	Programs map[string]Runs // those whose output could be compressed
}

// Runs counts a program's commands.
type Runs struct{ All, Recent int64 }

// Read sums up the history of bash, zsh or fish, given by name or path. Commands dated after since are recent.
func Read(shellPath string, since time.Time) (Summary, error) {
	name, home := filepath.Base(cmp.Or(shellPath, "bash")), cmp.Or(os.Getenv("HOME"), os.DevNull)
	var paths []string
	if own := cmp.Or(os.Getenv("SHELL"), "bash"); name == filepath.Base(own) && name != "fish" {
		paths = append(paths, os.Getenv("HISTFILE"))
	}
	var parse format
	switch name {
	case "bash", "sh":
		parse, paths = bash, append(paths, filepath.Join(home, ".bash_history"))
	case "zsh":
		dir := cmp.Or(os.Getenv("ZDOTDIR"), home)
		parse, paths = zsh, append(paths, filepath.Join(dir, ".zsh_history"), filepath.Join(dir, ".zhistory"), filepath.Join(home, ".histfile"))
	case "fish":
		dir := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
		parse, paths = fish, append(paths, filepath.Join(dir, "fish", cmp.Or(os.Getenv("fish_history"), "fish")+"_history"))
	default:
		return Summary{}, fmt.Errorf("cannot read the history of %q; use --shell bash, zsh or fish", name)
	}
	for _, path := range paths {
		if text, err := readEnd(path); !errors.Is(err, fs.ErrNotExist) {
			return summarize(parse(text), since), err
		}
	}
	return Summary{}, nil
}

func readEnd(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // HISTFILE=/dev/null is common
		return "", fs.ErrNotExist
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	skip := max(info.Size()-maxBytes, 0)
	data, err := io.ReadAll(io.NewSectionReader(file, skip, maxBytes))
	data, _ = textfile.Decode(data) // a crash can leave zeros among good lines
	text := strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(string(data))
	if skip > 0 {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text, err
}

func summarize(entries []entry, since time.Time) Summary {
	type class struct {
		program string
		wrapped bool
	}
	s, seen := Summary{Found: len(entries) > 0, Commands: int64(len(entries)), Programs: map[string]Runs{}}, map[string]class{}
	for _, e := range entries {
		c, ok := seen[e.command]
		if !ok && len(e.command) <= maxCommand {
			c.program, c.wrapped = shell.Classify(e.command)
			seen[e.command] = c
		}
		if c.wrapped {
			s.Wrapped++
		} else if c.program != "" {
			runs := s.Programs[c.program]
			if runs.All++; e.time >= since.Unix() {
				runs.Recent++
			}
			s.Programs[c.program] = runs
		}
	}
	return s
}
