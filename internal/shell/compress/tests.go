package compress

import (
	"slices"
	"strings"
)

var (
	passedTest = anyOf(
		`\s*--- PASS: \S+ \([\d.]+s\)$`,                   // go
		`ok  \t\S+\t(?:[\d.]+s|\(cached\))$`,              // go; a line with coverage stays
		`(?:test )?\S+ (?:- |\().* \.\.\. ok$`,            // doctests, unittest
		`test \S+ \.\.\. ok$`,                             // cargo
		`\s+PASS \[ *[\d.]+s\] `,                          // nextest
		`\S+::.* PASSED +\[ *\d+%\]$`, `\S+::\S+ PASSED$`, // pytest -v
		`(?:\[gw\d+\] \[ *\d+%\] )?PASSED \S+::`,                                         // pytest -rA, xdist
		`(?:\S+\.py )?\.+ +\[ *\d+%\]$`,                                                  // pytest
		` ?PASS +\S+\.[cm]?[jt]sx?(?: \(.*\))?$`,                                         // jest
		` *\d+/\d+ Test +#\d+: \S+ \.* +Passed +[\d.]+ sec$`,                             // ctest
		`\[       OK \] `,                                                                // GoogleTest
		`(?:\[INFO\] )?Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed`, // Surefire
		`\S+ > .* PASSED$`,                                                               // Gradle
		`  Passed \S.* \[[<\d ]+m?s\]$`,                                                  // dotnet
	)
	startedTest = anyOf(`\[ RUN      \] `, `\s*# Subtest: `, `(?:\[INFO\] )?Running \w+(?:\.[\w$]+)+$`)
	// Many programs print ticks and "ok", so these count as tests only beside a runner's summary.
	tickedTest  = anyOf(`\s*[✓✔√] `, `\s*ok \d+ [^#]*$`)
	testSummary = anyOf(`\s*Tests:? .*\d+ passed`, `\s*\d+ (?:passing|passed|pass)(?: \(|$)`, `(?:#|ℹ) pass +\d+$`)
)

// A few passing tests were probably chosen by name, and seeing them is the point.
const minPassing = 5

func omitPassingTests(p *page) {
	var passed, ticked []int
	summary := false
	for i, s := range p.open() {
		switch {
		case passedTest().MatchString(s):
			passed = append(passed, i)
		case tickedTest().MatchString(s):
			ticked = append(ticked, i)
		case len(ticked) > 0 && testSummary().MatchString(s):
			summary = true
		}
	}
	if summary {
		passed = append(passed, ticked...)
	}
	if len(passed) < minPassing {
		return
	}
	for _, i := range passed {
		end := i + 1
		if strings.TrimSpace(p.text(end)) == "---" { // TAP's details
			for end = i + 2; end < len(p.lines) && indent(p.text(end)) > indent(p.text(i)); {
				end++
			}
		}
		p.omit(i, end, passing)
		if startedTest().MatchString(p.text(i - 1)) {
			p.omit(i-1, i, progress)
		}
	}
	if summary {
		omitPassedSuites(p)
	}
}

// omitPassedSuites omits the title of a suite in which every test has passed. Going up settles nested suites first.
func omitPassedSuites(p *page) {
	next := 0 // the indentation of the next line that stays
	for i, l := range slices.Backward(p.lines) {
		if l.omitted != shown {
			continue
		}
		depth := indent(p.text(i))
		if p.isOpen(i) && depth >= 2 && next <= depth && indent(p.text(i+1)) == depth+2 && p.lines[i+1].omitted == passing {
			p.omit(i, i+1, passing)
		} else {
			next = depth
		}
	}
}

var (
	goTestEvent = lazy(`^\s*(=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|FAIL|SKIP):) +(\S*)`)
	goTestEnd   = anyOf(`PASS$`, `FAIL$`, `(?:ok  |FAIL)\t`)
)

// trimGoTest keeps the "=== RUN" line of a test only if it says whose output follows, or the test never ended.
// It omits what passing tests logged if so many did that it is routine: at Lite, only when there is a failure to read.
func trimGoTest(p *page) {
	const routine = 10
	running := map[string]int{} // the line at which each unfinished test was last announced
	logs := map[string][]int{}
	var passedLogs [][]int
	current := ""
	for i, s := range p.open() {
		m := goTestEvent().FindStringSubmatch(s)
		switch {
		case goTestEnd().MatchString(s):
			// Another package may use the same names.
			running, logs, current = map[string]int{}, map[string][]int{}, ""
		case m == nil:
			if at, ok := running[current]; ok {
				p.lines[at].omitted = shown
				if strings.HasPrefix(s, "    ") {
					logs[current] = append(logs[current], i)
				}
			}
		case m[1][0] == '=':
			current = m[2]
			running[current] = i
			p.omit(i, i+1, progress)
		default:
			if m[1] == "--- PASS:" && logs[m[2]] != nil {
				passedLogs = append(passedLogs, logs[m[2]])
			}
			delete(running, m[2])
			delete(logs, m[2])
		}
		if goTestEnd().MatchString(p.text(i+1)) || i == len(p.lines)-1 {
			for _, at := range running {
				p.lines[at].omitted = shown
			}
		}
	}
	if p.in.Level == Lite && p.in.Exit <= 0 || len(passedLogs) < routine {
		return
	}
	for _, log := range passedLogs {
		for _, i := range log {
			p.omit(i, i+1, testLog)
		}
		if at := log[0] - 1; goTestEvent().MatchString(p.text(at)) && p.blockEnd(at) == at+1 && goTestEvent().MatchString(p.text(log[len(log)-1]+1)) {
			p.omit(at, at+1, progress)
		}
	}
}

var pytestLibraryEntry = lazy(`^\S*` + pythonLibrary + `\S*:\d+: \w*$`)

// trimPytestSource omits the body of a library function, which pytest prints above the line that raised.
func trimPytestSource(p *page) {
	for i, s := range p.open() {
		if !pytestLibraryEntry().MatchString(s) {
			continue
		}
		// Upwards: the error, the marked line, then the source.
		j := i - 1
		for p.isOpen(j) && (p.text(j) == "" || indent(strings.TrimPrefix(p.text(j), "E")) > 0) {
			j--
		}
		if !strings.HasPrefix(p.text(j), ">") {
			continue
		}
		for j--; p.isOpen(j) && strings.HasPrefix(p.text(j), "    "); j-- {
			p.omit(j, j+1, excerpt)
		}
	}
}
