package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

// file is one file of a batch.
type file struct {
	Change
	path     string
	info     fs.FileInfo // nil if it does not exist yet
	ops      []Op
	old, new []byte
}

func open(op Op) (*file, error) {
	// Git runs what its settings and hooks name, and editing must not amount to running.
	if slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(op.Path)), "/"), ".git") {
		return nil, fmt.Errorf("%s is one of git's own files: change those with git", op.Name)
	}
	f := &file{Change: Change{Name: op.Name}, path: op.Path}
	info, err := os.Stat(op.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.Created = true
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", op.Name)
	case info.Size() > MaxFileBytes:
		return nil, fmt.Errorf("%s is over %d MiB", op.Name, MaxFileBytes>>20)
	case info.Mode().Perm()&0o222 == 0:
		return nil, fmt.Errorf("%s is read-only", op.Name)
	default:
		f.info = info
	}
	return f, nil
}

// is also tells two spellings of a name on a file system that ignores letter case.
func (f *file) is(other *file) bool {
	return f.path == other.path || strings.EqualFold(f.path, other.path) && os.SameFile(f.info, other.info)
}

func (f *file) unchanged() bool { return !f.Created && f.Before == f.After }

// edit reads the file, applies its operations and encodes the result as the file was.
func (f *file) edit(options Options) (err error) {
	ops := f.ops
	switch {
	case f.Created && ops[0].Kind == Create:
		f.After, ops = ops[0].New, ops[1:]
	case f.Created:
		return fs.ErrNotExist
	default:
		if err := f.read(); err != nil {
			return err
		}
	}
	if err := checkNewText(f.ops, f.Before, options.IsMarker); err != nil {
		return err
	}
	if f.After, err = applyAnchored(f.After, ops, options.Redact); err != nil {
		return err
	}
	for _, op := range ops {
		if f.After, err = applyByText(f.After, op); err != nil {
			return err
		}
	}
	if len(f.After) > MaxFileBytes {
		return errTooLarge
	}
	if !options.SkipSyntax && !f.Created {
		if err := checkSyntax(f.path, f.Before, f.After); err != nil {
			return err
		}
	}
	encoding := textfile.EncodingOf(f.old)
	if f.new, err = encoding.NewEncoder().Bytes([]byte(f.After)); err != nil {
		return fmt.Errorf("the file is in %v, which cannot hold the new text: %w", encoding, err)
	}
	return nil
}

var errTooLarge = fmt.Errorf("the result would be over %d MiB", MaxFileBytes>>20)

func (f *file) read() (err error) {
	if f.old, err = os.ReadFile(f.path); err != nil {
		return err
	}
	text, ok := textfile.Decode(f.old)
	if !ok {
		return errors.New("the file is binary")
	}
	if again, err := textfile.EncodingOf(f.old).NewEncoder().Bytes(text); err != nil || !bytes.Equal(again, f.old) {
		return errors.New("the file is not valid in its encoding, so saving it would change other bytes: convert it to UTF-8")
	}
	f.Before = string(text)
	f.After = f.Before
	return nil
}
