package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

func replaceSymbol(text string, op Op) (string, error) {
	symbols := syntax.Parse(op.Path, []byte(text)).Symbols
	target, err := findSymbol(symbols, strings.ReplaceAll(op.Old, "::", "."))
	if err != nil {
		return "", err
	}
	span := symbols[target].Lines
	for i, other := range symbols {
		shares := span.First <= other.Lines.First && other.Lines.First <= span.Last || other.Lines.Last == span.First
		if shares && !within(symbols, i, target) && (!within(symbols, target, i) || other.Lines.First == span.First) {
			return "", fmt.Errorf("%s shares a line with %s: use replace_unique", op.Old, other.QualifiedName())
		}
	}
	lines := slices.Collect(strings.Lines(text))
	// Comments and decorators stay, unless the new text brings its own.
	var brought []string
	for line := range strings.Lines(op.New) {
		if preamble(line) == "" {
			break
		}
		brought = append(brought, preamble(line))
	}
	first := span.First - 1
	for first > 0 && slices.Contains(brought, preamble(lines[first-1])) {
		first--
	}
	return spliceLines(lines, []splice{{first, span.Last, op.New}})
}

// findSymbol prefers a whole name, so that a function is not confused with a method of its name.
func findSymbol(symbols []syntax.Symbol, name string) (int, error) {
	for _, nameOf := range []func(*syntax.Symbol) string{(*syntax.Symbol).QualifiedName, func(s *syntax.Symbol) string { return s.Name }} {
		var places []string
		found := -1
		for i := range symbols {
			if s := &symbols[i]; nameOf(s) == name && s.Kind != syntax.Impl {
				found, places = i, append(places, fmt.Sprintf("%s at line %d", s.QualifiedName(), s.Lines.First))
			}
		}
		if len(places) > 1 {
			return 0, fmt.Errorf("%q is ambiguous: %s. Name one in full, or use replace_lines", name, strings.Join(places, ", "))
		}
		if found >= 0 {
			return found, nil
		}
	}
	return 0, fmt.Errorf("nothing is defined as %q; ctx_outline lists the definitions", name)
}

func within(symbols []syntax.Symbol, inner, outer int) bool {
	for inner >= 0 && inner != outer {
		inner = symbols[inner].Parent
	}
	return inner == outer
}

// preamble returns the mark that a comment or a decorator begins with, or "".
func preamble(line string) string {
	line = strings.TrimSpace(line)
	for _, mark := range []string{"//", "/*", "*", "#[", "# ", "@", "--", "["} {
		if strings.HasPrefix(line+" ", mark) {
			return mark
		}
	}
	return ""
}
