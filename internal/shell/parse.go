// Package shell runs commands for agents: it checks them against the allowlist,
// bounds and redacts their output, and has package compress shorten it.
package shell

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/leanctx/lean-ctx/internal/config"
)

// A script is what parsing tells about a command line.
type script struct {
	calls       []call // in the order of the text, with those in substitutions, functions and eval
	functions   []string
	variables   []string                  // the names that it assigns
	values      map[string][]*syntax.Word // what it assigns to each, or loops over with it
	substitutes bool                      // it has $(...), backticks or <(...)
	background  bool                      // it has &
}

// A call is one simple command.
type call struct {
	argv  []string       // without quotes; what only running can tell is written as unknown
	words []*syntax.Word // one for each of argv
	place
}

// A place is where a part of a script gets its input and sends its output.
type place struct {
	hidden bool         // stdout goes to a pipe, a file or a substitution, and not to the reader
	fed    bool         // stdin is a pipe or a here-document
	input  *syntax.Word // the file after <
	scope  *scope
	depth  int // how many times it is quoted as another command's code
}

// A scope is a subshell, whose cd ends with it. The script's own is nil.
type scope struct{ parent *scope }

const (
	unknown  = "$?"
	maxDepth = 16 // each level parses the text again
)

func parse(line string) (*script, error) {
	s := &script{values: map[string][]*syntax.Word{}}
	return s, s.add(line, place{})
}

func (s *script) add(line string, at place) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return err
	}
	type frame struct {
		node syntax.Node
		place
	}
	stack := []frame{{place: at}}
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			stack = stack[:len(stack)-1]
			return true
		}
		parent := stack[len(stack)-1]
		here := parent.place
		switch node := node.(type) {
		case *syntax.Stmt:
			here = here.enter(node, parent.node)
			s.background = s.background || node.Background
		case *syntax.CoprocClause:
			s.background = true
		case *syntax.Subshell:
			here.scope = &scope{here.scope}
		case *syntax.CmdSubst, *syntax.ProcSubst:
			here.hidden, here.scope, s.substitutes = true, &scope{here.scope}, true
		case *syntax.FuncDecl:
			if node.Name != nil {
				s.functions = append(s.functions, node.Name.Value)
			}
		case *syntax.Assign:
			if node.Name != nil && !node.Naked {
				s.variables = append(s.variables, node.Name.Value)
			}
			if node.Name != nil && node.Value != nil {
				s.values[node.Name.Value] = append(s.values[node.Name.Value], node.Value)
			}
		case *syntax.WordIter:
			s.values[node.Name.Value] = append(s.values[node.Name.Value], node.Items...)
		case *syntax.CallExpr:
			if len(node.Args) > 0 && err == nil {
				err = s.addCall(node.Args, here)
			}
		}
		stack = append(stack, frame{node, here})
		return true
	})
	return err
}

func (s *script) addCall(words []*syntax.Word, at place) error {
	c := call{words: words, place: at}
	for _, word := range words {
		c.argv = append(c.argv, unquote(word.Parts, false))
	}
	s.calls = append(s.calls, c)
	code, ok := shellCode(innermost(c.argv))
	if !ok {
		return nil
	}
	if at.depth++; at.depth > maxDepth {
		return fmt.Errorf("code is nested more than %d deep", maxDepth)
	}
	if isShell(program(innermost(c.argv))) {
		at.scope = &scope{at.scope}
	}
	return s.add(code, at)
}

func (p place) enter(stmt *syntax.Stmt, parent syntax.Node) place {
	if pipe, ok := parent.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		p.hidden, p.fed = p.hidden || stmt == pipe.X, p.fed || stmt == pipe.Y
	}
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			p.hidden = p.hidden || r.N == nil || r.N.Value == "1"
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			p.fed = true
		case syntax.RdrIn:
			p.input = r.Word
		}
	}
	return p
}

func unquote(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i, s := 0, part.Value; i < len(s); i++ {
				if s[i] == '\\' && i+1 < len(s) && (!quoted || strings.IndexByte("$`\"\\", s[i+1]) >= 0) {
					i++
				}
				text.WriteByte(s[i])
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquote(part.Parts, true))
		default:
			text.WriteString(unknown)
		}
	}
	return text.String()
}

// shown returns the commands whose output reaches the reader, without their wrappers.
func (s *script) shown() (commands [][]string) {
	silent := []string{"cd", "pushd", "popd", "set", "unset", "source", ".", ":", "true", "false", "test", "[", "exit", "wait", "sleep", "mkdir"}
	for _, c := range s.calls {
		argv := innermost(c.argv)
		if _, isCode := shellCode(argv); !c.hidden && !isCode && !slices.Contains(silent, argv[0]) {
			commands = append(commands, argv)
		}
	}
	return commands
}

// wantsRaw reports whether the script itself sets LEAN_CTX_RAW.
func (s *script) wantsRaw() bool {
	return slices.ContainsFunc(s.values["LEAN_CTX_RAW"], func(value *syntax.Word) bool { return config.On(unquote(value.Parts, false)) })
}

// program is the name that a command goes by.
func program(argv []string) string { return path.Base(argv[0]) }

// Join quotes arguments into one command line. A single argument already is one.
func Join(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = Quote(arg)
	}
	return strings.Join(quoted, " ")
}

// Quote makes text one word for sh, bash and zsh.
func Quote(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:,+@") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
