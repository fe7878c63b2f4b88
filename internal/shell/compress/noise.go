package compress

import (
	"slices"
	"strings"
)

// A rule names lines that carry nothing to act on.
type rule struct {
	match func() patterns
	why   reason
	// block takes the lines indented under the match too.
	block bool
	// items takes the lines that follow too, as long as they match it.
	items func() patterns
	// onSuccess spares the line in a run that failed, where it may be a clue.
	onSuccess bool
	// heading keeps the line if anything is left between it and the rule's next match.
	heading bool
}

func progressLines(exprs ...string) rule    { return rule{match: anyOf(exprs...), why: progress} }
func boilerplateLines(exprs ...string) rule { return rule{match: anyOf(exprs...), why: boilerplate} }
func headings(exprs ...string) rule {
	return rule{match: anyOf(exprs...), why: progress, heading: true}
}

func omitNoise(p *page, rules []rule) {
	for _, r := range rules {
		if r.heading || r.onSuccess && p.in.Exit != 0 {
			continue
		}
		for i, s := range p.open() {
			if !r.match().MatchString(s) {
				continue
			}
			end := i + 1
			if r.block {
				end = p.blockEnd(i)
			}
			for r.items != nil && p.isOpen(end) && r.items().MatchString(p.text(end)) {
				end++
			}
			p.omit(i, end, r.why)
		}
	}
}

// omitEmptyHeadings runs last, when it is known what is left under each heading.
func omitEmptyHeadings(p *page, rules []rule) {
	for _, r := range rules {
		if !r.heading {
			continue
		}
		empty := true
		for i, l := range slices.Backward(p.lines) {
			switch {
			case l.omitted != shown || isBlank(l.text):
			case !r.match().MatchString(l.text):
				empty = false
			case empty && (p.in.Exit == 0 || i < len(p.lines)-1): // a failed run's last step may be the cause
				p.omit(i, i+1, r.why)
			default:
				empty = true
			}
		}
	}
}

// hoist prints once what neighbouring lines have in common. Split returns that part, or "", and the rest.
func hoist(p *page, split func(string) (common, rest string)) {
	const minRun = 3
	for i, s := range p.open() {
		common, rest := split(s)
		if common == "" {
			continue
		}
		rests, separator := []string{rest}, " "
		for j := i + 1; p.isOpen(j); j++ {
			next, rest := split(p.text(j))
			if next != common {
				break
			}
			rests = append(rests, rest)
		}
		if len(rests) < minRun {
			continue
		}
		if strings.ContainsAny(strings.Join(rests, ""), " \t") {
			separator = "\n  "
		}
		p.replace(i, i+len(rests), common+":"+separator+strings.Join(rests, separator))
	}
}

// groupPaths lists the files of a folder after its name.
func groupPaths(p *page) {
	hoist(p, func(s string) (string, string) {
		if strings.ContainsAny(s, ":\t") { // an error message, or columns
			return "", ""
		}
		cut := strings.LastIndexByte(strings.TrimSuffix(s, "/"), '/') + 1
		return s[:cut], s[cut:]
	})
}

var longListing = lazy(`^([-dl][-rwxsStT]{9}[.+@]? +\d+ \S+ +\S+) +(\d\S*) (\S+ +\d+ +[\d:]+) (.+)`)

// groupLongListing prints the mode and owner of `ls -l` once for each run of files, and the date too if it is shared.
func groupLongListing(p *page) {
	for _, dateShared := range []bool{true, false} {
		hoist(p, func(s string) (string, string) {
			switch m := longListing().FindStringSubmatch(s); {
			case m == nil:
				return "", ""
			case dateShared:
				return m[1] + " " + m[3], m[2] + " " + m[4]
			default:
				return m[1], m[2] + " " + m[3] + " " + m[4]
			}
		})
	}
}
