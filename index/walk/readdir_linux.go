package walk

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A dirReader parses getdents64 records itself, at one allocation an entry;
// os.ReadDir takes three, and two more system calls a folder.
type dirReader struct {
	buf     [32 << 10]byte
	entries []entry
}

// read lists the open folder fd, whose path is dir. The result is valid until the next call.
func (r *dirReader) read(fd int, dir string) ([]entry, error) {
	const (
		lengthAt = unsafe.Offsetof(unix.Dirent{}.Reclen)
		typeAt   = unsafe.Offsetof(unix.Dirent{}.Type)
		nameAt   = unsafe.Offsetof(unix.Dirent{}.Name)
	)
	r.entries = r.entries[:0]
	for {
		n, err := unix.Getdents(fd, r.buf[:])
		if n <= 0 {
			return r.entries, err
		}
		for rest := r.buf[:n]; len(rest) > 0; rest = rest[binary.NativeEndian.Uint16(rest[lengthAt:]):] {
			name := rest[nameAt:]
			name = name[:bytes.IndexByte(name, 0)]
			if string(name) == "." || string(name) == ".." {
				continue
			}
			e := entry{path: dir + string(name), kind: kindSpecial}
			switch rest[typeAt] {
			case unix.DT_REG:
				e.kind = kindFile
			case unix.DT_DIR:
				e.kind = kindDir
			case unix.DT_LNK:
				e.kind = kindSymlink
			case unix.DT_UNKNOWN: // some network file systems keep no types
				var st unix.Stat_t
				if unix.Lstat(e.path, &st) != nil {
					continue
				}
				e.kind = kindOf(&st)
			}
			r.entries = append(r.entries, e)
		}
	}
}
