package index

import (
	"bytes"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

const (
	// MaxSourceBytes is the largest file that is indexed. People write source files of a few megabytes;
	// data and generated code that large only drown them.
	MaxSourceBytes = 4 << 20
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
	data, err := readLimited(root+"/"+path, MaxSourceBytes)
	if err == nil {
		return source{data: data, hash: xxh3.Hash(data)}
	}
	s := source{skipped: "oversized: over 4 MiB"}
	if !errors.Is(err, errTooLarge) {
		s.skipped, s.failed = "unreadable: "+err.Error(), true
	}
	s.hash = ^xxh3.HashString(s.skipped)
	return s
}

var errTooLarge = errors.New("too large")

// readLimited neither follows a link nor waits on a FIFO that has replaced the
// file since it was listed. An os.File would take twice as many system calls.
func readLimited(name string, limit int64) ([]byte, error) {
	fd, err := retry(func() (int, error) {
		return unix.Open(name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	})
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var info unix.Stat_t
	switch err := unix.Fstat(fd, &info); {
	case err != nil:
		return nil, err
	case info.Mode&unix.S_IFMT != unix.S_IFREG:
		return nil, errors.New("not a regular file")
	case info.Size > limit:
		return nil, errTooLarge
	}
	data := make([]byte, info.Size)
	for at := 0; at < len(data); {
		n, err := retry(func() (int, error) { return unix.Read(fd, data[at:]) })
		if n <= 0 {
			return data[:at], err
		}
		at += n
	}
	return data, nil
}

// retry repeats a call that a signal has interrupted, as happens on FUSE and CIFS.
func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

// Indexable returns the text of a file's bytes, or why the index leaves the file out.
func Indexable(path string, data []byte) (text []byte, skipped string) {
	text, ok := textfile.Decode(data)
	switch {
	case !ok:
		return nil, "binary"
	case len(text) > maxDataBytes && (syntax.ClassOf(syntax.Language(path)) == syntax.Data || document.TraitsOf(path, text).Has(document.Generated)):
		return nil, "oversized: data or generated code over 1 MiB"
	case len(text) <= 2*minifiedLineBytes:
	case bytesIn(text, overlong) > max(2*minifiedLineBytes, len(text)*3/4):
		if bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\n"))+len(text)/minifiedLineBytes {
			return nil, "lines end in CR alone"
		}
		return nil, "minified"
	case bytesIn(text, encoded) > len(text)*19/20:
		return nil, "encoded data"
	}
	return text, ""
}

// bytesIn adds up the lines of one kind.
func bytesIn(text []byte, kind func(line []byte) bool) (n int) {
	for line := range bytes.Lines(text) {
		if kind(line) {
			n += len(line)
		}
	}
	return n
}

func overlong(line []byte) bool { return len(line) > minifiedLineBytes }

// encoded recognises a line of base64 or hexadecimal, whose every piece would be a new term.
func encoded(line []byte) bool {
	return len(line) >= 60 && !slices.ContainsFunc(bytes.TrimRight(line, "\r\n"), func(c byte) bool {
		return c|0x20-'a' >= 26 && c-'0' >= 10 && c != '+' && c != '/' && c != '='
	})
}
