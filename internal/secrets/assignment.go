package secrets

import (
	"slices"
	"strings"
)

// No token is longer: HTTP servers refuse a header of this size.
const maxValueBytes = 8 << 10

// assignment finds a value given to a name that ends in word. Most such lines
// are ordinary code, so the less that the value's setting says, the more the
// value itself must look like a secret.
func assignment(word string) finder {
	isPassword := strings.HasPrefix(word, "p")
	return func(text string, at int) ([]span, int) {
		nameEnd := at + len(word)
		if hasPrefixFold(text[nameEnd:], "_base") { // Rails's secret_key_base
			nameEnd += len("_base")
		}
		operator, start := operatorAt(text, nameEnd)
		if operator == "" {
			return nil, 0
		}
		nameStart := at
		for nameStart > 0 && at-nameStart < 64 && isNameByte(text[nameStart-1]) {
			nameStart--
		}
		name := text[nameStart:nameEnd]
		if !namesSecret(text[nameStart:at], word) {
			return nil, 0
		}
		start, end, quoted := valueAt(text, start)
		value := text[start:end]
		// The value is scanned too, for a format of its own, unless that could take quadratic time.
		read := start
		if strings.Count(value, "=")+strings.Count(value, ":") > 8 {
			read = end
		}
		if len(value) < 6 || isPlaceholder(value) || isReference(value) {
			return nil, read
		}
		inURL := nameStart > 0 && (text[nameStart-1] == '?' || text[nameStart-1] == '&')
		setting := operator == "=" && (inURL || name == strings.ToUpper(name) || name[0] == '-')
		var secret bool
		switch {
		case looksRandom(value):
			secret = true
		case setting:
			secret = hasLetterAndDigit(value) || isPassword && len(value) >= 8
		case !quoted && (strings.ContainsAny(value, ".:<>") || strings.Contains(strings.ToLower(value), word) || !endsLine(text, end)):
			// an expression or a variable
		case isPassword:
			secret = hasLetterAndDigit(value)
		default:
			secret = len(value) >= 12 && hasLetterAndDigit(value)
		}
		if !secret {
			return nil, read
		}
		label := "API key param"
		if isPassword {
			label = "Password"
		} else if len(value) >= 32 && word != "key" {
			label = "Generic long secret"
		}
		return []span{{start, end, label}}, read
	}
}

// namesSecret judges the part of a name before its last word.
func namesSecret(before, word string) bool {
	before = strings.ToLower(before)
	stem := strings.TrimRight(before, "_-")
	switch word {
	case "key":
		return slices.ContainsFunc([]string{"api", "access", "secret", "private", "auth", "account", "signing", "encryption", "master", "license", "app", "client"},
			func(kind string) bool { return strings.HasSuffix(stem, kind) })
	case "pass", "pwd": // not bypass, or the shell's PWD
		return stem != before
	}
	return !strings.Contains(before, "public")
}

// operatorAt reads what joins a name to a value, with its spaces, and returns where the value starts.
func operatorAt(text string, nameEnd int) (operator string, valueStart int) {
	from := runEnd(text, nameEnd, func(c byte) bool { return c == '"' || c == '\'' || c == ']' || c == '\\' })
	to := runEnd(text, from, func(c byte) bool { return c == ' ' || c == '\t' || c == '=' || c == ':' || c == '>' })
	switch strings.TrimSpace(text[from:to]) {
	case ":":
		// A typed declaration, as in: token: str = "..."
		typeEnd := runEnd(text, to, func(c byte) bool { return isAlnum(c) || c == '&' })
		if strings.HasPrefix(text[typeEnd:], " = ") {
			return " = ", typeEnd + len(" = ")
		}
		fallthrough
	case "=", ":=", "=>":
		return text[from:to], to
	}
	return "", 0
}

// valueAt delimits a literal without spaces. It is empty if the text there is anything else.
func valueAt(text string, at int) (start, end int, quoted bool) {
	quote := at + len(text[at:]) - len(strings.TrimPrefix(strings.TrimPrefix(text[at:], `\`), "b"))
	if quote < len(text) && strings.IndexByte("\"'`", text[quote]) >= 0 {
		end = runEnd(text, quote+1, func(c byte) bool { return c > ' ' && c != text[quote] })
		if end == len(text) || text[end] != text[quote] {
			return at, at, true
		}
		return quote + 1, quote + 1 + len(strings.TrimSuffix(text[quote+1:end], `\`)), true
	}
	end = runEnd(text, at, func(c byte) bool { return c > ' ' && strings.IndexByte("\"'`&,;()[]{}\\", c) < 0 })
	if end < len(text) && strings.IndexByte("([{", text[end]) >= 0 {
		return at, at, false
	}
	return at, end, false
}

func endsLine(text string, at int) bool {
	at = runEnd(text, at, func(c byte) bool { return c == ' ' })
	return at == len(text) || strings.IndexByte("\r\n#", text[at]) >= 0
}

// runEnd returns the end of the run of bytes that starts at from.
func runEnd(text string, from int, in func(byte) bool) int {
	limit := min(len(text), from+maxValueBytes)
	for from < limit && in(text[from]) {
		from++
	}
	return from
}

// isPlaceholder recognises what stands where a secret would: a variable, a mask or a prompt.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	return strings.ContainsAny(value[:1], "$%<{[*") || strings.Trim(value, value[:1]) == "" ||
		slices.Contains([]string{"password", "passwd", "secret", "changeme"}, lower) ||
		slices.ContainsFunc([]string{"${", "{{", "#{", "...", "***", "xxxx", "your", "redacted", "placeholder"},
			func(s string) bool { return strings.Contains(lower, s) })
}

// isReference recognises a number, a version, a path, a URL or a list of rules.
func isReference(value string) bool {
	number := strings.TrimLeft(value, "^~>=v-+")
	digits := runEnd(number, 0, isDigit)
	return digits == len(number) || digits > 0 && number[digits] == '.' ||
		strings.Contains(value, "://") || strings.Contains(value, "|") ||
		strings.ContainsAny(value[:1], "/.~") && !looksRandom(value)
}

// isCredential judges what follows a word such as Bearer, which prose uses too.
func isCredential(value string) bool {
	return !isPlaceholder(value) && (hasLetterAndDigit(value) || looksRandom(value) || strings.HasSuffix(value, "="))
}

// looksRandom reports whether a value changes between digits, small and capital
// letters as often as generated text does, and names do not.
func looksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || a >= 'a' && b < 'a') {
			changes++
		}
	}
	return len(value) >= 16 && changes*4 >= len(value)
}

func hasLetterAndDigit(value string) bool {
	return strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value)
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isNameByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }
