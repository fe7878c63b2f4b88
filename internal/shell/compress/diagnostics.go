package compress

import (
	"slices"
	"strings"
)

var (
	// "place: message". A bare "file:line:" needs a severity, as tracebacks and test logs look the same.
	placeFirst = anyOf(
		`([^\s:]*[A-Za-z](?::\d+:\d+|\(\d+,\d+\)))(?::| -) (\S.*)`,
		`([^\s:]+:\d+): ((?:error|warning|note): .*)`,
		`(\[(?:ERROR|WARNING)\] )(\S+:\[\d+,\d+\]) (\S.*)`,
	)
	// rustc and ruff put the place under the message.
	placeBelow = lazy(`^ *--> (\S.*:\d+:\d+)$`)
	// What gcc prints above a diagnostic.
	enclosing = anyOf(`\S+: (?:In (?:member )?function|At top level)`, `In file included from `, ` +from \S+:\d+[,:]$`)

	sourceLine  = anyOf(` *\d+ \|`, `\.\.\.$`)
	fixLine     = anyOf(` *\d* [-+~](?: |$)`)
	markLine    = anyOf(` +\|`)
	caretLine   = anyOf(`\s*[~^]+\s*$`)
	severeWords = anyOf(`(?:fatal )?error`)
)

// A diagnostic is a compiler's or linter's message, with the lines under it.
type diagnostic struct {
	place, message string
	body, end      int
}

// diagnosticAt reads the diagnostic that starts at line i.
func diagnosticAt(p *page, i int) (d diagnostic, ok bool) {
	s := p.text(i)
	if s == "" || indent(s) > 0 {
		return d, false
	}
	if m := placeBelow().FindStringSubmatch(p.text(i + 1)); m != nil {
		d = diagnostic{place: m[1], message: s, body: i + 2, end: i + 2}
		for p.text(d.end) != "" && !p.lines[d.end].pinned && (indent(p.text(d.end)) > 0 || continuesBlock().MatchString(p.text(d.end))) {
			d.end++
		}
		return d, true
	}
	m := placeFirst().FindStringSubmatch(s)
	if m == nil {
		return d, false
	}
	d = diagnostic{place: m[1] + m[3] + m[6], message: m[5] + m[2] + m[4] + m[7], body: i + 1, end: i + 1}
	for d.end < len(p.lines) && !p.lines[d.end].pinned {
		s := p.text(d.end)
		switch {
		case indent(s) > 0, sourceLine().MatchString(s), isNote().MatchString(s):
			d.end++
		case caretLine().MatchString(p.text(d.end+1)) && !placeFirst().MatchString(s):
			d.end += 2
		case s == "" && caretLine().MatchString(p.text(d.end+2)):
			d.end++
		default:
			return d, true
		}
	}
	return d, true
}

var (
	continuesBlock = anyOf(`\d+ [-+~|]`, `\.\.\.$`, `(?:help|note|info): `)
	isNote         = anyOf(`[^\s:]+:\d+(?::\d+)?: note: `, `\[(?:ERROR|WARNING)\]   `)
	// Places are relative to a folder, and these lines change it.
	changesFolder = anyOf(`\S+: (?:Entering|Leaving) directory `, `> \S+@\S+ `)
)

// isQuoted reports whether line i is source code, rather than something the tool says about it.
func isQuoted(p *page, i int) bool {
	s := p.text(i)
	return sourceLine().MatchString(s) || fixLine().MatchString(s) && s[indent(s)] >= '0' || caretLine().MatchString(p.text(i+1))
}

// identity is all that a diagnostic says apart from its place and the code there.
func (d diagnostic) identity(p *page) string {
	var b strings.Builder
	b.WriteString(d.message)
	for i := d.body; i < d.end; i++ {
		if s := p.text(i); p.isOpen(i) && !isQuoted(p, i) && !isRemovedByFix(p, d, i) && !isOnlyMarks(s) {
			b.WriteString("\n" + strings.TrimLeft(s, " |^~_"))
		}
	}
	return b.String()
}

// isRemovedByFix recognises ruff's unnumbered "- old" lines.
func isRemovedByFix(p *page, d diagnostic, i int) bool {
	return placeBelow().MatchString(p.text(d.body-1)) && fixLine().MatchString(p.text(i))
}

func isOnlyMarks(s string) bool { return strings.Trim(s, " \t|^~_+-") == "" }

// groupDiagnostics shows each distinct diagnostic once, followed by the other places that have it.
func groupDiagnostics(p *page) {
	type group struct {
		last   int // the first one's last line
		places []string
	}
	var groups []*group
	byIdentity, seen := map[string]*group{}, map[[2]string]bool{}
	var above []int // "In function" lines, needed only if a diagnostic under them stays
	for i := 0; i < len(p.lines); i++ {
		if !p.isOpen(i) {
			continue
		}
		d, ok := diagnosticAt(p, i)
		if !ok {
			switch s := p.text(i); {
			case !enclosing().MatchString(s):
				above = nil
				if changesFolder().MatchString(s) {
					byIdentity, seen = map[string]*group{}, map[[2]string]bool{}
				}
			case len(above) > 0 && above[len(above)-1] == i-1:
				above = append(above, i)
			default:
				above = []int{i}
			}
			continue
		}
		id := d.identity(p)
		g, verdict := byIdentity[id], duplicate
		if g == nil {
			trimExcerpt(p, d)
			g, verdict = &group{last: d.end - 1}, shown
			for p.lines[g.last].omitted != shown {
				g.last--
			}
			byIdentity[id], groups = g, append(groups, g)
			p.pin(i, d.end)
		} else {
			p.omit(i, d.end, duplicate)
			if !seen[[2]string{id, d.place}] {
				g.places = append(g.places, d.place)
			}
		}
		seen[[2]string{id, d.place}] = true
		for _, at := range above {
			p.lines[at].omitted = verdict
		}
		if verdict == shown {
			above = nil
		}
		i = d.end - 1
	}
	for _, g := range groups {
		if g.places != nil {
			p.lines[g.last].text += "\n  also at " + strings.Join(g.places, " ")
		}
	}
}

// trimExcerpt cuts the quoted source down to the lines that are marked, and at higher levels drops those too.
// Labels and notes always stay, and so do the fixes suggested for an error.
func trimExcerpt(p *page, d diagnostic) {
	severe := severeWords().MatchString(d.message)
	quote := p.in.Level == Lite || p.in.Level == Standard && severe
	inHelp := false
	for i := d.body; i < d.end; i++ {
		s, next := p.text(i), p.text(i+1)
		inHelp = inHelp || strings.HasPrefix(s, "help: ")
		keep := true
		switch {
		case strings.TrimSpace(s) == "|":
			keep = false
		case inHelp:
			keep = severe || !isQuoted(p, i) && !isRemovedByFix(p, d, i) && !isOnlyMarks(s)
		case sourceLine().MatchString(s):
			marked := markLine().MatchString(next) && strings.TrimSpace(next) != "|"
			keep = quote && (marked || strings.Contains(s, " | /") || strings.Contains(s, " | |"))
		case isQuoted(p, i) || isOnlyMarks(s):
			keep = quote && s != ""
		}
		if !keep {
			p.omit(i, i+1, excerpt)
		}
	}
}

var lintRow = lazy(`^ +(\d+:\d+) +((?:error|warning) .*)`)

// mergeLintRows joins the rows with the same message in each of ESLint's tables, and drops their padding.
func mergeLintRows(p *page) {
	for i := range p.open() {
		var messages []string
		places := map[string][]string{}
		end := i
		for ; p.isOpen(end); end++ {
			m := lintRow().FindStringSubmatch(p.text(end))
			if m == nil {
				break
			}
			message := padding().ReplaceAllString(m[2], " ")
			if places[message] == nil {
				messages = append(messages, message)
			}
			places[message] = append(places[message], m[1])
		}
		for j, message := range messages {
			messages[j] = strings.Join(slices.Concat([]string{""}, places[message], []string{message}), " ")
		}
		if end > i {
			p.replace(i, end, strings.Join(messages, "\n"))
		}
	}
}

// The gaps after the severity and before the rule's name.
var padding = lazy(`\b  +| {3,}`)
