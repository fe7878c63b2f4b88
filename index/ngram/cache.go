package ngram

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"github.com/sourcegraph/conc/iter"

	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/secrets"
)

const (
	// Files without a filter are simply searched, so the filter file is
	// rewritten only when they hold more than one part in this many of the bytes.
	tolerance = 50
	// Larger files get no filter, so that building stays within a bounded memory.
	maxFileBytes = 32 << 20
)

// A Cache is the filter file in an index's folder. It is safe for concurrent use, also by many processes.
type Cache struct {
	path string
	now  func() time.Time

	mu      sync.Mutex
	stamp   uint64
	filters *Filters
}

// NewCache touches no file.
func NewCache(indexDir string) *Cache {
	return &Cache{path: filepath.Join(indexDir, "ngrams"), now: time.Now}
}

// Exists reports whether filters have been built, without reading them.
func (c *Cache) Exists() bool {
	_, err := walk.Stat(c.path)
	return err == nil
}

// Current returns the filters on disk, or nil if they are missing or damaged.
func (c *Cache) Current() *Filters {
	c.mu.Lock()
	defer c.mu.Unlock()
	if file, _ := walk.Stat(c.path); file.Stamp != c.stamp {
		data, _ := os.ReadFile(c.path)
		c.stamp, c.filters = file.Stamp, decode(data)
	}
	return c.filters
}

// Update brings the filters up to date with files, the whole listing of root.
// It does nothing while few are missing, or while another process is at it.
func (c *Cache) Update(ctx context.Context, root string, files []walk.File) error {
	now := c.now()
	files = slices.DeleteFunc(slices.Clone(files), func(f walk.File) bool { return !f.SettledAt(now) || f.Size > maxFileBytes })
	old := c.Current()
	records := make([]record, len(files))
	var total, missing int64
	for i, f := range files {
		key := keyOf(f)
		records[i] = record{key, old.find(key)}
		if total += f.Size; records[i].filter == nil {
			missing += f.Size
		}
	}
	if missing*tolerance <= total {
		return nil
	}

	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(c.path + ".lock")
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	iter.ForEachIdx(records, func(i int, r *record) {
		if r.filter == nil && ctx.Err() == nil {
			r.filter = readFilter(root, files[i])
		}
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	// A writer that was killed leaves its temporary file behind.
	stale, _ := filepath.Glob(filepath.Join(filepath.Dir(c.path), ".ngrams*"))
	for _, name := range stale {
		_ = os.Remove(name)
	}
	if err := renameio.WriteFile(c.path, encode(records), 0o600, renameio.WithTempDir(filepath.Dir(c.path))); err != nil {
		return fmt.Errorf("saving grep's filters: %w", err)
	}
	return nil
}

// readFilter gives a filter that passes everything if the file is secret or cannot be read.
// One that has changed since it was listed does no harm: its old stamp never returns.
func readFilter(root string, file walk.File) filter {
	if secrets.IsSecretPath(file.Path) {
		return filter{0xff}
	}
	f, err := os.OpenFile(filepath.Join(root, file.Path), os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return filter{0xff}
	}
	defer f.Close()
	data := make([]byte, file.Size)
	if _, err := io.ReadFull(f, data); err != nil {
		return filter{0xff}
	}
	return newFilter(data)
}
