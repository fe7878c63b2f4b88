package walk

import (
	"fmt"
	"path"
	"strings"
)

// Verdict is what a set of rules says about a path.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Include
	Exclude
)

// A ruleSet is one ignore file, in front of those that it takes precedence over.
type ruleSet struct {
	rules      []rule
	base       int // length of the path of the folder that the rules are relative to
	ignoreCase bool
	next       *ruleSet
}

// push puts the rules in file, which are relative to dir, in front of s.
func (s *ruleSet) push(file, dir string, ignoreCase bool) *ruleSet {
	text := readText(file)
	if ignoreCase {
		text = strings.ToLower(text)
	}
	var rules []rule
	for _, line := range ruleLines(text) {
		if r, ok := parseRule(trimSpaces(line)); ok && line[0] != '#' {
			rules = append(rules, r)
		}
	}
	if rules == nil {
		return s
	}
	return &ruleSet{rules: rules, base: len(dir), ignoreCase: ignoreCase, next: s}
}

// ruleLines splits an ignore file. Where git would read lines that end in CR alone as one
// rule that matches nothing, they are split too. The rules for macOS's file "Icon\r" stay whole.
func ruleLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if strings.Contains(strings.TrimRight(line, "\r"), "\r") && !strings.Contains(line, "[\r") {
			lines = append(lines, strings.Split(line, "\r")...)
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

// trimSpaces drops the trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	return line[:min(len(line), len(trimmed)+backslashes%2)]
}

// match gives the verdict of the last rule that matches, in the first set that has one.
func (s *ruleSet) match(path, name string, isDir bool) Verdict {
	for ; s != nil; s = s.next {
		rel, name := path[s.base:], name
		if s.ignoreCase {
			rel, name = strings.ToLower(rel), strings.ToLower(name)
		}
		last := name[len(name)-1]
		for i := len(s.rules) - 1; i >= 0; i-- {
			if r := &s.rules[i]; r.ends.has(last) && r.match(rel, name, isDir) {
				return r.verdict
			}
		}
	}
	return Undecided
}

// Globs selects paths as ripgrep's -g does. A glob is a line of .gitignore with
// the sense reversed, and may hold {a,b}. The last one that matches wins, and if
// any is not negated, a file that matches none is excluded.
type Globs struct {
	set       ruleSet
	unmatched Verdict
}

// NewGlobs compiles globs.
func NewGlobs(globs []string) (*Globs, error) {
	g := &Globs{}
	for _, glob := range globs {
		alternatives, ok := expandBraces(glob)
		for i := 0; ok && i < len(alternatives); i++ {
			var r rule
			if r, ok = parseRule(alternatives[i]); r.verdict == Exclude {
				r.verdict, g.unmatched = Include, Exclude
			} else {
				r.verdict = Exclude
			}
			g.set.rules = append(g.set.rules, r)
		}
		if !ok {
			return nil, fmt.Errorf("bad glob %q: it is empty, leaves a [ or { open, or has over %d alternatives", glob, maxAlternatives)
		}
	}
	return g, nil
}

// Match judges one relative path, without regard to the folders above it.
func (g *Globs) Match(rel string, isDir bool) Verdict {
	v := g.set.match(rel, path.Base(rel), isDir)
	if v == Undecided && !isDir {
		return g.unmatched
	}
	return v
}

// Selects reports whether a walk under these globs could reach the file rel.
func (g *Globs) Selects(rel string) bool {
	for i := 1; i < len(rel); i++ {
		if rel[i] == '/' && g.Match(rel[:i], true) == Exclude {
			return false
		}
	}
	return g.Match(rel, false) != Exclude
}

const maxAlternatives = 1024

// expandBraces turns a.{b,c} into a.b and a.c.
func expandBraces(glob string) (all []string, ok bool) {
	depth := 0
	var cuts []int // the first outermost {, its commas and its }
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '[':
			_, width := parseClass(glob[i:])
			i += max(width-1, 0)
		case c == '{':
			if depth++; depth == 1 {
				cuts = append(cuts, i)
			}
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			cuts = append(cuts, i)
			for j := 1; j < len(cuts); j++ {
				some, ok := expandBraces(glob[:cuts[0]] + glob[cuts[j-1]+1:cuts[j]] + glob[i+1:])
				if all = append(all, some...); !ok || len(all) > maxAlternatives {
					return nil, false
				}
			}
			return all, true
		}
	}
	return []string{glob}, depth == 0
}
