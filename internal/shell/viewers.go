package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/leanctx/lean-ctx/internal/jail"
)

// checkJail refuses a script that would leave the jail with cd, or show a file
// that a read would refuse. It sees variables and globs, but
// not what only running can tell. It returns the folders that the script runs grep in.
func (s *script) checkJail(j *jail.Jail, dir string, env []string) (searched []string, err error) {
	dirs := map[*scope]string{nil: dir}
	for _, c := range s.calls {
		at := c.scope
		for dirs[at] == "" {
			at = at.parent
		}
		argv := innermost(c.argv)
		words := c.words[len(c.words)-len(argv):]
		var operands []*syntax.Word
		moves := argv[0] == "cd" || argv[0] == "pushd"
		for _, i := range pathArguments(argv) {
			operands = append(operands, s.meanings(words[i])...)
		}
		if c.input != nil {
			operands = append(operands, c.input)
		}
		if program(argv) == "git" && (slices.Contains(argv, "show") || slices.Contains(argv, "cat-file")) {
			for _, arg := range argv {
				if _, file, ok := strings.Cut(arg, ":"); ok && arg[0] != '-' && j.IsSecret(filepath.Clean(file)) {
					return nil, fmt.Errorf("git: %w", jail.RefuseSecret(file))
				}
			}
		}
		if isGrep(argv) {
			searched = append(searched, dirs[at])
		}
		paths := expandPaths(operands, dirs[at], env)
		if argv[0] == "cd" && len(argv) == 1 {
			paths = []string{os.Getenv("HOME")}
		}
		for _, path := range paths {
			info, err := os.Stat(path)
			// What is missing is an option's value, or is made by the script, or fails by itself.
			if !moves && (err != nil || info.Mode()&os.ModeCharDevice != 0 || path == "/dev/stdin") {
				continue
			}
			resolved, err := j.Resolve(path)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", program(argv), err)
			}
			if moves && len(paths) == 1 {
				dirs[c.scope] = resolved
			}
		}
	}
	return searched, nil
}

func isGrep(argv []string) bool {
	return slices.Contains([]string{"grep", "egrep", "fgrep", "rg", "ag"}, program(argv)) || program(argv) == "git" && slices.Contains(argv, "grep")
}

// hideSecretMatches blanks the lines that grep found in secret files on its way through a folder.
func hideSecretMatches(j *jail.Jail, output string, searched []string) string {
	if len(searched) == 0 {
		return output
	}
	var shown strings.Builder
	for line := range strings.Lines(output) {
		if name := secretFileOf(j, line, searched); name != "" {
			line = name + ":[REDACTED:secret file]\n"
		}
		shown.WriteString(line)
	}
	return shown.String()
}

// hideSecretDiffs replaces the hunks of secret files in git's diffs.
func hideSecretDiffs(j *jail.Jail, output string) string {
	if !strings.Contains(output, "diff --") {
		return output
	}
	var shown strings.Builder
	secret, hiding := false, false
	for line := range strings.Lines(output) {
		if hiding = hiding && strings.ContainsAny(line[:1], `+- @\`); hiding {
			continue
		}
		if names, ok := strings.CutPrefix(strings.TrimSpace(line), "diff --cc "); ok {
			secret = j.IsSecret(strings.Trim(names, `"`))
		} else if names, ok := strings.CutPrefix(strings.ReplaceAll(strings.TrimSpace(line), `"`, ""), "diff --git "); ok {
			from, to, _ := strings.Cut(strings.TrimPrefix(names, "a/"), " b/")
			secret = j.IsSecret(from) || j.IsSecret(to)
		} else if secret && strings.HasPrefix(line, "@@") {
			secret, hiding, line = false, true, "[REDACTED:secret file]\n"
		}
		shown.WriteString(line)
	}
	return shown.String()
}

// secretFileOf returns the secret file that a line starts with. A colon follows its name, or in context a dash.
func secretFileOf(j *jail.Jail, line string, dirs []string) string {
	const longest = 512
	line, _, _ = strings.Cut(line[:min(len(line), longest)], ":")
	for end, c := range line + ":" {
		if name := line[:end]; c == ':' || c == '-' {
			for _, dir := range dirs {
				if !j.IsSecret(absolute(name, dir)) {
					continue
				}
				if info, err := os.Stat(absolute(name, dir)); err == nil && !info.IsDir() {
					return name
				}
			}
		}
	}
	return ""
}

func absolute(path, dir string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// meanings returns what a word such as "$f" may stand for if the script sets f, and otherwise the word.
func (s *script) meanings(word *syntax.Word) []*syntax.Word {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) == 1 {
		if p, ok := parts[0].(*syntax.ParamExp); ok && p.Param != nil && p.Exp == nil && p.Repl == nil && s.values[p.Param.Value] != nil {
			return s.values[p.Param.Value]
		}
	}
	return []*syntax.Word{word}
}

// pathArguments returns the indexes of the arguments that a viewer would show, or that cd would enter.
func pathArguments(argv []string) (indexes []int) {
	skipFirst := false // the first operand is a pattern or a program
	switch program(argv) {
	case "cd", "pushd", "cat", "head", "tail", "bat", "less", "more", "nl", "tac", "rev", "cut", "paste", "sort", "uniq", "comm", "join",
		"column", "fold", "fmt", "diff", "strings", "od", "xxd", "hexdump", "base64", "zcat":
	case "sed", "awk", "gawk", "jq", "yq", "grep", "egrep", "fgrep", "rg", "ag":
		skipFirst = true
	default:
		return nil
	}
	patterned := skipFirst
	for i := 1; i < len(argv); i++ {
		switch arg := argv[i]; {
		case patterned && slices.Contains([]string{"-e", "--regexp", "--expression"}, arg):
			i, skipFirst = i+1, false
		case patterned && slices.Contains([]string{"-A", "-B", "-C", "-m", "-g", "-t", "--glob", "--include", "--exclude", "--exclude-dir"}, arg),
			!patterned && arg == "-d" && (argv[0] == "cut" || argv[0] == "paste"), arg == "-t" && argv[0] == "sort":
			i++
		case patterned && arg == "-f":
			skipFirst = false
		case strings.HasPrefix(arg, "-"):
		case skipFirst:
			skipFirst = false
		default:
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func expandPaths(words []*syntax.Word, dir string, env []string) (paths []string) {
	if len(words) == 0 {
		return nil
	}
	cfg := &expand.Config{
		Env:       expand.ListEnviron(append(slices.Clip(env), "PWD="+dir)...),
		ReadDir2:  os.ReadDir,
		NoUnset:   true,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return os.DevNull, nil },
	}
	for _, word := range words {
		fields, _ := expand.Fields(cfg, word) // it fails on what only running can tell
		for _, field := range fields {
			paths = append(paths, absolute(field, dir))
		}
	}
	return paths
}
