package readers

import (
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// KindName is the notation's word for a kind of symbol.
func KindName(kind syntax.Kind) string {
	switch kind {
	case syntax.Function, syntax.Method:
		return "fn"
	case syntax.Constant:
		return "const"
	case syntax.Variable:
		return "var"
	case syntax.Module:
		return "mod"
	}
	return kind.String()
}

const maxNameRunes, maxTypeRunes = 100, 40

// nameOf gives a symbol's owner too, unless an enclosing line names that.
func nameOf(s *syntax.Symbol, nested bool) string {
	name := s.QualifiedName()
	if nested {
		name = s.Name
	}
	if trait, typ, ok := strings.Cut(s.Signature, " for "); ok && s.Kind == syntax.Impl {
		words := splitOutside(trait, ' ')
		typ, _, _ = strings.Cut(typ, " where ")
		name = words[len(words)-1] + " for " + typ
	}
	return Cut(name, maxNameRunes)
}

func kindAndMark(s *syntax.Symbol) string {
	text := KindName(s.Kind) + " "
	switch {
	case s.Kind == syntax.Section:
		return ""
	case s.Kind.Callable() && s.Async():
		text = "async " + text
	}
	if s.Exported && s.Kind != syntax.Impl {
		text += "⊛ "
	}
	return text
}

// detail is what follows a symbol's name: a function's parameters and result, or what a type extends.
func detail(s *syntax.Symbol) string {
	switch {
	case s.Kind == syntax.Test || s.Kind == syntax.Section || s.Kind == syntax.Module || isValue(s):
		return ""
	case s.Kind == syntax.Impl && strings.Contains(s.Signature, " for "):
		return ""
	case s.Kind.Callable():
		parameters, result := s.Parts()
		text := "(" + shorten(parameters) + ")"
		if result != "" && result != "void" && result != "None" {
			text += " → " + Cut(result, 2*maxTypeRunes)
		}
		return text
	}
	_, rest, _ := strings.Cut(s.Signature, " "+s.Name)
	rest, _, _ = strings.Cut(rest, " where ")
	return Cut(strings.TrimSuffix(strings.TrimSuffix(rest, " struct"), " interface"), maxNameRunes)
}

// shorten leaves out the receiver and words that do not concern a caller. It writes "name: type"
// without the space, a string, number or boolean as one letter, and an optional parameter with "?".
func shorten(parameters string) string {
	var short []string
	for _, parameter := range splitOutside(parameters, ',') {
		parts := splitOutside(parameter, '=')
		if len(parts) == 0 || len(short) == 0 && slices.Contains([]string{"self", "&self", "cls", "void"}, parts[0]) {
			continue
		}
		name, typ, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(parts[0], "final "), "mut "), ": ")
		value := ""
		if len(parts) > 1 {
			value = "=" + Cut(parts[1], 12)
		}
		if value == "=None" || value == "=null" || value == "=nil" {
			name, typ, value = name+"?", strings.TrimSuffix(typ, " | None"), ""
		}
		if typ != "" {
			name += ":" + letterOf(typ)
		}
		short = append(short, name+value)
	}
	return strings.Join(short, ", ")
}

func letterOf(typ string) string {
	switch typ {
	case "str", "&str", "String", "string":
		return "s"
	case "int", "float", "number", "Int", "Long", "Float", "Double", "usize", "isize", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64":
		return "n"
	case "bool", "boolean", "Bool", "Boolean":
		return "b"
	}
	return Cut(typ, maxTypeRunes)
}

// splitOutside splits text at each separator that is outside brackets and strings, and trims the parts.
func splitOutside(text string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], "=>") || strings.HasPrefix(text[i:], "->") || strings.HasPrefix(text[i:], "<-"):
			i++
		case c == '"' || c == '\'' && i > 0 && strings.HasSuffix(strings.TrimRight(text[:i], " "), "="): // not a Rust lifetime
			i += strings.IndexByte(text[i+1:], c) + 1
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case strings.IndexByte(")]}>", c) >= 0:
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return slices.DeleteFunc(append(parts, strings.TrimSpace(text[start:])), func(part string) bool { return part == "" })
}
