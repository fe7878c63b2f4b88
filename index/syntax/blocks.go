package syntax

import "strings"

// Tests, routes and tasks are calls to a grammar, and definitions to a reader.

// testName returns the token that names the test case starting at token i, or 0.
func (c *code) testName(i int) int {
	if c.kind(i) == '@' || c.word(i) == "RSpec" && c.kind(i+1) == member {
		i = max(i+1, c.pathEnd(i))
	}
	name := c.pathEnd(i) + 1
	if c.kind(name) == '(' && c.word(name-1) == "each" {
		name = c.next(name)
	}
	if c.kind(name) == '(' {
		name++
	}
	switch w := c.word(i); w {
	case "it", "test", "describe", "context", "specify", "suite", "scenario", "property", "should", "TEST_CASE", "SCENARIO":
		if c.kind(name) != literal && (w != "describe" || c.kind(name) != word || !isUpper(c.word(name)[0])) {
			return 0
		}
		if after := c.pathEnd(name) + 1; c.family == shellFamily && c.kind(i-1) != '@' || c.is(after, ")") && !c.is(after+1, "{w") {
			return 0
		}
		return name
	case "": // ScalaTest: "a stack" should "pop" in {
		if c.kind(i) == literal && c.family == kotlinFamily && strings.Contains(" in should when must ", " "+c.word(i+1)+" ") {
			if c.kind(i+2) == literal {
				return i + 2
			}
			return i
		}
	default:
		if c.isMacroFunction(i) && (strings.Contains(w, "TEST") || strings.Contains(w, "BENCH")) {
			return name
		}
	}
	return 0
}

// isMacroFunction reports whether token i starts a C function that a macro declares, as in "HANDLER(name) {".
func (c *code) isMacroFunction(i int) bool {
	return c.family == cFamily && c.kind(i+1) == '(' && c.kind(i+2) == word && c.is(i+3, ",)") && c.kind(c.next(i+1)) == '{' && isShouted(c.word(i))
}

func (c *code) testTitle(name int) string {
	switch {
	case c.kind(name) == literal:
		return shortTitle(c.unquoted(name))
	case c.kind(name+1) == ',' && c.family == cFamily:
		return c.word(name) + "." + c.word(name+2)
	}
	return c.slice(name, c.pathEnd(name))
}

// namedBlock recognises a route or a task: `get "/users" do`, `task :build do` and `app.get("/users", () => {`.
func (c *code) namedBlock(i int) definition {
	if c.isMacroFunction(i) && c.is(i-1, ";})\x00") {
		return definition{kind: Function, name: i + 2, text: c.word(i + 2)}
	}
	if c.kind(i) != word || c.blocks != ended && c.family != scriptFamily {
		return definition{}
	}
	verb := c.pathEnd(i)
	name := verb + 1
	if c.kind(name) == '(' {
		name++
	}
	title := c.unquoted(name)
	if c.family == scriptFamily {
		if !strings.HasPrefix(title, "/") || verb == i || c.kind(name+1) != ',' || c.kind(c.next(verb+1)-2) != '}' || c.arrowAfter(c.afterAsync(name+2)) == 0 && c.word(c.afterAsync(name+2)) != "function" {
			return definition{}
		}
	} else {
		if c.kind(name) == ':' && c.family == rubyFamily {
			name++
			title = c.word(name)
		}
		if title == "" || verb != i || c.startsLine(name) || isKeyword(c.word(i)) || !c.opensDo(i) {
			return definition{}
		}
	}
	return definition{kind: Function, name: name, text: c.word(verb) + " " + shortTitle(title)}
}

func (c *code) afterAsync(i int) int {
	if c.word(i) == "async" {
		return i + 1
	}
	return i
}

// opensDo reports whether the line that starts at token i opens a block with "do".
func (c *code) opensDo(i int) bool {
	for i = c.next(i); !c.startsLine(i); i = c.next(i) {
		if c.word(i) == "do" && (c.startsLine(i+1) || c.kind(i+1) == '|') {
			return true
		}
	}
	return false
}

// shortTitle cuts a string that names something to its first line, or to the first code in it.
func shortTitle(text string) string {
	title, _, _ := strings.Cut(text[:min(len(text), maxSignatureBytes)], "\n")
	return strings.ToValidUTF8(strings.TrimRight(title, "${#( \r"), "")
}
