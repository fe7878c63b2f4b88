package index

import "golang.org/x/sys/unix"

// bootID differs after each start of the machine, or is empty.
func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}
