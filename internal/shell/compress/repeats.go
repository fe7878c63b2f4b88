package compress

import (
	"fmt"
	"strings"
)

// foldRepeats counts a line, or a cycle of a few lines, that comes again and again. Nothing is lost.
func foldRepeats(p *page) {
	const maxCycle, minLines = 8, 8
	for i, s := range p.open() {
		for cycle := 1; cycle <= maxCycle && !isBlank(s); cycle++ {
			end := i + cycle
			for p.isOpen(end) && p.isOpen(end-cycle) && p.text(end) == p.text(end-cycle) {
				end++
			}
			if again := (end-i)/cycle - 1; again > 1 && again*cycle >= minLines {
				what := "line"
				if cycle > 1 {
					what = fmt.Sprint(cycle, " lines")
				}
				p.replace(i+cycle, i+cycle*(again+1), fmt.Sprintf("[the %s above, %d more times]", what, again))
				break
			}
		}
	}
}

var warningLine = anyOf(`(?:\[WARN(?:ING)?\]|WARN(?:ING)?:?|[Ww]arning:|npm warn) \S.{30}`)

// foldWarnings counts a warning of one line that comes again later, word for word.
func foldWarnings(p *page) {
	first, again := map[string]int{}, map[int]int{}
	for i, s := range p.open() {
		if !warningLine().MatchString(s) || indent(p.text(i+1)) > 0 {
			continue
		}
		if at, ok := first[s]; ok {
			again[at]++
			p.omit(i, i+1, merged)
		} else {
			first[s] = i
		}
	}
	for at, n := range again {
		p.lines[at].text += fmt.Sprintf(" [%d times]", n+1)
	}
}

var (
	// The title of a failure in pytest and Jest, and of a goroutine's stack.
	reportTitle = anyOf(`_+ (\S.*?) _+$`, `  ● (\S.*)`, `(goroutine \d+) .*\]:$`)
	reportsEnd  = anyOf(`=+ .* =+$`, `(?:PASS|FAIL) `, `Test Suites: `, `Summary of all failing tests$`)
	// Where objects lie differs between runs of the same code.
	addresses = lazy(` at 0x[0-9a-f]+>|\b0x[0-9a-f]{9,}\??[,)}]`)
)

// pytestDivider parts the frames of one report.
const pytestDivider = "_ _ _"

// foldReports replaces a report by a reference to an earlier one that says the same,
// as when one broken fixture fails many tests, or many goroutines wait in one place.
func foldReports(p *page) {
	const minBytes = 120
	first := map[string]string{}
	for i, s := range p.open() {
		m := reportTitle().FindStringSubmatch(s)
		if m == nil || strings.HasPrefix(s, pytestDivider) {
			continue
		}
		var b strings.Builder
		last := i
		for j := i + 1; p.isOpen(j) && !endsReport(p.text(j), m[3] != ""); j++ {
			if s := p.text(j); s != "" {
				if m[3] != "" || strings.Contains(s, " at 0x") {
					s = addresses().ReplaceAllString(s, "")
				}
				b.WriteString(s + "\n")
				last = j
			}
		}
		if title, ok := first[b.String()]; ok {
			p.replace(i+1, last+1, "[as in "+title+"]")
		} else if b.Len() >= minBytes {
			first[b.String()] = m[1] + m[2] + m[3]
		}
	}
}

func endsReport(s string, atBlank bool) bool {
	return atBlank && s == "" || reportsEnd().MatchString(s) || !strings.HasPrefix(s, pytestDivider) && reportTitle().MatchString(s)
}
