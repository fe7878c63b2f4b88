package syntax

// The words are those of all languages together; the readers tell them from names by what follows.

// keywordKind returns what a word defines, in whichever language has it, or Block.
func keywordKind(w string) Kind {
	switch w {
	case "fn", "func", "fun", "function", "def", "defp", "cdef", "cpdef", "sub", "proc", "rpc", "defn", "defn-", "defun", "defdelegate", "defguard", "defguardp":
		return Function
	case "macro_rules", "defmacro", "defmacrop":
		return Macro
	case "class", "object", "record", "actor", "contract":
		return Class
	case "struct", "union", "message":
		return Struct
	case "interface", "protocol", "defprotocol", "service":
		return Interface
	case "trait", "mixin":
		return Trait
	case "enum":
		return Enum
	case "type", "typealias", "typedef", "typep", "opaque":
		return Type
	case "impl", "extension", "defimpl":
		return Impl
	case "module", "mod", "defmodule", "namespace":
		return Module
	}
	return Block
}

func isModifier(w string) bool {
	switch w {
	case "pub", "public", "private", "protected", "internal", "fileprivate", "export", "default", "declare", "static", "final", "abstract", "sealed", "open",
		"override", "virtual", "async", "suspend", "inline", "noinline", "extern", "unsafe", "local", "data", "case", "implicit", "lazy", "partial", "readonly",
		"mutating", "infix", "tailrec", "inner", "annotation", "value", "companion", "constexpr", "explicit", "friend", "packed", "threadlocal":
		return true
	}
	return false
}

func declaresVariable(w string) bool {
	return w == "const" || w == "let" || w == "var" || w == "val" || w == "local" || w == "my" || w == "mut" || w == "auto"
}

func isKeyword(w string) bool {
	switch w {
	case "if", "else", "elif", "elseif", "elsif", "unless", "for", "foreach", "while", "do", "switch", "case", "when", "try", "catch", "except", "finally", "return", "throw", "throws", "raise",
		"yield", "await", "break", "continue", "new", "in", "of", "is", "as", "not", "and", "or", "instanceof", "typeof", "sizeof", "extends", "implements", "where", "then", "end", "fi", "with",
		"const", "let", "var", "val", "mut", "auto", "void", "static", "def", "fn", "fun", "func", "function", "class", "struct", "lambda", "using", "goto", "assert", "pass", "local", "echo",
		"true", "false", "null", "nil", "None", "True", "False", "undefined", "NULL", "nullptr":
		return true
	}
	return false
}
