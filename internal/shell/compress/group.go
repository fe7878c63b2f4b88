package compress

import (
	"slices"
	"strconv"
	"strings"
)

var (
	// What gcc prints above a diagnostic.
	enclosing = anyOf(`\S+: (?:In (?:member )?function|At top level)`, `In file included from `, ` +from \S+:\d+[,:]$`)
	// Places are relative to a folder, and these lines change it.
	changesFolder = anyOf(`\S+: (?:Entering|Leaving) directory `, `> \S+@\S+ `)
	particular    = lazy("`[^`]+`|‘[^’]+’|\\(\\d+ > \\d+\\)")
)

// A group is the first of the diagnostics that say the same, and the places of the others.
type group struct {
	last   int // the first one's last line
	places []string
}

// A ledger holds the diagnostics seen in one folder.
type ledger struct {
	groups map[string]*group  // by identity
	places map[[2]string]bool // identity and place
	// kinds maps a masked message to its masked identity, or to "" once it has had two.
	kinds map[string]string
}

func newLedger() ledger {
	return ledger{map[string]*group{}, map[[2]string]bool{}, map[string]string{}}
}

// groupDiagnostics shows each distinct diagnostic once, followed by the other places that have it.
func groupDiagnostics(p *page) {
	var groups []*group
	seen := newLedger()
	var above []int // "In function" lines, needed only if a diagnostic under them stays
	for i := 0; i < len(p.lines); i++ {
		if !p.isOpen(i) {
			continue
		}
		d, ok := diagnosticAt(p, i)
		switch s := p.text(i); {
		case ok:
			verdict := duplicate
			if g := seen.add(p, d); g != nil {
				groups, verdict = append(groups, g), shown
			}
			for _, at := range above {
				p.lines[at].omitted = verdict
			}
			if verdict == shown {
				above = nil
			}
			i = d.end - 1
		case changesFolder().MatchString(s):
			seen, above = newLedger(), nil
		case !enclosing().MatchString(s):
			above = nil
		case len(above) > 0 && above[len(above)-1] == i-1 && len(above) < maxEnclosing:
			above = append(above, i)
		default:
			above = []int{i}
		}
	}
	for _, g := range groups {
		if g.places != nil {
			p.lines[g.last].text += "\n  also at " + strings.Join(g.places, " ")
		}
	}
}

// maxEnclosing bounds the lines revisited for each diagnostic.
const maxEnclosing = 32

// add shortens a diagnostic by what was said before. It returns its group if that is new.
func (l ledger) add(p *page, d diagnostic) *group {
	id := d.identity(p)
	repeated := l.places[[2]string{id, d.place}]
	l.places[[2]string{id, d.place}] = true
	if g := l.groups[id]; g != nil {
		p.omit(d.start, d.end, duplicate)
		if !repeated {
			g.places = append(g.places, d.place)
		}
		return nil
	}
	switch {
	case !l.knowsKind(d.message, id) || d.isSevere() || !d.hasPlaceBelow() && wrappedEnd(p, d.body) > d.body:
		d.trimExcerpt(p)
	case d.hasPlaceBelow():
		p.replace(d.start, d.body, d.place+": "+d.message)
		fallthrough
	default:
		p.omit(d.body, d.end, excerpt)
	}
	p.pin(d.start, d.end)
	g := &group{last: d.end - 1}
	for p.lines[g.last].omitted != shown {
		g.last--
	}
	l.groups[id] = g
	return g
}

// knowsKind reports whether a diagnostic differs from all earlier ones like it only in the names that its message
// quotes. Then its first line says all that is new, and the first one's excerpt and remarks serve for it too.
func (l ledger) knowsKind(message, identity string) bool {
	const maxNames = 4
	var pairs []string
	for n, name := range particular().compiled().FindAllString(message, maxNames) {
		mask := "\x00" + strconv.Itoa(n)
		pairs = append(pairs, name, mask, "`_"+name[1:], mask) // rustc suggests `_name` for an unused one
	}
	kind := strings.NewReplacer(pairs...).Replace(identity)
	message, _, _ = strings.Cut(kind, "\n")
	earlier, seen := l.kinds[message]
	if seen && earlier != kind {
		kind = ""
	}
	l.kinds[message] = kind
	return seen && kind != ""
}

var (
	lintRow = lazy(`^ +(\d+:\d+) +((?:error|warning) .*)`)
	// The gaps after the severity and before the rule's name.
	padding = lazy(`\b  +| {3,}`)
)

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
