//go:build !linux

package walk

import (
	"io/fs"
	"os"
)

type dirReader struct{}

// read lists the folder whose path is dir.
func (dirReader) read(_ int, dir string) ([]entry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]entry, len(found))
	for i, f := range found {
		entries[i] = entry{path: dir + f.Name(), kind: kindSpecial}
		switch f.Type() {
		case 0:
			entries[i].kind = kindFile
		case fs.ModeDir:
			entries[i].kind = kindDir
		case fs.ModeSymlink:
			entries[i].kind = kindSymlink
		}
	}
	return entries, err
}
