package savings

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// A Problem is a place where the chain does not hold.
type Problem struct {
	Line int64  `json:"line"` // from 1
	What string `json:"what"`
}

func (p Problem) String() string { return fmt.Sprintf("line %d %s", p.Line, p.What) }

const maxProblems = 100

// Chain is what reading the ledger up to some point has found.
type Chain struct {
	Events int64
	// Problems holds the first of ProblemCount.
	Problems     []Problem
	ProblemCount int64

	Offset, Lines int64
	Seq           int64  // of the last sound event
	Hash          string // likewise
	First         string // the hash of the first one
	AfterDamage   bool   // the last line was not one
}

func (c *Chain) report(line int64, what string) {
	if c.ProblemCount++; len(c.Problems) < maxProblems {
		c.Problems = append(c.Problems, Problem{line, what})
	}
}

// read goes on to the offset end, and gives each sound event to use.
func (c *Chain) read(events io.ReaderAt, end int64, use func(Event) error) error {
	lines := bufio.NewReaderSize(io.NewSectionReader(events, c.Offset, end-c.Offset), 16*maxLine)
	for {
		line, err := lines.ReadSlice('\n')
		c.Offset += int64(len(line))
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = lines.ReadSlice('\n')
			c.Offset += int64(len(line))
			line = []byte("too long")
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(line) == 0 {
			return nil
		}
		if e, ok := c.link(line); ok {
			if err := use(e); err != nil {
				return err
			}
		}
	}
}

// link checks the next line, and reports whether it counts.
func (c *Chain) link(line []byte) (Event, bool) {
	if c.Lines++; len(bytes.TrimSpace(line)) == 0 {
		return Event{}, false
	}
	e, err := parse(line)
	switch {
	case err != nil:
		c.report(c.Lines, err.Error())
		c.AfterDamage = true
		return e, false
	case e.Hash == c.Hash || e.Hash == c.First || e.Seq < c.Seq && e.Prev != "": // a writer that lost the head may start anew
		c.report(c.Lines, "repeats an event, or is out of order")
		return e, false
	case e.Prev != c.Hash && !c.AfterDamage:
		c.report(c.Lines, "does not follow the line before: events were removed or replaced")
	}
	c.Events, c.Seq, c.Hash, c.AfterDamage = c.Events+1, e.Seq, e.Hash, false
	c.First = cmp.Or(c.First, e.Hash)
	return e, true
}

// finish compares the chain's end with the head.
func (c *Chain) finish(s *snapshot) {
	switch {
	case !s.hasHead && c.Events > 0:
		c.report(c.Lines, "may not be the last: the head file is missing or damaged")
	case c.AfterDamage && c.Seq+1 >= s.head.seq: // reported already
	case c.Seq < s.head.seq:
		c.report(c.Lines+1, fmt.Sprintf("is missing: the last %d event(s) were cut off", s.head.seq-c.Seq))
	case c.Seq == s.head.seq && c.Hash != s.head.hash:
		c.report(c.Lines, "is not the event that was written last")
	}
}

// A snapshot is the ledger at one moment. Reading it holds up no writer, and changes no file.
type snapshot struct {
	events  io.ReaderAt
	size    int64
	head    head
	hasHead bool
	// untouched is set if only our writers have changed the events.
	untouched bool
}

func (l Ledger) read(use func(*snapshot) error) error {
	s := &snapshot{events: bytes.NewReader(nil)}
	headFile, err := os.Open(l.path(headName))
	if err == nil {
		defer headFile.Close()
		err = lock(headFile, syscall.LOCK_SH)
		s.head, s.hasHead = readHead(headFile)
	}
	if err != nil && !absent(err) {
		return err
	}
	events, err := os.Open(l.Path())
	if err == nil {
		defer events.Close()
		err = s.measure(events)
	}
	unlock(headFile)
	if err != nil && !absent(err) {
		return err
	}
	return use(s)
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// measure leaves out the half event of a writer that was killed.
func (s *snapshot) measure(events *os.File) error {
	info, err := events.Stat()
	if err != nil {
		return err
	}
	s.events, s.size, s.untouched = events, info.Size(), s.head.describes(info)
	if extra := s.size - s.head.size; s.hasHead && extra > 0 && extra < maxLine {
		tail := make([]byte, min(extra+1, s.size)) // with the end of the line before
		if _, err := events.ReadAt(tail, s.size-int64(len(tail))); err != nil {
			return err
		}
		if bytes.LastIndexByte(tail, '\n') == len(tail)-int(extra)-1 {
			s.size = s.head.size
		}
	}
	return nil
}

// Each checks the whole chain, and gives each sound event to use.
func (l Ledger) Each(use func(Event) error) (c Chain, err error) {
	err = l.read(func(s *snapshot) error {
		defer c.finish(s)
		return c.read(s.events, s.size, use)
	})
	return c, err
}
