package watcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/sourcegraph/conc"
)

const (
	// Past this many changed paths, one walk of everything is simpler and no slower.
	maxChanges = 10_000
	// The cookie's event takes some 30 µs. If it never comes, watching starts over.
	cookieTimeout = 2 * time.Second
)

// errLost means that events were missed, or that the watches no longer match the folders.
var errLost = errors.New("lost track of the files")

// unwatchable is a reason to scan from now on.
type unwatchable struct{ error }

// events gathers the paths that have changed in some folders.
type events struct {
	prefix string // the root, with a final slash
	notify *fsnotify.Watcher
	reader conc.WaitGroup
	// A write to the cookie joins the same queue as every other event, so once
	// it has arrived, so has all that came before.
	cookie  *os.File
	arrived chan struct{}

	mu      sync.Mutex
	folders map[string]bool
	changes map[string]bool
	lost    bool
}

func newEvents(root, dir string, wake func()) (*events, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, unwatchable{err}
	}
	e := &events{prefix: root + "/", notify: notify, arrived: make(chan struct{}, 1), folders: map[string]bool{}, changes: map[string]bool{}}
	if err = os.MkdirAll(dir, 0o700); err == nil {
		e.cookie, err = os.CreateTemp(dir, "cookie")
	}
	if err == nil {
		err = explain(notify.Add(e.cookie.Name()))
		_ = os.Remove(e.cookie.Name()) // the watch holds while it is open, and a kill leaves nothing behind
		e.reader.Go(func() { e.read(wake) })
	}
	if err != nil {
		e.close()
		return nil, unwatchable{err}
	}
	return e, nil
}

func explain(err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return errors.New("out of inotify watches; raise fs.inotify.max_user_watches")
	}
	return err
}

func (e *events) close() {
	_ = e.notify.Close()
	e.reader.Wait()
	_ = e.cookie.Close()
}

// watch adds a folder, given relative to the root.
func (e *events) watch(rel string, admit func(string) error) error {
	e.mu.Lock()
	known := e.folders[rel]
	e.folders[rel] = true
	e.mu.Unlock()
	if known {
		return nil
	}
	folder := filepath.Join(e.prefix, rel)
	err := admit(folder)
	if err == nil {
		err = e.notify.Add(folder)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		e.mu.Lock()
		delete(e.folders, rel) // its parent's event will bring the walk back here
		e.mu.Unlock()
	} else if err != nil {
		return unwatchable{fmt.Errorf("%s: %w", folder, explain(err))}
	}
	return nil
}

func (e *events) read(wake func()) {
	for {
		select {
		case event, open := <-e.notify.Events:
			switch {
			case !open:
				return
			case event.Name != e.cookie.Name():
				e.record(event)
				wake()
			case event.Has(fsnotify.Write):
				signal(e.arrived)
			}
		case _, open := <-e.notify.Errors: // an overflow, which may have taken the cookie
			if !open {
				return
			}
			e.lose()
			signal(e.arrived)
			wake()
		}
	}
}

func (e *events) record(event fsnotify.Event) {
	rel, below := strings.CutPrefix(event.Name, e.prefix)
	if !below {
		rel = "."
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	// A watch follows its folder and keeps the old name, and so do all those below it.
	moved := e.folders[rel] && event.Op != fsnotify.Chmod
	if e.lost = e.lost || moved || len(e.changes) >= maxChanges; !e.lost {
		e.changes[rel] = true
	}
}

func (e *events) lose() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lost = true
}

// take returns the paths that have changed before this call and since the last.
func (e *events) take() (paths []string, err error) {
	if _, err := e.cookie.WriteAt([]byte{0}, 0); err != nil {
		return nil, errLost
	}
	select {
	case <-e.arrived:
	case <-time.After(cookieTimeout):
		e.lose()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.lost {
		return nil, errLost
	}
	for path := range e.changes {
		paths = append(paths, path)
	}
	clear(e.changes)
	return paths, nil
}
