package rank

import (
	"slices"
	"strings"
	"unicode"
)

// Wants says what kind of file a query asks for, besides source code.
type Wants struct {
	// Test and Docs are 1 where the query asks for one outright, and less where it only hints.
	Test, Docs float32
	Example    bool
	Changelog  bool
	Settings   bool
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
}

func oneOf(word string, list string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if word == candidate {
			return true
		}
	}
	return false
}

const (
	testWords = "test tests tested spec specs testcase unittest"
	docsWords = "docs doc documentation documented readme guide tutorial manual faq howto"
	// After "test" or "docs", these make it the thing asked for, as "client" in "test client" does not.
	linkWords = "that for of on about which where case cases covering covers cover checking checks check verifying verifies verify " +
		"showing shows ensuring ensures asserting asserts exercising exercises proving proves making makes confirming confirms " +
		"explaining explains describing describes say says page section with in to a an the how when whether if"
)

func findWants(title string) Wants {
	var w Wants
	all := words(title)
	for i, word := range all {
		// A noun is asked for if it leads the question or ends it.
		asked := i == len(all)-1 || oneOf(all[i+1], linkWords) && i <= 6
		strength := float32(0.3)
		if asked {
			strength = 1
		}
		switch {
		case oneOf(word, testWords):
			w.Test = max(w.Test, strength)
		case oneOf(word, docsWords):
			w.Docs = max(w.Docs, strength)
		case oneOf(word, "example examples sample demo benchmark benchmarks"):
			w.Example = true
		case oneOf(word, "changelog release releases"):
			w.Changelog = true
		case oneOf(word, "ci workflow workflows makefile dockerfile manifest dependency dependencies yaml yml toml editorconfig"):
			w.Settings = true
		}
	}
	if w.Changelog && (slices.Contains(all, "changelog") || slices.Contains(all, "notes")) {
		w.Docs = 1
	}
	// Who asks in the first person uses the project, and does not read it.
	if slices.Contains(all, "i") && len(all) > 2 && oneOf(all[0], "how what where can should do which is") {
		w.Docs = max(w.Docs, 0.7)
	}
	return w
}

// strip removes the words that only say which kind of file is wanted, since the answer need not hold them.
func (w Wants) strip(title string) string {
	if w.Test < 1 && w.Docs < 1 {
		return title
	}
	kept := slices.DeleteFunc(strings.Fields(title), func(field string) bool {
		word := strings.ToLower(strings.Trim(field, ",.:;?"))
		return w.Test == 1 && oneOf(word, testWords) || w.Docs == 1 && oneOf(word, "docs doc documentation documented")
	})
	if len(kept) == 0 {
		return title
	}
	return strings.Join(kept, " ")
}
