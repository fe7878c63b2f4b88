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
	reportTitle = capturing(`_+ (\S.*?) _+$`, `  ● (\S.*)`, `(goroutine \d+ .*\]):$`)
	reportsEnd  = anyOf(`=+ .* =+$`, `(?:PASS|FAIL) `, `Test Suites: `, `Summary of all failing tests$`)
	// Where objects lie differs between runs of the same code.
	addresses = lazy(` at 0x[0-9a-f]+>|\b0x[0-9a-f]{9,}\??[,)}]`)
)

// pytestDivider parts the frames of one report.
const pytestDivider = "_ _ _"

// A report is a failure or a goroutine's stack, from its title to the next one.
type report struct {
	title, text string
	last, end   int // the last line that is not empty, and the line that ends the report
}

func reportAt(p *page, i int) (r report, ok bool) {
	m := reportTitle().FindStringSubmatch(p.text(i))
	if m == nil || strings.HasPrefix(m[0], pytestDivider) {
		return r, false
	}
	var text strings.Builder
	goroutine := m[3] != ""
	for r.end = i + 1; p.isOpen(r.end) && !endsReport(p.text(r.end), goroutine); r.end++ {
		if s := p.text(r.end); s != "" {
			if goroutine || strings.Contains(s, " at 0x") {
				s = addresses().ReplaceAllString(s, "")
			}
			text.WriteString(s + "\n")
			r.last = r.end
		}
	}
	r.title, r.text = m[1]+m[2]+m[3], text.String()
	return r, true
}

// foldReports shortens a report that says the same as an earlier one, as when one broken fixture fails many tests,
// or many goroutines wait in one place. Its title joins the report above it if that is the same, or else refers back.
func foldReports(p *page) {
	const minBytes = 120
	first := map[string]string{}
	also := map[int][]string{} // titles, by the line that they follow
	var above report
	var anchor int
	for i := range p.open() {
		r, ok := reportAt(p, i)
		if !ok || len(r.text) < minBytes {
			continue
		}
		switch title, seen := first[r.text]; {
		case !seen:
			first[r.text], anchor = r.title, i
		case r.text == above.text && (i == above.end || i == above.end+1 && p.text(above.end) == ""):
			also[anchor] = append(also[anchor], r.title)
			p.omit(i, r.end, merged)
		default:
			p.replace(i+1, r.last+1, "[as in "+title+"]")
			anchor = i
		}
		above = r
	}
	for at, titles := range also {
		p.replace(at, at+1, p.text(at)+"\n[also: "+strings.Join(titles, "; ")+"]")
	}
}

func endsReport(s string, atBlank bool) bool {
	return atBlank && s == "" || reportsEnd().MatchString(s) || !strings.HasPrefix(s, pytestDivider) && reportTitle().MatchString(s)
}
