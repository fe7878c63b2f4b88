package shell

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// parentsOfProcesses maps each process's id to its parent's.
func parentsOfProcesses() map[int]int {
	parents := map[int]int{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range processes {
		parents[int(p.Proc.P_pid)] = int(p.Eproc.Ppid)
	}
	return parents
}

// macOS has no signal for a parent's death.

func endsWithUs() *syscall.SysProcAttr { return nil }

func endWithParent() {}
