package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// tag is one line of ctags' JSON output.
type tag struct {
	Name, Path, Kind, Language, ScopeKind string
	Line, End                             int
}

var (
	functionKinds = strings.Fields("function func method methodSpec singletonMethod generator getter setter")
	typeKinds     = strings.Fields("class struct union enum interface trait annotation object type typedef talias typealias")
)

func (t tag) isFunction() bool {
	return slices.Contains(functionKinds, t.Kind) || t.Language == "Python" && t.Kind == "member"
}

func (t tag) isType() bool {
	return slices.Contains(typeKinds, t.Kind) || t.Language == "TypeScript" && t.Kind == "alias"
}

// misreadings match "kind name: line" for tags that ctags gives to what defines no function or type.
var misreadings = map[string]*regexp.Regexp{
	"Sh":         regexp.MustCompile(`^function \w+=:`),                                                  // an empty array
	"JavaScript": regexp.MustCompile(`^class .*: (?:(?:export |const |let |var )*[\w.'"-]+ ?[=:] ?)\{`),  // an object literal
	"TypeScript": regexp.MustCompile(`^alias .*: (type [\w$]+( as [\w$]+)?,$|(import|export) \{)`),       // an item of an import or export list
	"Haskell":    regexp.MustCompile(`^\w+ (class|instance|deriving|family|infix[lr]?|foreign):|: \$\(`), // a keyword, or a splice
}

func (t tag) isMisread(line []byte) bool {
	pattern := misreadings[t.Language]
	return pattern != nil && pattern.MatchString(fmt.Sprintf("%s %s: %s", t.Kind, t.Name, line))
}

// readTags returns each file's functions, methods and types, less the anonymous ones and those inside a function.
func readTags(paths []string) (map[string][]tag, error) {
	ctags := exec.Command("ctags", "--options=NONE", "--output-format=json", "--fields=+nel", "--extras=-{anonymous}", "--sort=no", "-L", "-", "-f", "-")
	ctags.Stdin = strings.NewReader(strings.Join(paths, "\n"))
	out, err := ctags.Output()
	if err != nil {
		return nil, fmt.Errorf("running universal-ctags: %w", err)
	}
	tags := map[string][]tag{}
	var function tag // the last one that is not local
	for line := range bytes.Lines(out) {
		var t tag
		if err := json.Unmarshal(line, &t); err != nil {
			return nil, err
		}
		local := tag{Kind: t.ScopeKind, Language: t.Language}.isFunction() || t.Path == function.Path && function.Line < t.Line && t.Line <= function.End
		if local || t.Name == "<lambda>" || !t.isFunction() && !t.isType() {
			continue
		}
		if t.isFunction() {
			function = t
		}
		tags[t.Path] = append(tags[t.Path], t)
	}
	return tags, nil
}
