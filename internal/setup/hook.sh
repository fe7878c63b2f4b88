# The lean-ctx shell hook for bash and zsh. It sleeps unless an agent runs the shell.

lean_ctx_run() {
	if [ -x @BINARY@ ]; then @BINARY@ hook run -- "$@"; else command "$@"; fi
}

lean_ctx_load() {
	# A nested shell's output is for the program that started it.
	case ${LEAN_CTX_SHELL-} in
	'' | "$$":*) case "@MARKERS@${LEAN_CTX_AGENT-}${LEAN_CTX_HOOK-}:$-" in ?*:* | *i*) ;; *) return 0 ;; esac ;;
	*:person) [ -n "@MARKERS@" ] || return 0 ;;
	*) return 0 ;;
	esac
	# The answer is a line to export, then one program to wrap on each line. Descriptors 3 and 4 show lean-ctx this shell's output streams.
	local answer line
	{ answer=$(@BINARY@ hook shell -- "$$" "$-" "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" 2>/dev/null) || return 0; } 3>&1 4>&2
	answer="$answer
"
	while line=${answer%%$'\n'*} answer=${answer#*$'\n'}; [ -n "$line" ]; do
		case $line in
		*=*) export "$line" ;;
		*) typeset -f "$line" >/dev/null || eval "function $line { lean_ctx_run $line \"\$@\"; }" ;;
		esac
	done
}

lean_ctx_load

case :${SHELLOPTS-}: in *:posix:*) ;; *) # where a function's name may have dashes
	lean-ctx-mode() {
		case ${1-} in
		compress | track | off) export LEAN_CTX_HOOK="$1" && lean_ctx_load ;;
		*) echo "usage: lean-ctx-mode compress|track|off" >&2 && return 2 ;;
		esac
	}
	lean-ctx-on() { lean-ctx-mode compress; }
	lean-ctx-off() { lean-ctx-mode off; }
	lean-ctx-raw() { @BINARY@ raw "$@"; }
	lean-ctx-status() {
		case ${LEAN_CTX_SHELL-} in "$$":*) echo "${LEAN_CTX_HOOK:-compress}" ;; *) echo off ;; esac
	}
	;;
esac
