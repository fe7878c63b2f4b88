package navigate

import (
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// isTestCase reports whether a test runner would run d by itself.
func isTestCase(d graph.Def) bool {
	if d.Symbol == nil || !d.Kind.Callable() || !inTest(d) {
		return false
	}
	switch d.File.Language {
	case "go":
		return d.Kind == syntax.Function && (strings.HasPrefix(d.Name, "Test") || strings.HasPrefix(d.Name, "Fuzz") || strings.HasPrefix(d.Name, "Example"))
	case "python", "php", "ruby", "swift":
		return d.Kind == syntax.Test || strings.HasPrefix(d.Name, "test")
	case "javascript", "typescript", "elixir", "lua":
		return d.Kind == syntax.Test
	}
	return !d.IsConstructor() // the others mark their tests with annotations, which are not indexed
}

// toRun reports whether a definition belongs to tests in a file that has some to run, unlike conftest.py.
func (s *spread) toRun(d graph.Def) bool {
	if !inTest(d) {
		return false
	}
	runnable, ok := s.runnable[d.File]
	if !ok {
		_, named := document.TestedStem(document.Stem(d.File.Path))
		runnable = named && d.File.Language != "go" || slices.ContainsFunc(wholeFile(d.File), isTestCase)
		s.runnable[d.File] = runnable
	}
	return runnable
}

// addNamesakes adds the tests that are named after a changed file, which may reach it in ways that no parser sees.
func (s *spread) addNamesakes() {
	changed := map[string][]string{}
	for _, c := range s.changed {
		if c.Names == nil && syntax.ClassOf(syntax.Language(c.Path)) == syntax.Code {
			changed[document.Stem(c.Path)] = append(changed[document.Stem(c.Path)], c.Path)
		}
	}
	for test := range s.snapshot.Paths() {
		stem, ok := document.TestedStem(document.Stem(test))
		if ok && s.tests[test] == nil && slices.ContainsFunc(changed[stem], func(tested string) bool { return isTestOf(test, tested) }) {
			s.tests[test] = &Affected{Path: test, Depth: 1}
		}
	}
}

// isTestOf reports whether a test is named after a file and lies beside it, or in a folder of tests that mirrors its own.
func isTestOf(test, tested string) bool {
	stem, ok := document.TestedStem(document.Stem(test))
	if !ok || stem != document.Stem(tested) || syntax.Language(test) != syntax.Language(tested) {
		return false
	}
	dir, testedDir := path.Dir(test), path.Dir(tested)
	if dir == testedDir || path.Ext(test) == ".go" {
		return dir == testedDir
	}
	inTests := document.TraitsOf(path.Base(dir)+"/file", nil).Has(document.Test)
	above := path.Dir(dir)
	return path.Base(dir) == path.Base(testedDir) || inTests && isWithin(tested, above) && strings.Count(testedDir, "/") <= strings.Count(dir, "/")+1
}
