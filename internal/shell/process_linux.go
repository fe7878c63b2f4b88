package shell

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// parentsOfProcesses maps each process's id to its parent's.
func parentsOfProcesses() map[int]int {
	parents := map[int]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // "pid (name) state parent ...", if it is still there
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			parents[pid], _ = strconv.Atoi(string(fields[1]))
		}
	}
	return parents
}

// endsWithUs makes a child end even if this process is killed outright.
func endsWithUs() *syscall.SysProcAttr {
	runtime.LockOSThread() // the kernel watches the thread that starts the child
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
}

// endWithParent makes this process, and the program that it may become, end when its parent does.
func endWithParent() {
	runtime.LockOSThread() // the request belongs to a thread, and exec keeps only the calling one
	_ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(syscall.SIGTERM), 0, 0, 0)
}
