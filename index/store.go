package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/sourcegraph/conc/iter"
	"github.com/zeebo/xxh3"
)

// The files of an index's folder, beside its segments.
const (
	manifestName = "manifest"
	labelName    = "project"
	verifiedName = "verified"
	lockName     = "lock"
)

// Folder returns where below a cache folder a project's index lives. Each
// format has its own, or a server and a newer command would undo each other's work.
func Folder(cache, root string) string {
	return filepath.Join(cache, "index", fmt.Sprintf("%016x", xxh3.HashStringSeed(root, format())))
}

// Exists reports whether an index has been built in dir.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifestName))
	return err == nil
}

// load adopts the manifest on disk.
func (x *Index) load() { x.adopt(readManifest(x.dir), false) }

// adopt opens the entries' segments, leaving out those that are missing or
// damaged, whose files then count as new. It reports whether all opened.
// Segments are verified unless they are ours: just written by this process.
func (x *Index) adopt(entries []manifestEntry, ours bool) bool {
	open := make(map[segmentID]*segment)
	for _, p := range x.current.parts {
		open[p.id] = p.segment
	}
	var proofs proofs
	if len(entries) > 0 {
		proofs = readProofs(x.dir)
	}
	segments := iter.Map(entries, func(e *manifestEntry) *segment {
		was := open[e.id]
		if was != nil && was.intact() {
			return was.retain()
		}
		s, _ := openSegment(x.dir, e.id, proofs, ours && was == nil)
		return s
	})
	var parts []part
	for i, s := range segments {
		if s != nil {
			parts = append(parts, part{segment: s, stamps: entries[i].stamps})
		}
	}
	proofs.save(x, parts)
	same := func(a, b part) bool { return a.segment == b.segment && slices.Equal(a.stamps, b.stamps) }
	if slices.EqualFunc(parts, x.current.parts, same) {
		release(parts) // the current snapshot stays, with all that was derived from it
	} else {
		x.publish(parts)
	}
	return len(parts) == len(entries)
}

// locked runs write as the only writer, on the latest manifest.
func (x *Index) locked(ctx context.Context, write func() error) error {
	if err := os.MkdirAll(x.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(x.dir, lockName))
	_, err := lock.TryLockContext(ctx, 4*time.Millisecond)
	if err == nil {
		defer lock.Close()
		x.load()
		if err = write(); err != nil {
			x.removeSegmentsBut(readManifest(x.dir)) // give a full disk its room back
		}
	}
	if errors.Is(err, fs.ErrNotExist) { // someone has emptied the cache
		return fmt.Errorf("%w: %w", ErrFault, err)
	}
	return err
}

// commit publishes the entries and removes the segments that they do not name. The caller holds the lock.
func (x *Index) commit(entries []manifestEntry) error {
	if err := x.replace(manifestName, encodeManifest(entries)); err != nil {
		return err
	}
	x.removeSegmentsBut(entries)
	if !x.adopt(entries, true) {
		return ErrFault
	}
	return nil
}

func (x *Index) removeSegmentsBut(entries []manifestEntry) {
	keep := make(map[string]bool)
	for _, e := range entries {
		keep[e.id.name(0)], keep[e.id.name(1)] = true, true
	}
	files, _ := os.ReadDir(x.dir) // the next writer tries again
	for _, f := range files {
		if slices.Contains(extensions[:], filepath.Ext(f.Name())) && !keep[f.Name()] {
			_ = os.Remove(filepath.Join(x.dir, f.Name()))
		}
	}
}

func createFile(name string) (io.WriteCloser, error) {
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

// write makes a file in the index's folder and returns its checksum. Nothing is
// synced: a file that a crash damages fails its checksum, and is made again.
func (x *Index) write(name string, fill func(io.Writer) error) (uint64, error) {
	f, err := x.create(filepath.Join(x.dir, name))
	if err != nil {
		return 0, err
	}
	hash := xxh3.New()
	err = errors.Join(fill(io.MultiWriter(f, hash)), f.Close())
	return hash.Sum64(), err
}

// replace swaps a small file's content atomically.
func (x *Index) replace(name string, data []byte) error {
	if _, err := x.write(name+".new", writePieces(data)); err != nil {
		return err
	}
	return os.Rename(filepath.Join(x.dir, name+".new"), filepath.Join(x.dir, name))
}

func writePieces(pieces ...[]byte) func(io.Writer) error {
	return func(w io.Writer) error {
		for _, piece := range pieces {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	}
}
