package compress

import (
	"fmt"
	"slices"
	"strconv"
)

// Lines that differ only in their numbers may be a program's results. So a template is folded only if its lines
// show that they are a log or a progress report.
var (
	logTime = lazy(`^(?:[\w.-]+ +\| |[\d.:a-f]+ \S+ \S+ )?` + // a Compose service, or an access log's client
		`\[?(?:(?:time|ts|timestamp)="?)?(?:\d[-/\w]+[T :]|[A-Z][a-z]{2} [ \d]\d |I\d{4} )?` +
		`\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[-+]\d\d:?\d\d)?[\]":]? `)
	logLevel = anyOf(`\[?(?:INFO|DEBUG|TRACE)\b`, `\[(?:info|debug|trace)\]`, `npm (?:http|verbose|silly) `)
	step     = anyOf(
		`\W*(?i:processing|(?:down|up)?loading|compiling|building|copying|extracting|fetching|scanning|generating|indexing|installing|waiting):? `,
		`(?:cd \S+ && |ccache |libtool: \w+: +)?\S*\b(?:cc|gcc|[cg]\+\+|clang(?:\+\+)?|nvcc)(?:-\d+)? +(?:\S+ +)*-c `,
		`  (?:CC|CXX|AR|LD) +\S+$`,
	)
	// Test runners print diffs that have no hunk header.
	changedLine = anyOf(`(?:E +|\s*)[-+](?:[^-+]|$)`)
	counter     = lazy(`(?:^|[\s\[(])(\d+)(?:/| of )\d+(?:[\s\]):,.]|$)|^\W*(\d+)%|(?:[#=>█ .-]{8}[\]|] *)(\d+)%`)
)

type family uint8

const (
	logs    family = iota
	alarms         // log lines that report trouble: folded only if equal but for the time
	steps          // lines that name an activity
	counted        // lines with a counter, if it turns out to rise
)

// The least number of lines that is folded. A dozen lines of a log may still be a summary, one for each item.
var minFold = [...]int{logs: 16, alarms: 4, steps: 6, counted: 12}

type template struct {
	family family
	words  string
}

// classify returns the template of a line that may be folded, and the values that fill it.
func classify(s string) (t template, values []string, ok bool) {
	stamp := logTime().compiled().FindString(s)
	switch {
	case changedLine().MatchString(s):
		return t, nil, false
	case stamp != "" || logLevel().MatchString(s):
		sh := shapeOf(s[len(stamp):], false)
		if sh.alarming {
			return template{alarms, s[len(stamp):]}, nil, stamp != ""
		}
		return template{logs, sh.words}, sh.values, sh.wordCount > 1
	case step().MatchString(s):
		t.family = steps
	case counterOf(s) >= 0:
		t.family = counted
	default:
		return t, nil, false
	}
	sh := shapeOf(s, true)
	t.words = sh.words
	return t, sh.values, !sh.alarming && sh.wordCount > 0
}

// counterOf returns the 7 of "7/40" or "7%", or -1.
func counterOf(s string) int {
	if !hasCounterMark(s) {
		return -1
	}
	m := counter().FindStringSubmatch(s)
	if m == nil {
		return -1
	}
	n, _ := strconv.Atoi(m[1] + m[2] + m[3])
	return n
}

// hasCounterMark spares most lines an unanchored search.
func hasCounterMark(s string) bool {
	for i := 1; i < len(s); i++ {
		if isDigit(s[i-1]) && (s[i] == '/' || s[i] == '%' || s[i:min(i+4, len(s))] == " of ") {
			return true
		}
	}
	return false
}

// foldTemplates keeps the first and last line of each template, and those that stand out.
func foldTemplates(p *page) {
	type group struct {
		lines  []int
		values [][]string
	}
	groups := map[template]*group{}
	routine := make([]bool, len(p.lines)+1)
	for i, s := range p.open() {
		t, values, ok := classify(s)
		if !ok {
			continue
		}
		if groups[t] == nil {
			groups[t] = &group{}
		}
		g := groups[t]
		g.lines, g.values = append(g.lines, i), append(g.values, values)
		routine[i] = true
	}
	for t, g := range groups {
		if len(g.lines) < minFold[t.family] || t.family == counted && !rises(p, g.lines) {
			continue
		}
		odd := oddRows(g.values)
		folded := 0
		for n, i := range g.lines[:len(g.lines)-1] {
			// What comes next may be about this line: its details, or the failure of its step.
			next := p.text(i + 1)
			explained := !routine[i+1] && (indent(next) > indent(p.text(i)) && p.isOpen(i+1) || shapeOf(next, true).alarming && t.family != logs)
			if n > 0 && !odd[n] && !explained {
				p.omit(i, i+1, merged)
				folded++
			}
		}
		if folded > 0 {
			p.lines[g.lines[0]].text += fmt.Sprintf(" [+%d similar]", folded)
		}
	}
}

// rises tells a counter from a score such as "7/10". It may start again, as in a new epoch.
func rises(p *page, lines []int) bool {
	up, last := 0, -1
	for _, i := range lines {
		n := counterOf(p.text(i))
		if n > last {
			up++
		}
		last = n
	}
	return up*10 >= len(lines)*8
}

// oddRows finds the rows with a rare value in a column that hardly varies, or a number far above the others.
func oddRows(rows [][]string) []bool {
	odd := make([]bool, len(rows))
	rare := max(1, len(rows)/10)
	for column := range rows[0] {
		counts := map[string]int{}
		var numbers []float64
		commonest := 0
		for _, row := range rows {
			counts[row[column]]++
			commonest = max(commonest, counts[row[column]])
			if x, err := strconv.ParseFloat(row[column], 64); err == nil {
				numbers = append(numbers, x)
			}
		}
		limit := 0.0
		if len(numbers) == len(rows) {
			limit = 5 * slices.Sorted(slices.Values(numbers))[len(rows)-1-rare]
		}
		for n, row := range rows {
			if len(rows)-commonest <= 2*rare && counts[row[column]] <= rare || limit > 0 && numbers[n] > limit {
				odd[n] = true
			}
		}
	}
	return odd
}
