// Package edit changes files: a batch of operations applies whole or not at all.
package edit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// Limits of one batch.
const (
	MaxOps       = 1000
	MaxFileBytes = 32 << 20
)

// Kind says what an operation does.
type Kind uint8

// The kinds of operation. The first two are anchored: in a batch they all
// refer to the file as it was read. The others follow, in order.
const (
	ReplaceLines  Kind = iota // lines From to To become New, or go if it is empty
	InsertAfter               // New goes after line From, or at the top if that is 0
	ReplaceUnique             // Old, which must occur once, becomes New
	ReplaceAll                // each Old becomes New
	ReplaceSymbol             // the definition named Old becomes New
	Create                    // a file that does not exist is made of New
)

// Anchor is a line's number, with the hash that a read gave for it.
type Anchor struct {
	Line int
	Hash string
}

// Op is one operation on one file.
type Op struct {
	Kind Kind
	// Path is absolute and free of symbolic links. Name is what messages call it.
	Path, Name string
	From, To   Anchor
	Old, New   string
}

// Options adjust a batch.
type Options struct {
	// Root is the folder that batches lock, so that those of any process take turns.
	Root               string
	DryRun, SkipSyntax bool
	// IsMarker reports whether a line stands for text that a view left out.
	IsMarker func(line string) bool
	// Redact hides secrets in the lines that an error quotes, and keeps their number.
	Redact func(string) string

	rename func(from, to string) error // for tests to make fail
}

// Change is what a batch did to one file. The texts are UTF-8.
type Change struct {
	Name          string
	Before, After string
	Created       bool
}

// ErrConflict is matched by the error for a file that is no longer as it was read.
var ErrConflict = errors.New("CONFLICT")

// Apply carries out a batch. If it returns an error, no file has changed.
func Apply(ctx context.Context, ops []Op, options Options) ([]Change, error) {
	if len(ops) == 0 || len(ops) > MaxOps {
		return nil, fmt.Errorf("a batch has 1 to %d ops, not %d", MaxOps, len(ops))
	}
	lock := flock.New(options.Root, flock.SetFlag(os.O_RDONLY)) // the folder itself, so that no file is left
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()

	files, err := plan(ctx, ops, options)
	if err != nil {
		return nil, err
	}
	changes := make([]Change, len(files))
	for i, f := range files {
		changes[i] = f.Change
	}
	if options.DryRun {
		return changes, nil
	}
	if options.rename == nil {
		options.rename = os.Rename
	}
	if err := commit(slices.DeleteFunc(files, (*file).unchanged), options.rename); err != nil {
		return nil, err
	}
	return changes, nil
}

// plan works out each file's new bytes.
func plan(ctx context.Context, ops []Op, options Options) ([]*file, error) {
	var files []*file
	for _, op := range ops {
		opened, err := open(op)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(files, opened.is)
		if i < 0 {
			i, files = len(files), append(files, opened)
		}
		files[i].ops = append(files[i].ops, op)
	}
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := f.edit(options); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return files, ctx.Err()
}
