package shell

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/config"
)

// A Refusal says why a command line did not run, and how the user can lift that.
type Refusal struct{ Reason, Remedy string }

func (r *Refusal) Error() string {
	return fmt.Sprintf("[BLOCKED — DO NOT RETRY] %s Nothing ran. The user can lift this with: %s", r.Reason, r.Remedy)
}

func refuse(entry, reason string) error {
	return &Refusal{fmt.Sprintf("'%s' %s.", entry, reason), "lean-ctx allow " + Quote(entry)}
}

// Allowlist returns the entries in force, sorted. It is empty when the check is off.
func Allowlist(settings config.Shell) []string {
	list := slices.Clone(settings.Allowlist)
	if list == nil {
		list = strings.Fields(tools + utilities)
	}
	if len(list) == 0 {
		return nil
	}
	list = append(list, settings.Extra...)
	slices.Sort(list)
	return slices.Compact(list)
}

// An allowlist holds programs, and forms such as "python -c" that are refused unless listed.
type allowlist []string

func (a allowlist) has(entry string) bool {
	_, found := slices.BinarySearch(a, entry)
	return found
}

func (a allowlist) allows(argv []string) bool {
	return a.has(argv[0]) || a.has(program(argv)) || a.has(unversioned(program(argv)))
}

// admit parses a command line that is to run with some variables set, and applies
// the settings to it. Under shell_security = "warn" a refusal comes back as the warning.
func admit(line string, variables []string, settings config.Shell) (s *script, warning string, err error) {
	s, err = parse(line)
	s.variables = append(s.variables, variables...)
	if err := s.checkDenied(settings.Denied, line); err != nil {
		return s, "", err
	}
	list := allowlist(Allowlist(settings))
	switch {
	case settings.Security == "off", len(list) == 0 && !settings.Strict:
		return s, "", nil
	case err != nil:
		err = &Refusal{fmt.Sprintf("The command does not parse as bash (%v), so it cannot be checked.", err), "lean-ctx config set shell_security warn"}
	case settings.Strict && s.substitutes:
		err = &Refusal{"shell_strict_mode refuses $(...), backticks and <(...).", "lean-ctx config set shell_strict_mode false"}
	case len(list) > 0:
		err = list.check(s)
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok && settings.Security == "warn" {
		return s, "warning: " + refusal.Reason + "\n", nil
	}
	return s, "", err
}

// checkDenied refuses a line if it, or any command in it, matches a pattern. A * is any text, and a last " *" may be none.
func (s *script) checkDenied(patterns []string, line string) error {
	for _, pattern := range patterns {
		text, open := strings.CutSuffix(pattern, " *")
		text = strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(text, "?")), `\*`, ".*")
		if open {
			text += "( .*)?"
		}
		matches := regexp.MustCompile("(?s)^" + text + "$").MatchString
		denied := matches(strings.TrimSpace(line))
		for _, c := range s.calls {
			for argv := c.argv; argv != nil && !denied; argv = wrapped(argv) {
				denied = matches(strings.Join(argv, " ")) || matches(strings.Join(append([]string{program(argv)}, argv[1:]...), " "))
			}
		}
		if denied {
			return &Refusal{fmt.Sprintf("'%s' is denied.", pattern), `an edit of the file that "lean-ctx config show" names for denied_commands`}
		}
	}
	return nil
}

func (a allowlist) check(s *script) error {
	variables, known := s.variables, strings.Fields(builtins)
	for _, c := range s.calls {
		if slices.Contains(s.functions, c.argv[0]) {
			continue // its body is among the calls
		}
		for argv := c.argv; argv != nil; argv = wrapped(argv) {
			if err := a.checkCommand(argv, c.fed, known); err != nil {
				return err
			}
			if program(argv) == "env" {
				for _, arg := range argv[1 : len(argv)-len(wrapped(argv))] {
					name, _, _ := strings.Cut(arg, "=")
					variables = append(variables, name)
				}
			}
		}
	}
	return a.checkVariables(variables)
}

func (a allowlist) checkVariables(names []string) error {
	for name := range strings.FieldsSeq(redirecting) {
		if slices.Contains(names, name) && !a.has(name+"=") {
			return refuse(name+"=", "changes which code an allowed program runs")
		}
	}
	return nil
}

func (a allowlist) checkCommand(argv []string, fed bool, builtins []string) error {
	switch name := program(argv); {
	case slices.Contains(builtins, argv[0]), a.has(argv[0]) && strings.Contains(argv[0], "/"):
		return nil
	case strings.Contains(name, unknown):
		if !a.has("$command") {
			return refuse("$command", "stands for a program named by a variable or a substitution, which cannot be checked")
		}
	case !a.allows(argv) && !slices.Contains(builtins, name):
		return refuse(argv[0], "is not in the shell allowlist")
	}
	if form := escape(argv, fed); form != "" && !a.has(form) {
		return refuse(form, "could run code that the allowlist has not checked")
	}
	return nil
}

// escape names the way in which an allowed program is being used to run other code, if it is.
func escape(argv []string, fed bool) string {
	name, args := unversioned(program(argv)), argv[1:]
	withOption := func(form string, prefixes ...string) string {
		for _, prefix := range prefixes {
			if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, prefix) }) {
				return name + " " + form
			}
		}
		return ""
	}
	switch name {
	case "python":
		return inline(name, args, fed, "c", "-W", "-X")
	case "node", "bun", "tsx", "ts-node":
		return inline(name, args, fed, "ep", "-r", "--require", "--import")
	case "ruby", "perl", "lua", "Rscript", "elixir":
		return inline(name, args, fed, "eE", "-I", "-r")
	case "php":
		return inline(name, args, fed, "r", "-d")
	case "sh", "bash", "zsh", "dash":
		if _, checked := shellCode(argv); !checked {
			return inline(name, args, fed, "s", "-o")
		}
	case "find":
		if slices.ContainsFunc(args, func(arg string) bool { return slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, arg) }) {
			return "find -exec"
		}
	case "fd", "fdfind":
		return withOption("--exec", "--exec", "-x", "-X")
	case "lean-ctx": // lifting a guard is for the user
		if len(args) > 0 && slices.Contains(strings.Fields("allow trust config track -t --track hook call"), args[0]) &&
			!slices.Contains([]string{"allow --list", "config show", "config path"}, strings.Join(args, " ")) {
			return name + " " + args[0]
		}
	case "git":
		return withOption("--upload-pack", "--upload-pack", "--receive-pack")
	case "tar":
		return withOption("--to-command", "--to-command", "--checkpoint-action", "--use-compress-program")
	case "env":
		args = args[:len(args)-len(wrapped(argv))]
		return withOption("-S", "-S", "--split-string")
	case "awk", "gawk":
		if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(strings.ReplaceAll(arg, " ", ""), "system(") }) {
			return "awk system"
		}
	}
	return ""
}

// inline names an interpreter's option for code, if it is given code that way or on stdin rather than in a file.
func inline(name string, args []string, fed bool, letters string, valued ...string) string {
	form := name + " -" + letters[:1]
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case hasShortOption(arg, letters), arg == "--eval", arg == "--print":
			return form
		case slices.Contains(valued, arg):
			i++
		case arg == "-":
			i = len(args)
		case !strings.HasPrefix(arg, "-"):
			return "" // a script or a module: the other options are its own
		}
	}
	if fed {
		return form
	}
	return ""
}
