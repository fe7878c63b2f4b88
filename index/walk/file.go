package walk

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"
)

// File is a regular file.
type File struct {
	Path    string // slash-separated, relative to the root
	Size    int64
	Stamp   uint64 // a hash of size, mtime, ctime and inode
	Changed int64  // ctime, which no program can set, in Unix nanoseconds
	Linked  bool   // it has another name, by a hard link
}

// SettledAt reports whether any change after a moment is sure to alter the stamp. Until then,
// a rewrite can fall in the same tick of the file system's clock: 10 ms at most, or else whole seconds.
func (f File) SettledAt(moment time.Time) bool {
	tick := 100 * time.Millisecond
	if f.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return moment.Sub(time.Unix(0, f.Changed)) > tick
}

// Stat describes the file at path, following symbolic links. The result's Path is path.
func Stat(path string) (File, error) {
	var st unix.Stat_t
	err := unix.Stat(path, &st)
	if err == nil && kindOf(&st) != kindFile {
		err = errors.New("not a regular file")
	}
	if err != nil {
		return File{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return newFile(path, &st), nil
}

func newFile(path string, st *unix.Stat_t) File {
	mtime, ctime := st.Mtim.Nano(), st.Ctim.Nano()
	var key [32]byte
	for i, v := range [...]uint64{uint64(st.Size), uint64(mtime), uint64(ctime), st.Ino} {
		binary.LittleEndian.PutUint64(key[8*i:], v)
	}
	return File{Path: path, Size: st.Size, Stamp: xxh3.Hash(key[:]), Changed: ctime, Linked: st.Nlink > 1}
}

// An entry is one name in a folder.
type entry struct {
	path string // absolute
	kind kind
}

type kind uint8

const (
	kindFile kind = iota
	kindDir
	kindSymlink
	kindSpecial
)

func kindOf(st *unix.Stat_t) kind {
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return kindFile
	case unix.S_IFDIR:
		return kindDir
	case unix.S_IFLNK:
		return kindSymlink
	}
	return kindSpecial
}

func vanished(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR)
}
