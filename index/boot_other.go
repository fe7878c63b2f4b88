//go:build !darwin

package index

// bootID differs after each start of the machine, or is empty.
func bootID() string { return string(readSmall("/proc/sys/kernel/random", "boot_id")) }
