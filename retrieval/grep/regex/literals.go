package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Each alternative costs a scan of the text, and the DFA is faster than many scans.
const maxAlternatives = 16

// A summary says what text an expression's matches hold.
type summary struct {
	exact    []string   // if set, every match is one of these
	required [][]string // otherwise, it holds a literal from each of these
}

func (s summary) clauses() [][]string {
	if s.exact == nil || slices.Contains(s.exact, "") {
		return s.required
	}
	return [][]string{s.exact}
}

type analysis struct {
	folds bool // some letter matches in either case
}

func (a *analysis) of(re *syntax.Regexp) summary {
	var parts []summary
	for _, sub := range re.Sub {
		parts = append(parts, a.of(sub))
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			parts = append(parts, a.ofRune(r, re.Flags&syntax.FoldCase != 0))
		}
		return concatenate(parts)
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= re.Rune[i+1]; r++ {
				if parts = append(parts, a.ofRune(r, false)); len(parts) > 6 {
					return summary{}
				}
			}
		}
		return a.alternate(parts)
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return summary{exact: []string{""}}
	case syntax.OpCapture, syntax.OpConcat:
		return concatenate(parts)
	case syntax.OpAlternate:
		return a.alternate(parts)
	case syntax.OpPlus:
		return summary{required: parts[0].clauses()}
	case syntax.OpRepeat:
		return summary{required: concatenate(slices.Repeat(parts, min(re.Min, 8))).clauses()}
	}
	return summary{}
}

func (a *analysis) ofRune(r rune, fold bool) summary {
	variants := []rune{r}
	for other := unicode.SimpleFold(r); fold && other != r; other = unicode.SimpleFold(other) {
		variants = append(variants, other)
	}
	if ascii := slices.Min(variants); len(variants) > 1 && ascii < utf8.RuneSelf {
		a.folds = true
		return summary{exact: []string{string(unicode.ToLower(ascii))}}
	}
	var s summary
	for _, v := range variants {
		s.exact = append(s.exact, string(v))
		if b, ok := charmap.Windows1252.EncodeRune(v); ok && b >= utf8.RuneSelf { // see decodeRune
			s.exact = append(s.exact, string([]byte{b}))
		}
	}
	if r == utf8.RuneError { // also what the five bytes that Windows-1252 lacks become
		return summary{}
	}
	return s
}

// Longer literals are no rarer to any purpose, and would take quadratic time to build.
const maxLiteralBytes = 64

func concatenate(parts []summary) summary {
	var required [][]string
	run, whole := summary{exact: []string{""}}, true
	for _, part := range parts {
		if part.exact == nil || len(run.exact)*len(part.exact) > maxAlternatives || len(run.exact[0]) > maxLiteralBytes {
			required = append(append(required, run.clauses()...), part.required...)
			run, whole = summary{exact: []string{""}}, false
		}
		if part.exact != nil {
			var product []string
			for _, left := range run.exact {
				for _, right := range part.exact {
					product = append(product, left+right)
				}
			}
			run.exact = product
		}
	}
	if whole {
		return run
	}
	return summary{required: append(required, run.clauses()...)}
}

func (a *analysis) alternate(parts []summary) summary {
	var exact, rarest []string
	allExact, allRequire := true, true
	for _, part := range parts {
		best := cheapest(part.clauses(), a.folds)
		exact, allExact = append(exact, part.exact...), allExact && part.exact != nil
		rarest, allRequire = append(rarest, best...), allRequire && best != nil
	}
	switch {
	case allExact && len(exact) <= maxAlternatives:
		return summary{exact: exact}
	case allRequire && rarest != nil:
		return summary{required: [][]string{rarest}}
	}
	return summary{}
}
