// Package regex finds the lines that match a regular expression, with
// ripgrep's meaning of \w, \d, \s and \b. It scans for text that every match
// must hold, and runs a lazily built DFA on the lines that have it.
//
// Package regexp is some fifty times slower where a pattern does not start
// with a literal, and its word boundaries know only ASCII.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Options are ripgrep's flags of the same names.
type Options struct {
	IgnoreCase bool
	SmartCase  bool // ignore case unless the pattern has a capital
	Fixed      bool
	Word       bool
	WholeLine  bool
}

// A Pattern is immutable. Each goroutine matches with a Matcher of its own.
type Pattern struct {
	prog    *syntax.Prog
	asserts syntax.EmptyOp // every assertion in prog
	keepCR  bool           // the pattern names \r, so \r\n is not a line end
	clauses [][]string
	needles []needle
}

// Lines are matched one at a time, so \A and \z are rewritten to ^ and $. That
// frees their operators for the two halves of a word boundary, which -w needs.
const (
	notAfterWord  = syntax.EmptyBeginText
	notBeforeWord = syntax.EmptyEndText
)

// Compile returns a pattern that matches where any of the given ones does.
func Compile(patterns []string, opts Options) (*Pattern, error) {
	var expanded []string
	literals := ""
	for _, p := range patterns {
		if opts.Fixed {
			p = regexp.QuoteMeta(p)
		}
		if err := check(p); err != nil {
			return nil, err
		}
		text, plain := translate(p, true)
		expanded, literals = append(expanded, "(?:"+text+")"), literals+plain
	}
	text := strings.Join(expanded, "|")
	switch {
	case opts.WholeLine:
		text = `^(?:` + text + `)$`
	case opts.Word:
		text = `\A(?:` + text + `)\z`
	}
	flags := parseFlags
	if opts.IgnoreCase || opts.SmartCase && strings.ContainsFunc(literals, unicode.IsLower) && !strings.ContainsFunc(literals, unicode.IsUpper) {
		flags |= syntax.FoldCase
	}
	re, err := syntax.Parse(text, flags)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("bad pattern: %s", bad.Code)
	}
	p := &Pattern{}
	if p.prog, err = syntax.Compile(re.Simplify()); err != nil {
		return nil, fmt.Errorf("bad pattern: %w", err)
	}
	for _, inst := range p.prog.Inst {
		switch {
		case inst.Op == syntax.InstEmptyWidth:
			p.asserts |= syntax.EmptyOp(inst.Arg)
		case slices.Equal(inst.Rune, []rune{'\n'}):
			return nil, errors.New(`bad pattern: lines are matched one at a time, so \n never matches`)
		case slices.Equal(inst.Rune, []rune{'\r'}):
			p.keepCR = true
		}
	}
	var a analysis
	p.clauses = a.of(re).clauses()
	p.needles = chooseNeedles(p.clauses, a.folds)
	return p, nil
}

const parseFlags = syntax.Perl &^ syntax.OneLine

// Literals returns what a matching line must hold, up to the case of ASCII
// letters: one literal from each clause. Under (?i), U+017F may stand for s and U+212A for k.
func (p *Pattern) Literals() [][]string { return p.clauses }

// check reports a syntax error, with its place.
func check(pattern string) error {
	if at := setOperation(pattern); at >= 0 {
		return errorAt(pattern, at, "classes cannot be nested or combined")
	}
	text, _ := translate(pattern, false)
	_, err := syntax.Parse(text, parseFlags)
	var bad *syntax.Error
	if !errors.As(err, &bad) {
		return err
	}
	at, what := max(strings.Index(pattern, bad.Expr), 0), string(bad.Code)
	switch bad.Code {
	case syntax.ErrMissingParen, syntax.ErrUnexpectedParen:
		at = unbalanced(pattern)
	case syntax.ErrTrailingBackslash:
		at = len(pattern) - 1
	case syntax.ErrMissingRepeatArgument:
		for _, before := range []string{"(", "|"} {
			if i := strings.Index(pattern, before+bad.Expr); i >= 0 && at > 0 {
				at = i + 1
			}
		}
	}
	if slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(s string) bool { return strings.HasPrefix(pattern[at:], s) }) {
		what = "look-around is not supported"
	}
	return errorAt(pattern, at, what)
}

func errorAt(pattern string, at int, what string) error {
	column := utf8.RuneCountInString(pattern[:at])
	return fmt.Errorf("bad pattern at column %d: %s\n    %s\n    %*s", column+1, what, pattern, column+1, "^")
}

// setOperation finds ripgrep's [a&&b], [a~~b], [a--[b]] or [a[b]], which Go would read as something else; or gives -1.
func setOperation(pattern string) int {
	nested := -1
	for t := range tokens(pattern) {
		starts := func(s string) bool { return strings.HasPrefix(pattern[t.at:], s) }
		switch {
		case t.inClass && slices.ContainsFunc([]string{"&&", "~~", "--[", `--\`}, starts):
			return t.at
		case t.inClass && t.text == "[":
			nested = t.at
		case !t.inClass && t.text == "]" && nested >= 0:
			return nested
		}
	}
	return -1
}

// unbalanced finds a parenthesis that has no partner.
func unbalanced(pattern string) int {
	open := []int{0}
	for t := range tokens(pattern) {
		switch {
		case t.inClass:
		case t.text[0] == '(':
			open = append(open, t.at)
		case t.text == ")" && len(open) == 1:
			return t.at
		case t.text == ")":
			open = open[:len(open)-1]
		}
	}
	return open[len(open)-1]
}
