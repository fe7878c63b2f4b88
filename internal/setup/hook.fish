# The lean-ctx shell hook for fish. It sleeps unless an agent runs the shell.

function lean_ctx_run
    if test -x @BINARY@
        @BINARY@ hook run -- $argv
    else
        command $argv
    end
end

# fish cannot run a function in the background, so a command line with & gets the programs themselves.
function lean_ctx_wrap --on-event fish_preexec
    set -l background (string match -r '(?<![&>|])&(?![&>|])' -- "$argv")
    for name in $lean_ctx_programs
        if test -z "$background"
            functions -q $name; or function $name -V name
                lean_ctx_run $name $argv
            end
        else if functions $name | string match -q '*lean_ctx_run*'
            functions -e $name
        end
    end
end

function lean_ctx_load
    # A nested shell's output is for the program that started it.
    switch "$LEAN_CTX_SHELL"
        case '' "$fish_pid:*"
            status is-interactive; or test -n "@MARKERS@$LEAN_CTX_AGENT$LEAN_CTX_HOOK"; or return 0
        case '*:person'
            test -n "@MARKERS@"; or return 0
        case '*'
            return 0
    end
    test -x @BINARY@; or return 0
    set -l flags i
    set -l arguments
    if not status is-interactive
        set arguments (ps -ww -o args= -p $fish_pid)
        string match -qr -- '^\S+( -\S+)* (-\w*c|--command)' "$arguments"; and set flags c; or set flags ''
    end
    # The answer is a line to export, then one program to wrap on each line. Descriptors 3 and 4 show lean-ctx this shell's output streams.
    begin
        @BINARY@ hook shell -- $fish_pid "$flags" '' 2>/dev/null | read -zla answer
        set -q answer[1]; or return 0
        set -gx (string split -m1 = $answer[1])
        set -g lean_ctx_programs $answer[2..]
    end 3>&1 4>&2
    lean_ctx_wrap $arguments
end

lean_ctx_load

function lean-ctx-mode
    if not contains -- "$argv" compress track off
        echo "usage: lean-ctx-mode compress|track|off" >&2
        return 2
    end
    set -gx LEAN_CTX_HOOK $argv
    lean_ctx_load
end
function lean-ctx-on; lean-ctx-mode compress; end
function lean-ctx-off; lean-ctx-mode off; end
function lean-ctx-raw; @BINARY@ raw $argv; end
function lean-ctx-status
    string match -q "$fish_pid:*" "$LEAN_CTX_SHELL"; or set -l LEAN_CTX_HOOK off
    test -n "$LEAN_CTX_HOOK"; and echo $LEAN_CTX_HOOK; or echo compress
end
