package watcher

import (
	"errors"

	"golang.org/x/sys/unix"
)

const zfsMagic = 0x2fc12fc1

// reportsEvents accepts local file systems only: inotify does not see what
// another machine, or a container's host, does to a shared one.
func reportsEvents(folder string) error {
	var fs unix.Statfs_t
	if err := unix.Statfs(folder, &fs); err != nil {
		return err
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
		return nil
	}
	return errors.New("its file system may change without an event")
}
