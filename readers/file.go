// Package readers turns one file into a view: its text, its structure, or the
// part of it that matters. It also remembers what each caller has been sent.
package readers

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/textfile"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

const (
	maxFileBytes = 128 << 20
	// Views that parse or weigh every line stop here. The largest source files in use, such as sqlite3.c, are half of it.
	maxViewBytes, maxViewLines = 16 << 20, 1_000_000
)

// File is a text to read. It is not safe for concurrent use.
type File struct {
	// Path is relative to the project's root if the file lies below it, and Name is what a view calls the file.
	Path, Name string
	// Abs is empty for a text that is not a file, such as a handle's.
	Abs string
	// Text is decoded and redacted. Every view is cut from it, so none can show part of a secret.
	Text string

	data     []byte
	original string // before redaction, with the same lines
	starts   []int  // the offset in Text of each line, then of its end
	parsed   *syntax.File
	tokens   int
}

func readText(abs, name string) (data, text []byte, err error) {
	switch info, err := os.Stat(abs); {
	case err != nil:
		return nil, nil, renamed(err, name)
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder: name a file in it, or outline it", name)
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is not a regular file: pipes, sockets and devices are never opened", name)
	case info.Size() > maxFileBytes:
		return nil, nil, fmt.Errorf("%s is over the limit of %d MiB: search it instead", name, maxFileBytes>>20)
	}
	if data, err = os.ReadFile(abs); err != nil {
		return nil, nil, renamed(err, name)
	}
	text, ok := textfile.Decode(data)
	if !ok {
		return nil, nil, fmt.Errorf("%s is a binary file of %d bytes, not text", name, len(data))
	}
	return data, text, nil
}

func renamed(err error, name string) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Open reads a text file.
func Open(abs, path, name string, redactor *secrets.Redactor) (*File, error) {
	data, text, err := readText(abs, name)
	if err != nil {
		return nil, err
	}
	f := NewFile(path, string(text), redactor)
	f.Abs, f.Name, f.data = abs, name, data
	return f, nil
}

// NewFile returns a file that exists only in memory.
func NewFile(path, text string, redactor *secrets.Redactor) *File {
	f := &File{Path: path, Name: Printable(path), Text: redactor.Redact(text), original: text}
	f.starts = make([]int, 1, strings.Count(text, "\n")+2)
	for line := range strings.Lines(f.Text) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	return f
}

// Bytes are the file's own: neither decoded nor redacted.
func (f *File) Bytes() []byte {
	if f.Abs == "" {
		return []byte(f.original)
	}
	return f.data
}

// Lines is the number of lines.
func (f *File) Lines() int { return len(f.starts) - 1 }

// Tokens is the number of tokens in Text.
func (f *File) Tokens() int {
	if f.tokens == 0 {
		f.tokens = tokens.Count(f.Text)
	}
	return f.tokens
}

// over reports whether Text is longer than a number of tokens, without counting a far longer one.
func (f *File) over(limit int) bool { return len(f.Text) > 16*limit || f.Tokens() > limit }

// line returns a line without its end.
func (f *File) line(n int) string { return chomp(f.Text[f.starts[n-1]:f.starts[n]]) }

func chomp(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }

func (f *File) blank(n int) bool { return strings.TrimSpace(f.line(n)) == "" }

func (f *File) lineAt(offset int) int { return min(sort.SearchInts(f.starts, offset+1), f.Lines()) }

func (f *File) hash() uint64 { return xxh3.HashString(f.original) }

// Syntax parses the file, once.
func (f *File) Syntax() *syntax.File {
	if f.parsed == nil {
		f.parsed = syntax.Parse(f.Path, []byte(f.Text))
	}
	return f.parsed
}

// Symbols returns the file's parse without chunks, comments and strings. It
// comes from the snapshot, which may be nil, if that holds this very text.
func (f *File) Symbols(snapshot *index.Snapshot) *syntax.File {
	if f.parsed == nil && snapshot != nil && f.Text == f.original && snapshot.Holds(f.Path, f.data) {
		if stored := snapshot.Syntax(f.Path); stored != nil {
			return stored
		}
	}
	return f.Syntax()
}

// language looks into the text only where the name does not tell, as with a script.
func (f *File) language() string {
	if language := syntax.Language(f.Path); language != "text" || !strings.HasPrefix(f.Text, "#!") {
		return language
	}
	return f.Syntax().Language
}

func (f *File) category() syntax.Category { return syntax.ClassOf(f.language()) }

// CheckSize fails for a file that is too large to be parsed.
func (f *File) CheckSize() error {
	if len(f.Text) > maxViewBytes || f.Lines() > maxViewLines {
		return fmt.Errorf("%s is over %d MiB or %d lines, so only full, raw, lines and anchored can read it", f.Name, maxViewBytes>>20, maxViewLines)
	}
	return nil
}

func (f *File) header() string {
	if f.Lines() == 1 && strings.Contains(strings.TrimSpace(f.Text), "\r") {
		return f.Name + " [1L: as in git, a CR without LF ends no line]"
	}
	return fmt.Sprintf("%s [%dL]", f.Name, f.Lines())
}
