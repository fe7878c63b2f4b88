package savings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// The files in a ledger's folder.
const (
	eventsName   = "ledger.jsonl"
	headName     = "head"     // see head; also the lock
	accountsName = "accounts" // see accounts
	totalsName   = "totals"   // see Totals
)

// A writer holds the lock for some microseconds, unless its process has been suspended.
const lockWait = 3 * time.Second

// Ledger is a folder of events, which any number of processes may share.
type Ledger struct{ dir string }

// In returns the ledger in a data folder. It creates nothing until the first event.
func In(data string) Ledger { return Ledger{filepath.Join(data, "savings")} }

// Path is the file of events.
func (l Ledger) Path() string { return l.path(eventsName) }

func (l Ledger) path(name string) string { return filepath.Join(l.dir, name) }

// A head says where the last writer left the events. The next event follows it,
// and not the file's last line, so a cut tail stays a break in the chain.
type head struct {
	seq, size, modified int64
	hash                string // empty before the first event
}

// Every head has the same length, so that one write replaces it.
func (h head) encode() []byte {
	return fmt.Appendf(nil, "%20d %20d %20d %64s\n", h.seq, h.size, h.modified, cmp.Or(h.hash, "-"))
}

func readHead(file *os.File) (h head, ok bool) {
	var data [128]byte
	n, _ := file.ReadAt(data[:], 0)
	if _, err := fmt.Sscan(string(data[:n]), &h.seq, &h.size, &h.modified, &h.hash); err != nil || n != len(data) {
		return head{}, false
	}
	if h.seq == 0 {
		h.hash = ""
	}
	return h, true
}

func (h head) describes(events fs.FileInfo) bool {
	return h.size == events.Size() && h.modified == events.ModTime().UnixNano()
}

// lock holds until the file is unlocked or its process ends.
func lock(file *os.File, how int) error {
	for began := time.Now(); ; time.Sleep(200*time.Microsecond + time.Since(began)/50) {
		err := syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		if time.Since(began) > lockWait {
			return fmt.Errorf("%s is locked by a process that does not let go", file.Name())
		}
	}
}

// unlock does not leave it to Close, since a child between fork and exec shares the lock.
func unlock(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }

// A writer has the ledger to itself.
type writer struct {
	Ledger
	events, headFile *os.File
	head             head
}

func (l Ledger) open(name string) (*os.File, error) {
	// O_NONBLOCK changes nothing for a plain file, and saves Go four system calls.
	return os.OpenFile(l.path(name), os.O_RDWR|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
}

func (l Ledger) write(use func(*writer) error) (err error) {
	w := &writer{Ledger: l}
	if w.headFile, err = l.open(headName); errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(l.dir, 0o700); err == nil {
			w.headFile, err = l.open(headName)
		}
	}
	if err != nil {
		return err
	}
	defer w.headFile.Close()
	if err := lock(w.headFile, syscall.LOCK_EX); err != nil {
		return err
	}
	defer unlock(w.headFile)
	if w.events, err = l.open(eventsName); err != nil {
		return err
	}
	defer w.events.Close()
	if err := w.settle(); err != nil {
		return err
	}
	return use(w)
}

// settle brings the head up to date after a writer that was killed, or an edit from outside.
func (w *writer) settle() error {
	info, err := w.events.Stat()
	if err != nil {
		return err
	}
	if w.head, _ = readHead(w.headFile); w.head.describes(info) {
		return nil
	}
	size := info.Size()
	tail := make([]byte, min(size, 2*maxLine))
	if _, err := w.events.ReadAt(tail, size-int64(len(tail))); err != nil {
		return err
	}
	whole := bytes.LastIndexByte(tail, '\n') + 1
	start := size - int64(len(tail)-whole)
	switch start {
	case size:
	case w.head.size: // half an event, which no caller was told is there
		tail, err = tail[:whole], w.events.Truncate(start)
	default:
		_, err = w.events.WriteAt([]byte("\n"), size)
	}
	if err != nil {
		return err
	}
	tail = bytes.TrimRight(tail, "\r\n")
	last := tail[bytes.LastIndexByte(tail, '\n')+1:]
	e, err := parse(last)
	ahead := err == nil && e.Seq > w.head.seq
	if ahead {
		w.head.seq, w.head.hash = e.Seq, e.Hash
	}
	if killed := size > w.head.size && (start == w.head.size || ahead && start == w.head.size+int64(len(last))+1); !killed {
		_ = os.Remove(w.path(totalsName)) // any line may have changed
	}
	return w.saveHead()
}

func (w *writer) saveHead() error {
	info, err := w.events.Stat()
	if err != nil {
		return err
	}
	w.head.size, w.head.modified = info.Size(), info.ModTime().UnixNano()
	_, err = w.headFile.WriteAt(w.head.encode(), 0)
	return err
}

// append does not sync, which would cost more than most calls.
func (w *writer) append(e Event) error {
	before := w.head.size
	if _, err := w.events.WriteAt(e.seal(w.head.seq, w.head.hash), before); err != nil {
		return err // the next writer removes any part that was written
	}
	w.head.seq, w.head.hash = e.Seq, e.Hash
	if err := w.saveHead(); err != nil {
		return err
	}
	if before/foldEvery != w.head.size/foldEvery {
		w.fold()
	}
	return nil
}

// Reset erases every event, and what is known of earlier reads.
func (l Ledger) Reset() error {
	return l.write(func(w *writer) error {
		w.head = head{}
		err := errors.Join(os.RemoveAll(l.path(totalsName)), os.RemoveAll(l.path(accountsName)), w.events.Truncate(0))
		return cmp.Or(err, w.saveHead())
	})
}
