package shell

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

func ownsTerminal() bool {
	group, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func kind(f *os.File) fs.FileMode {
	info, err := f.Stat()
	if err != nil {
		return fs.ModeIrregular
	}
	return info.Mode().Type()
}

// identity is the same for two streams exactly when they go to the same pipe, terminal or file.
func identity(f *os.File) string {
	info, err := f.Stat()
	if err != nil {
		return "closed"
	}
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprintf("%d.%d", stat.Dev, stat.Ino)
}

// isAgents reports whether a stream goes where one of the hooked shell's did as it started.
func isAgents(out *os.File) bool {
	return slices.Contains(strings.Split(os.Getenv(shellVariable), ":"), identity(out))
}

// isAgentsFile reports whether a file is the one through which Claude Code reads a command's output.
func isAgentsFile(out *os.File) bool {
	if os.Getenv(shellVariable) != "" {
		return isAgents(out)
	}
	// Without the hook's note, go by its habit of appending both streams to one file.
	flags, err := unix.FcntlInt(out.Fd(), unix.F_GETFL, 0)
	return os.Getenv("CLAUDECODE") != "" && err == nil && flags&unix.O_APPEND != 0 && identity(os.Stdout) == identity(os.Stderr)
}
