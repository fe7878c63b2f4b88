package compress

import "strings"

var (
	// "place: message". A bare "file:line:" needs a severity, as tracebacks and test logs look the same.
	placeFirst = capturing(
		`([^\s:]*[A-Za-z](?::\d+:\d+|\(\d+,\d+\)))(?::| -) (\S.*)`,
		`([^\s:]+:\d+): ((?:error|warning|note): .*)`,
		`(\[(?:ERROR|WARNING)\] )(\S+:\[\d+,\d+\]) (\S.*)`,
	)
	// rustc and ruff put the place under the message.
	placeBelow     = lazy(`^ *--> (\S.*:\d+:\d+)$`)
	continuesBlock = anyOf(`\d+ +[-+~|]`, `\.\.\.$`, `-{20,}$`, `(?:help|note|info): `)
	isNote         = anyOf(`[^\s:]+:\d+(?::\d+)?: note: `, `\[(?:ERROR|WARNING)\]   `)

	sourceLine  = anyOf(` *\d+ +\|`, `\.\.\.$`)
	addedLine   = anyOf(` *\d+ +[+~](?: |$)`)
	removedLine = anyOf(` *\d+ +-(?: |$)`)
	markLine    = anyOf(` +\|`)
	caretLine   = anyOf(`\s*[~^][~^ ]*$`)
)

// A diagnostic is a compiler's or linter's message, with the lines under it.
type diagnostic struct {
	place, message   string
	start, body, end int
}

// diagnosticAt reads the diagnostic that starts at line i.
func diagnosticAt(p *page, i int) (d diagnostic, ok bool) {
	s := p.text(i)
	if s == "" || indent(s) > 0 {
		return d, false
	}
	if m := placeBelow().FindStringSubmatch(p.text(i + 1)); m != nil {
		d = diagnostic{place: m[1], message: s, start: i, body: i + 2, end: i + 2}
		for p.isOpen(d.end) && (indent(p.text(d.end)) > 0 || continuesBlock().MatchString(p.text(d.end))) {
			d.end++
		}
		return d, p.isOpen(i + 1)
	}
	m := placeFirst().FindStringSubmatch(s)
	if m == nil {
		return d, false
	}
	d = diagnostic{place: m[1] + m[3] + m[6], message: m[5] + m[2] + m[4] + m[7], start: i, body: i + 1}
	for d.end = wrappedEnd(p, d.body); d.end < len(p.lines) && !p.lines[d.end].pinned; d.end++ {
		switch s := p.text(d.end); {
		case indent(s) > 0, sourceLine().MatchString(s), caretLine().MatchString(s), isNote().MatchString(s):
		case caretLine().MatchString(p.text(d.end+1)) && !placeFirst().MatchString(s):
		case s == "" && caretLine().MatchString(p.text(d.end+2)):
		default:
			return d, true
		}
	}
	return d, true
}

// wrappedEnd returns the end of a message that goes on at line i, as mypy wraps one above its excerpt.
func wrappedEnd(p *page, i int) int {
	const maxWrapped = 20
	for end := i; end < i+maxWrapped && p.isOpen(end) && p.text(end) != "" && !placeFirst().MatchString(p.text(end)); end++ {
		if indent(p.text(end)) > 0 {
			if caretLine().MatchString(p.text(end + 1)) {
				return end
			}
			break
		}
	}
	return i
}

func (d diagnostic) hasPlaceBelow() bool { return d.body == d.start+2 }

func (d diagnostic) isSevere() bool {
	return strings.HasPrefix(strings.TrimPrefix(d.message, "fatal "), "error")
}

// A role says what a line under a diagnostic holds.
type role uint8

const (
	remark  role = iota // what the tool says: a label, a note, or anything unknown
	marks               // carets and bars alone
	context             // source with no mark under it
	marked              // source with a mark under it
	fix                 // source as the tool would change it
)

func (d diagnostic) role(p *page, i int) role {
	s, next := p.text(i), p.text(i+1)
	switch {
	case strings.Trim(s, " \t|^~_+-") == "":
		return marks
	case addedLine().MatchString(s):
		return fix
	case removedLine().MatchString(s), d.hasPlaceBelow() && strings.HasPrefix(s[indent(s):], "- "):
		return context
	case sourceLine().MatchString(s):
		if markLine().MatchString(next) && strings.TrimSpace(next) != "|" || strings.Contains(s, " | /") {
			return marked
		}
		return context
	case caretLine().MatchString(next):
		return marked
	}
	return remark
}

// identity is all that a diagnostic says apart from its place and the code there.
func (d diagnostic) identity(p *page) string {
	var b strings.Builder
	b.WriteString(d.message)
	for i := d.body; i < d.end; i++ {
		if p.isOpen(i) && d.role(p, i) == remark {
			b.WriteString("\n" + strings.TrimLeft(strings.TrimPrefix(p.text(i), d.place+":"), " |^~_"))
		}
	}
	return b.String()
}

// trimExcerpt cuts the quoted source down to the lines that are marked, and at higher levels drops those too.
// Remarks always stay, and so do the changes that rustc suggests, since its "help" may be only their caption.
func (d diagnostic) trimExcerpt(p *page) {
	quote := p.in.Level == Lite || p.in.Level == Standard && d.isSevere()
	suggests := d.isSevere() || strings.HasPrefix(d.message, "warning")
	roles := make([]role, d.end-d.body+1)
	// Carets repeat the column in the place, so they stay only to lead to a label.
	labelled := false
	for i := d.body; i < d.end; i++ {
		roles[i-d.body] = d.role(p, i)
		labelled = labelled || roles[i-d.body] == remark && markLine().MatchString(p.text(i)) && !strings.Contains(p.text(i), "^")
	}
	inHelp := false
	for i := d.body; i < d.end; i++ {
		inHelp = inHelp || strings.HasPrefix(p.text(i), "help: ")
		keep := false
		switch roles[i-d.body] {
		case remark:
			keep = true
		case marks:
			keep = quote && labelled && strings.Trim(p.text(i), " |") != ""
		case marked:
			keep = quote || inHelp && suggests
		case fix:
			keep = suggests
		case context:
			keep = inHelp && suggests && removedLine().MatchString(p.text(i))
		}
		if !keep {
			p.omit(i, i+1, excerpt)
		}
	}
}

var (
	framedSource = anyOf(` *>? *\d+ ?\|(?: |$)`)
	framedCaret  = anyOf(` +\|[ \t]+\^+$`)
)

// trimCodeFrames keeps the marked line of the excerpts that Jest, Vitest and Babel print.
func trimCodeFrames(p *page) {
	for i, s := range p.open() {
		if !framedCaret().MatchString(s) || !framedSource().MatchString(p.text(i-1)) {
			continue
		}
		for j := i - 2; p.isOpen(j) && framedSource().MatchString(p.text(j)); j-- {
			p.omit(j, j+1, excerpt)
		}
		for j := i + 1; p.isOpen(j) && framedSource().MatchString(p.text(j)) && !markLine().MatchString(p.text(j+1)); j++ {
			p.omit(j, j+1, excerpt)
		}
	}
}
