package shell

import (
	"slices"
	"strings"
)

// wrapped returns the command that argv runs on another's behalf, as env and timeout do, or nil.
func wrapped(argv []string) []string {
	var valued string // its options that take the next argument
	operands := 0     // how many come before the command
	name := program(argv)
	switch name {
	case "command":
		if probes(argv) {
			return nil
		}
	case "builtin", "nohup", "setsid", "noglob":
	case "exec":
		valued = "-a"
	case "env":
		valued = "-u -C --unset --chdir"
	case "timeout":
		valued, operands = "-k -s --kill-after --signal", 1
	case "nice":
		valued = "-n --adjustment"
	case "time":
		valued = "-f -o --format --output"
	case "stdbuf":
		valued = "-i -o -e"
	case "xargs":
		valued = "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"
	case "sudo", "doas":
		valued = "-u -g -C -D -p --user --group"
	default:
		return nil
	}
	for i := 1; i < len(argv); i++ {
		switch arg := argv[i]; {
		case slices.Contains(strings.Fields(valued), arg):
			i++
		case strings.HasPrefix(arg, "-"), (name == "env" || name == "sudo") && strings.Contains(arg, "="):
		case operands > 0:
			operands--
		default:
			return argv[i:]
		}
	}
	return nil
}

func innermost(argv []string) []string {
	for inner := wrapped(argv); inner != nil; inner = wrapped(argv) {
		argv = inner
	}
	return argv
}

// probes reports whether the command only asks what its arguments would run.
func probes(argv []string) bool {
	switch argv[0] {
	case "type", "which", "hash", "whence", "where":
		return true
	}
	return argv[0] == "command" && len(argv) > 1 && strings.HasPrefix(argv[1], "-") && strings.ContainsAny(argv[1], "vV")
}

// shellCode returns the shell code that a command is given as an argument.
func shellCode(argv []string) (code string, ok bool) {
	switch name := program(argv); {
	case name == "eval":
		return strings.Join(argv[1:], " "), true
	case name == "trap" && len(argv) > 2 && !strings.HasPrefix(argv[1], "-"):
		return argv[1], true
	case isShell(name):
		for i := 1; i+1 < len(argv); i++ {
			if hasShortOption(argv[i], "c") {
				return argv[i+1], true
			}
		}
	}
	return "", false
}

func isShell(name string) bool {
	return name == "sh" || name == "bash" || name == "zsh" || name == "dash"
}

// hasShortOption reports whether arg is a cluster such as -xc that ends in one of the letters.
func hasShortOption(arg, letters string) bool {
	return len(arg) > 1 && len(arg) <= 5 && arg[0] == '-' && arg[1] != '-' && strings.IndexByte(letters, arg[len(arg)-1]) >= 0
}

// interactive reports whether a command is likely to want the terminal: an editor, a REPL, a login or a full-screen view.
func interactive(argv []string) bool {
	args := argv[1:]
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	if has("-it", "-ti", "--interactive", "--tty", "--pdb", "--watch", "login", "init", "create", "edit", "shell", "console", "repl", "attach", "dev", "serve", "watch") {
		return true
	}
	switch unversioned(program(argv)) {
	case "vi", "vim", "nvim", "nano", "emacs", "less", "more", "man", "top", "htop", "watch", "ssh", "gdb", "lldb", "dlv", "tmux", "fzf":
		return true
	case "psql", "mysql", "sqlite", "mongosh", "redis-cli":
		return !has("-c", "-e", "-f", "--eval")
	case "python", "node", "deno", "ruby", "irb", "php", "lua", "iex", "ghci", "R", "scala", "sbt", "sh", "bash", "zsh", "fish":
		return len(args) == 0 || has("-i")
	case "git":
		message := slices.ContainsFunc(args, func(arg string) bool { return hasShortOption(arg, "mF") || arg == "--no-edit" })
		return has("commit", "merge", "pull", "revert", "rebase", "cherry-pick", "tag", "mergetool", "difftool") && !message ||
			has("add", "checkout", "restore", "reset", "stash", "commit", "clean") && has("-p", "--patch", "-i", "-e")
	}
	return false
}

// unversioned turns python3.12 into python, and gcc-14 into gcc.
func unversioned(name string) string {
	return strings.TrimSuffix(strings.TrimRight(name, "0123456789."), "-")
}
