package grep

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/leanctx/lean-ctx/internal/textfile"
	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

const (
	// A NUL in this many first bytes marks a file as binary, as in ripgrep.
	headBytes = 64 << 10
	// Files are read in blocks, so that memory depends on the longest line and not on the size.
	blockBytes     = 128 << 10
	textBlockBytes = 4 << 20
)

// A scanner searches one file at a time.
type scanner struct {
	Options
	ctx             context.Context
	matcher, except *regex.Matcher
	buf             *[blockBytes]byte
	progress
}

// progress is the state of one file's search. Places are offsets into block.
type progress struct {
	result    Result
	block     []byte // whole lines
	offset    int64  // of block in the file
	counted   int    // the place up to which lines are counted
	newlines  int    // before counted
	reported  int    // the end of the last line reported
	afterLeft int    // lines of context still owed
	matchAt   int    // with Invert, the next matching line
	matchEnd  int
}

var blocks = sync.Pool{New: func() any { return new([blockBytes]byte) }}

func newScanner(ctx context.Context, pattern *regex.Pattern, opts Options) *scanner {
	s := &scanner{Options: opts, ctx: ctx, matcher: pattern.NewMatcher(), buf: blocks.Get().(*[blockBytes]byte)}
	if opts.Except != nil {
		s.except = opts.Except.NewMatcher()
	}
	return s
}

func (s *scanner) close() { blocks.Put(s.buf) }

// A descriptor is a bare file: os.Open would add four system calls to the four that a small file takes.
type descriptor int

func (fd descriptor) Read(p []byte) (int, error) {
	n, err := unix.Read(int(fd), p)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (s *scanner) search(source Source, emit func(Result)) {
	s.progress = progress{result: Result{Source: source}}
	var err error
	if source.Input != nil {
		err = s.read(source.Input, emit)
	} else {
		err = s.open(source.Path, emit)
	}
	if source.Named || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR) {
		s.result.Err = err
	}
	if s.result.Done = true; s.result.Count > 0 || s.result.Err != nil {
		emit(s.result)
	}
}

func (s *scanner) open(path string, emit func(Result)) error {
	if s.Dir != "" && !filepath.IsAbs(path) {
		path = s.Dir + "/" + path
	}
	// O_NONBLOCK, in case the file has been replaced by a FIFO.
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return s.read(descriptor(fd), emit)
}

// fill reads until data is full, or the input ends.
func fill(r io.Reader, data []byte) (filled []byte, atEnd bool, err error) {
	n, err := io.ReadFull(r, data[len(data):cap(data)])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return data[:len(data)+n], true, nil
	}
	return data[:len(data)+n], false, err
}

// readHead reads the first block, and settles the file's encoding and whether it is binary.
func (s *scanner) readHead(r io.Reader) (data []byte, atEnd bool, err error) {
	data, atEnd, err = fill(r, s.buf[:0])
	utf16 := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	for err == nil && !atEnd && (utf16 || s.Detail == Text && len(data) < textBlockBytes) {
		data, atEnd, err = fill(r, slices.Grow(data, len(data)))
	}
	if utf16 {
		data, _ = textfile.Decode(data)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	s.result.Binary = bytes.IndexByte(data[:min(len(data), headBytes)], 0) >= 0
	return data, atEnd, err
}

func (s *scanner) read(r io.Reader, emit func(Result)) error {
	data, atEnd, err := s.readHead(r)
	if s.result.Binary && !s.result.Named {
		return err
	}
	for from := 0; err == nil && s.ctx.Err() == nil; {
		s.block = data
		if !atEnd {
			s.block = data[:bytes.LastIndexByte(data, '\n')+1]
		}
		s.scan(from)
		s.result.Searched = s.offset + int64(len(s.block))
		if s.Detail == Text && s.result.Lines != nil {
			s.result.Text, s.result.TextOffset = bytes.Clone(s.block), s.offset
		}
		if atEnd || s.satisfied() && s.afterLeft == 0 {
			break
		}
		if s.result.Lines != nil {
			emit(s.result)
			s.result.Lines, s.result.Text = nil, nil
		}

		// Keep the unfinished line, and those that may be needed as context.
		keep := s.contextStart(len(s.block))
		s.numberAt(keep)
		from, s.offset = len(s.block)-keep, s.offset+int64(keep)
		s.counted, s.reported = 0, 0
		data = data[:copy(data, data[keep:])]
		data, atEnd, err = fill(r, slices.Grow(data, len(data)+1))
	}
	return err
}

func (s *scanner) satisfied() bool { return s.MaxCount > 0 && s.result.Count >= s.MaxCount }

// scan reports the lines of block from a place on.
func (s *scanner) scan(from int) {
	s.matcher.Reset(s.block)
	s.matchAt = -1
	for from < len(s.block) && (!s.satisfied() || s.afterLeft > 0) {
		start, end := s.nextSelected(from)
		for ; s.afterLeft > 0 && from < start; s.afterLeft-- {
			from = s.report(from, false)
		}
		if start == len(s.block) || s.satisfied() && s.afterLeft == 0 {
			return
		}
		from = end
		if s.Detail > Counts && !s.result.Binary {
			for at := s.contextStart(start); at < start; {
				at = s.report(at, false)
			}
			s.report(start, true)
			if s.satisfied() { // a match in the last one's context brings no more
				s.afterLeft--
			} else {
				s.afterLeft = s.After
			}
		}
		s.result.Count++
	}
}

// nextSelected is Matcher.NextLine with Invert and Except applied.
func (s *scanner) nextSelected(from int) (start, end int) {
	for ; from < len(s.block); from = end {
		if s.matchAt < from {
			s.matchAt, s.matchEnd = s.matcher.NextLine(from)
		}
		start, end = s.matchAt, s.matchEnd
		if s.Invert {
			if start == from {
				continue
			}
			start, end = from, regex.LineEnd(s.block, from)
		}
		if s.except == nil {
			return start, end
		}
		s.except.Reset(s.block[start:end])
		if at, _ := s.except.NextLine(0); at == end-start {
			return start, end
		}
	}
	return len(s.block), len(s.block)
}

// contextStart returns where the context before the line at a place begins, leaving out what is reported.
func (s *scanner) contextStart(at int) int {
	for n := 0; n < s.Before && at > s.reported; n++ {
		at = bytes.LastIndexByte(s.block[:at-1], '\n') + 1
	}
	return at
}

func (s *scanner) numberAt(at int) int {
	s.newlines += bytes.Count(s.block[s.counted:at], []byte{'\n'})
	s.counted = at
	return s.newlines + 1
}

// report adds the line at start to the result, and returns its end.
func (s *scanner) report(start int, selected bool) (end int) {
	end = regex.LineEnd(s.block, start)
	line := Line{Number: s.numberAt(start), Offset: s.offset + int64(start), Text: bytes.Clone(s.block[start:end]), Selected: selected}
	if s.Detail >= Spans && selected != s.Invert {
		line.Spans = s.matcher.Spans(line.Text)
	}
	s.result.Lines, s.reported = append(s.result.Lines, line), end
	return end
}
