package readers

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"github.com/leanctx/lean-ctx/internal/config"
)

// Cache remembers what each caller was last sent of each file, and its default
// task. All unknown callers share the name "". It is safe for concurrent use.
type Cache struct {
	mu    sync.Mutex
	store store
}

// Entry is what a caller was last sent of one file.
type Entry struct {
	Path  string
	Mode  Mode // of the last read
	Reads int
	Hash  uint64 // of the text before redaction
	// Whole is set if the caller was sent all of the text, at once or by way of changes.
	Whole bool
	// Withheld is set if the last answer was a stub or a delta, and not the text.
	Withheld bool
	text     string
}

// Keys of a caller's entries that are not files, whose keys are absolute paths.
const (
	taskKey       = "task"
	introducedKey = "introduced"
)

// NewCache returns a cache in memory.
func NewCache() *Cache { return &Cache{store: &memoryStore{entries: map[[2]string]memoryEntry{}}} }

// NewDiskCache returns a cache that the commands of one project share. It touches no file until it is used.
func NewDiskCache(root string, dirs config.Dirs) *Cache {
	return &Cache{store: diskStore{root, writable(filepath.Join(dirs.Cache, "reads"))}}
}

func (c *Cache) get(caller, key string) (Entry, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.store.get(caller, key)
}

// Record notes that a caller has been sent a view.
func (c *Cache) Record(caller string, f *File, view View) {
	if f.Abs == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e, _ := c.store.get(caller, f.Abs)
	// Part of a newer text must not replace the whole of an older one, or a diff would miss changes that the caller never saw.
	if whole := view.Form == Whole || view.Form == Known; whole || !e.Whole {
		e.text, e.Hash, e.Whole = f.Text, f.hash(), view.Form == Whole || view.Form == Known && e.Whole
	}
	if f.CheckSize() != nil {
		e.text, e.Hash, e.Whole = "", 0, false
	}
	e.Path, e.Mode, e.Reads, e.Withheld = f.Path, view.Mode, e.Reads+1, view.withheld
	c.store.put(caller, f.Abs, e)
}

// Entries lists the files that a caller has read, by path.
func (c *Cache) Entries(caller string) []Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	entries := slices.DeleteFunc(c.store.all(caller), func(e Entry) bool { return e.Path == "" })
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Path, b.Path) })
	return entries
}

// Reset forgets a caller's reads and its task.
func (c *Cache) Reset(caller string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store.forget(caller)
}

// SetTask sets a caller's default task.
func (c *Cache) SetTask(caller, task string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store.put(caller, taskKey, Entry{text: task})
}

// Task returns a caller's default task, or "".
func (c *Cache) Task(caller string) string {
	e, _ := c.get(caller, taskKey)
	return e.text
}

// introduce reports whether this is the first time that it is asked about a caller.
func (c *Cache) introduce(caller string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, done := c.store.get(caller, introducedKey)
	if !done {
		c.store.put(caller, introducedKey, Entry{})
	}
	return !done
}
