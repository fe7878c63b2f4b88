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
	// Advice is 1 where the asker uses the project and wants to know how, and less where they only speak of themselves.
	Advice    float32
	Example   bool
	Changelog bool
	Settings  bool
	opens     bool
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
	docsWords = "docs doc documentation documented readme guide guides guideline guidelines guidance tutorial manual faq howto " +
		"quickstart overview explanation explained introduction instructions walkthrough writeup policy specification"
	taskWords   = "add added adds fix fixed fixes update updated remove removed change clean improve clarify correct adjust make move rename refactor use"
	adviceWords = "recommended recommend advice steps"
	// After "test" or "docs", these make it the thing asked for, as "client" in "test client" does not.
	linkWords = "that for of on about which where case cases covering covers cover checking checks check verifying verifies verify " +
		"showing shows ensuring ensures asserting asserts exercising exercises proving proves making makes confirming confirms " +
		"explaining explains describing describes say says page section with in to a an the how when whether if"
)

func findWants(title string, isReport bool) Wants {
	var w Wants
	all := words(title)
	// "Add tests for the parser" and "docs: fix a typo" are work on code, as a bug report is, and not requests for a test or a page.
	first, _, _ := strings.Cut(title, " ")
	isTask := isReport || len(all) > 0 && (oneOf(all[0], taskWords) || strings.HasSuffix(first, ":"))
	for i, word := range all {
		// A noun is asked for if it leads the question or ends it.
		asked := i == len(all)-1 || oneOf(all[i+1], linkWords) && i <= 6 || i == 0 && len(all) > 5
		strength := float32(0.3)
		if asked && !isTask {
			strength = 1
		}
		switch {
		case word == "spec" && i+1 < len(all) && all[i+1] == "of":
			w.Docs = max(w.Docs, strength)
		case oneOf(word, testWords):
			w.Test = max(w.Test, strength)
		case oneOf(word, docsWords):
			w.Docs = max(w.Docs, strength)
		// Who asks in the first person uses the project, and does not read it.
		case oneOf(word, adviceWords), word == "i" && i > 0 && oneOf(all[i-1], "do can should must"):
			w.Advice = 1
		case oneOf(word, "version versions release releases") && slices.Contains(all[:i], "which"):
			w.Advice, w.Changelog = 1, true
		case oneOf(word, "i my"):
			w.Advice = max(w.Advice, 0.3)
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
	w.opens = len(all) > 2 && oneOf(all[1], linkWords) && (w.Test == 1 && oneOf(all[0], testWords) || w.Docs == 1 && oneOf(all[0], docsWords))
	return w
}

// insist strengthens the weights of a request that opens the query, as in "docs on retries".
// That leaves no doubt, so it must also beat source code that matches better, which the training data seldom shows.
func (w Wants) insist(weights *Weights) {
	if w.opens {
		weights[wantedTest] *= 1.5
		weights[wantedDocs] *= 1.5
	}
}

// strip removes the words that only say which kind of file is wanted, since the answer need not hold them.
func (w Wants) strip(title string) string {
	if w.Test < 1 && w.Docs < 1 {
		return title
	}
	kept := slices.DeleteFunc(strings.Fields(title), func(field string) bool {
		word := strings.ToLower(strings.Trim(field, ",.:;?"))
		return w.Test == 1 && oneOf(word, testWords) || w.Docs == 1 && oneOf(word, docsWords)
	})
	if len(kept) == 0 {
		return title
	}
	return strings.Join(kept, " ")
}
