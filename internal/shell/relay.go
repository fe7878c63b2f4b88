package shell

import (
	"bytes"
	"io"
	"os"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/internal/shell/compress"
)

// Compression works best on whole output, but a server never ends and an agent
// may kill a slow command. So output is held, then sent in pieces at pauses.
const (
	holdFirst   = 8 * time.Second // Codex looks at a command's output after 10
	holdPause   = 2 * time.Second
	holdAtMost  = 30 * time.Second
	holdPrompt  = 300 * time.Millisecond // an unfinished line, when someone could answer it
	streamEvery = 50 * time.Millisecond  // without compression
	streamSize  = 1 << 20
)

// A relay carries a command's output through a filter to this process's own.
type relay struct {
	filter   *filter
	terminal bool // stdin is one

	mu                sync.Mutex
	held              [2]capture // stdout, stderr
	binary            bool
	unfinished        bool // the last write did not end a line
	began, first, end time.Time
}

type relayInput struct {
	*relay
	stream int
}

func (in relayInput) Write(p []byte) (int, error) {
	r := in.relay
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.binary && bytes.IndexByte(p, 0) >= 0 {
		// This is for a program, so it is not compressed. Text, as from env -0, can still be redacted.
		r.filter.level = compress.Off
		if r.binary = bytes.Contains(p, []byte{0, 0}) || !utf8.Valid(p); r.binary {
			r.send(running, true)
		}
	}
	if r.binary {
		r.filter.usage.Unchanged += int64(len(p))
		return ownOutputs()[in.stream].Write(p)
	}
	r.held[in.stream].add(p)
	r.end, r.unfinished = time.Now(), !bytes.HasSuffix(p, []byte("\n"))
	if r.first.IsZero() {
		r.first = r.end
	}
	if r.filter.level == compress.Off && r.held[in.stream].size() >= streamSize {
		r.send(running, false)
	}
	return len(p), nil
}

func ownOutputs() [2]*os.File { return [2]*os.File{os.Stdout, os.Stderr} }

// inputs returns the writers for start, for those of our streams that are to be filtered.
func (r *relay) inputs(filtered func(*os.File) bool) (writers [2]io.Writer) {
	for i, out := range ownOutputs() {
		if filtered(out) {
			writers[i] = relayInput{r, i}
		}
	}
	if identity(os.Stdout) == identity(os.Stderr) {
		writers[1] = writers[0]
	}
	return writers
}

// tick sends what has been held long enough.
func (r *relay) tick(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.first.IsZero() {
		return
	}
	quiet, waited := now.Sub(r.end), now.Sub(r.first)
	switch {
	case r.filter.level == compress.Off:
		r.send(running, quiet >= streamEvery)
	case r.terminal && r.unfinished && quiet >= holdPrompt, now.Sub(r.began) >= holdFirst && quiet >= holdPause:
		r.send(running, true)
	case waited >= holdAtMost:
		r.send(running, false)
	}
}

// close sends the rest, once the command has ended.
func (r *relay) close(exit int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.send(exit, true)
}

// send writes what is held, or as much as take allows.
func (r *relay) send(exit int, all bool) {
	var texts [2]string
	limit := 0
	r.first = time.Time{}
	for i := range r.held {
		var gap bool
		if texts[i], gap = r.held[i].take(all); gap {
			limit = maxAnswer
		}
		if r.held[i].size() > 0 {
			r.first = r.end
		}
	}
	if !r.binary {
		texts[0], texts[1] = r.filter.apply(texts[0], texts[1], exit, limit)
	}
	for i, out := range ownOutputs() {
		if texts[i] != "" {
			_, _ = out.WriteString(texts[i]) // a reader that has gone ends us with SIGPIPE
		}
	}
}
