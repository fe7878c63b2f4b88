package syntax

import (
	"slices"
	"strings"
)

// Parts returns a function's parameters, without their parentheses, and its
// result type, as its signature writes them. Either may be empty.
func (s *Symbol) Parts() (parameters, result string) {
	if !s.Kind.Callable() || s.Kind == Test {
		return "", ""
	}
	before, rest := s.aroundName()
	if typ, ok := strings.CutPrefix(strings.TrimSpace(rest), "::"); ok { // Haskell
		return "", strings.TrimSpace(typ)
	}
	open := 0
	for open < len(rest) && rest[open] != '(' {
		open = groupEnd(rest, open)
	}
	if open == len(rest) {
		if typ, ok := strings.CutPrefix(rest, ":"); ok {
			return "", strings.TrimSpace(typ)
		}
		return strings.Trim(rest, " =>"), ""
	}
	end := groupEnd(rest, open)
	parameters, rest = strings.TrimSuffix(rest[open+1:end], ")"), rest[end:]
	words := strings.Fields(before)
	hasKeyword := slices.ContainsFunc(words, func(w string) bool { return keywordKind(w) == Function })
	if _, typ, ok := strings.Cut(rest, "->"); ok {
		rest = typ
	} else if typ, ok := strings.CutPrefix(strings.TrimSpace(rest), ":"); ok {
		rest = typ
	} else if !hasKeyword && len(words) > 0 && s.Kind != Macro { // the type comes first
		if len(words) > 1 && isShouted(words[0]) && strings.Contains(words[0], "_") { // API_EXPORT int
			words = words[1:]
		}
		words = slices.DeleteFunc(words, func(w string) bool {
			return isModifier(w) || declaresVariable(w) || w == "get" || w == "set" || strings.HasSuffix(w, "::") || strings.HasSuffix(w, ".")
		})
		rest = strings.Join(words, " ")
	}
	result, _, _ = strings.Cut(rest, " where ")
	return parameters, strings.TrimSpace(result)
}

// Async reports whether the function is declared asynchronous.
func (s *Symbol) Async() bool {
	before, rest := s.aroundName()
	words := strings.Fields(before)
	return slices.Contains(words, "async") || slices.Contains(words, "suspend") || strings.Contains(rest, "= async") || strings.Contains(rest, ") async")
}

// aroundName splits the signature at the symbol's name, passing over a Go method's receiver.
func (s *Symbol) aroundName() (before, rest string) {
	text, from := s.Signature, 0
	if strings.HasPrefix(text, "func (") {
		from = groupEnd(text, len("func "))
	}
	for ; from < len(text); from++ {
		end := from + len(s.Name)
		if strings.HasPrefix(text[from:], s.Name) && (from == 0 || !isWord(text[from-1])) && (end == len(text) || !isWord(text[end])) &&
			!strings.HasPrefix(text[end:], "::"+s.Name) {
			return text[:from], text[end:]
		}
	}
	return text, ""
}

// groupEnd returns the offset after the byte at i, or after the brackets that it opens.
func groupEnd(text string, i int) int {
	kind := strings.IndexByte("([<", text[i])
	if kind < 0 {
		return i + 1
	}
	for j, depth := i, 0; j < len(text); j++ {
		switch text[j] {
		case text[i]:
			depth++
		case ")]>"[kind]:
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return len(text)
}
