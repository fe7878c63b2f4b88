package index

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

const (
	// People write source files of a few megabytes; data and generated code that large only drown them.
	maxSourceBytes = 4 << 20
	maxDataBytes   = 1 << 20
	// A file made mostly of lines longer than this is a program's output.
	minifiedLineBytes = 4 << 10
)

// source is a file as it was read.
type source struct {
	data []byte
	hash uint64
	// skipped says why there is no data.
	skipped string
	// failed is set where another try may go better.
	failed bool
}

func readSource(root, path string) source {
	data, err := readLimited(filepath.Join(root, path), maxSourceBytes)
	var s source
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, errTooLarge):
		s.skipped = "oversized: over 4 MiB"
	case errors.As(err, &pathErr):
		s.skipped, s.failed = "unreadable: "+pathErr.Err.Error(), true
	case err != nil:
		s.skipped, s.failed = "unreadable: "+err.Error(), true
	default:
		return source{data: data, hash: xxh3.Hash(data)}
	}
	s.hash = ^xxh3.HashString(s.skipped)
	return s
}

var errTooLarge = errors.New("too large")

// readLimited neither follows a link nor waits on a FIFO that has replaced the file since it was listed.
func readLimited(name string, limit int64) ([]byte, error) {
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > limit:
		return nil, errTooLarge
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}

// Indexable returns the text of a file's bytes, or why the index leaves the file out.
func Indexable(path string, data []byte) (text []byte, skipped string) {
	text, ok := textfile.Decode(data)
	switch {
	case !ok:
		return nil, "binary"
	case len(text) > maxDataBytes && (syntax.ClassOf(syntax.Language(path)) == syntax.Data || document.TraitsOf(path, text).Has(document.Generated)):
		return nil, "oversized: data or generated code over 1 MiB"
	case minified(text):
		return nil, "minified"
	}
	return text, ""
}

func minified(text []byte) bool {
	long := 0
	for line := range bytes.Lines(text) {
		if len(line) > minifiedLineBytes {
			long += len(line)
		}
	}
	return long > 2*minifiedLineBytes && long > len(text)*3/4
}
