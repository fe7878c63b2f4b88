package compress

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A pattern is a regular expression that looks for its literal text first. Most lines
// lack it, and package regexp would take microseconds over each to find that out.
type pattern struct {
	compiled func() *regexp.Regexp
	needs    []string // a match holds one of these
}

func newPattern(expr string) *pattern {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		panic(err)
	}
	return &pattern{compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) }), needs: needs(tree)}
}

// needs returns texts of which every match holds one. They are as long as can be found, and at worst empty.
func needs(re *syntax.Regexp) (texts []string) {
	shortest := func(texts []string) int {
		return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
	}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []string{string(re.Rune)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needs(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			texts = append(texts, needs(sub)...)
		}
		return texts
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if own := needs(sub); texts == nil || shortest(own) > shortest(texts) {
				texts = own
			}
		}
		return texts
	}
	return []string{""}
}

func (p *pattern) mayMatch(s string) bool {
	return slices.ContainsFunc(p.needs, func(text string) bool { return strings.Contains(s, text) })
}

func (p *pattern) MatchString(s string) bool { return p.mayMatch(s) && p.compiled().MatchString(s) }

func (p *pattern) FindStringSubmatch(s string) []string {
	if !p.mayMatch(s) {
		return nil
	}
	return p.compiled().FindStringSubmatch(s)
}

func (p *pattern) ReplaceAllString(s, replacement string) string {
	if !p.mayMatch(s) {
		return s
	}
	return p.compiled().ReplaceAllString(s, replacement)
}

// lazy parses a pattern on first use, to keep it out of start-up.
func lazy(expr string) func() *pattern {
	return sync.OnceValue(func() *pattern { return newPattern(expr) })
}

// patterns are tried one by one, so that only those whose text a line holds are compiled and run.
type patterns []*pattern

func (all patterns) MatchString(s string) bool {
	return slices.ContainsFunc(all, func(p *pattern) bool { return p.MatchString(s) })
}

// anyOf matches a line that starts with one of the patterns.
func anyOf(exprs ...string) func() patterns {
	return sync.OnceValue(func() (all patterns) {
		for _, expr := range exprs {
			all = append(all, newPattern(`^(?:`+expr+`)`))
		}
		return all
	})
}

// capturing is anyOf as one expression, whose groups are numbered across the patterns.
func capturing(exprs ...string) func() *pattern {
	return lazy(`^(?:` + strings.Join(exprs, "|") + `)`)
}
