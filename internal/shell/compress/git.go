package compress

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// hunkEnd returns the end of the hunk whose header is line i.
func hunkEnd(p *page, i int) int {
	for i++; p.text(i) != "" && strings.ContainsAny(p.text(i)[:1], ` +-\`); {
		i++
	}
	return i
}

// pinDiffs protects the hunks of a unified diff, whichever program printed it: source code can look like any noise.
func pinDiffs(p *page) {
	for i, s := range p.open() {
		if strings.HasPrefix(s, "@@ -") || strings.HasPrefix(s, "@@@ -") {
			p.pin(i, hunkEnd(p, i))
		}
	}
}

var lockFiles = []string{
	"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "Cargo.lock", "go.sum", "go.work.sum",
	"poetry.lock", "uv.lock", "Pipfile.lock", "Gemfile.lock", "composer.lock", "packages.lock.json", "flake.lock",
}

// trimDiff gives each file one header line, trims the context of hunks, and counts the changes of a lock file.
func trimDiff(p *page) {
	for i, s := range p.open() {
		names, ok := strings.CutPrefix(s, "diff --git a/")
		if !ok {
			continue
		}
		name := names[:max(0, len(names)-len(" b/"))/2]
		unmoved := names == name+" b/"+name
		if unmoved {
			p.lines[i].text = "diff " + name
		}
		// Modes, renames and "Binary files differ" stay.
		for i++; p.isOpen(i) && fileHeader().MatchString(p.text(i)); i++ {
			if repeatsName().MatchString(p.text(i)) {
				p.omit(i, i+1, merged)
			}
		}
		var hunks []int
		end := i
		for ; strings.HasPrefix(p.text(end), "@@ -"); end = hunkEnd(p, end) {
			hunks = append(hunks, end)
		}
		if unmoved && isLockFile(p, name) && foldLockFile(p, i, end) {
			continue
		}
		for _, at := range hunks {
			trimContext(p, at)
		}
	}
}

var (
	fileHeader  = anyOf(`index `, `--- `, `\+\+\+ `, `(?:old|new|new file|deleted file) mode `, `(?:dis)?similarity `, `rename `, `copy `)
	repeatsName = anyOf(`index `, `--- `, `\+\+\+ `)
	hunkHeader  = lazy(`^@@ -(\d+),(\d+) \+(\d+),(\d+) @@(.*)`)
)

// isLockFile reports whether a file is a package manager's, and was not asked for by name.
func isLockFile(p *page, name string) bool {
	name = path.Base(name)
	return slices.Contains(lockFiles, name) && !p.hasArgument(func(arg string) bool { return path.Base(arg) == name })
}

func (p *page) hasArgument(match func(string) bool) bool {
	return slices.ContainsFunc(p.in.Commands, func(argv []string) bool { return slices.ContainsFunc(argv, match) })
}

// foldLockFile counts the changes in [from, to), unless they are few enough to read or hold a conflict.
func foldLockFile(p *page, from, to int) bool {
	const readable = 16
	var counts [256]int
	for _, l := range p.lines[from:to] {
		if strings.HasPrefix(l.text, "+<<<<<<<") {
			return false
		}
		counts[l.text[0]]++
	}
	if counts['+']+counts['-'] <= readable {
		return false
	}
	for i := from; i < to; i++ {
		p.lines[i].omitted = merged
	}
	p.lines[from] = line{text: fmt.Sprintf("[lock file: +%d -%d lines]", counts['+'], counts['-']), pinned: true}
	return true
}

// The unchanged lines kept at each end of a hunk. Git prints three.
var contextLines = [...]int{Lite: 2, Standard: 1, Max: 0}

// trimContext shortens both ends of the hunk at line i, and corrects its header so that line numbers stay right.
func trimContext(p *page, i int) {
	m := hunkHeader().FindStringSubmatch(p.text(i))
	if m == nil || p.hasArgument(func(arg string) bool { return contextFlag().MatchString(arg) }) {
		return
	}
	body := p.lines[i+1 : hunkEnd(p, i)]
	changed := func(l line) bool { return l.text[0] != ' ' }
	before := slices.IndexFunc(body, changed)
	if before < 0 {
		return
	}
	after := 0
	for !changed(body[len(body)-1-after]) {
		after++
	}
	var n [4]int
	for j := range n {
		n[j], _ = strconv.Atoi(m[j+1])
	}
	var counts [256]int
	for _, l := range body {
		counts[l.text[0]]++
	}
	if counts[' ']+counts['-'] != n[1] || counts[' ']+counts['+'] != n[3] { // cut short, or not what it seems
		return
	}
	keep := contextLines[p.in.Level]
	if min(n[1], n[3]) <= before+after { // one side has only context, and an empty range is numbered differently
		keep = max(keep, 1)
	}
	before, after = max(0, before-keep), max(0, after-keep)
	for j := range body {
		if j < before || j >= len(body)-after {
			body[j].omitted = excerpt
		}
	}
	p.lines[i].text = fmt.Sprintf("@@ -%d,%d +%d,%d @@%s", n[0]+before, n[1]-before-after, n[2]+before, n[3]-before-after, m[5])
}

var (
	contextFlag  = anyOf(`-U`, `--unified`, `-W$`, `--function-context$`)
	commitHeader = lazy(`^commit ([0-9a-f]{10})[0-9a-f]{30,54}( \(.*\))?$`)
)

// trimLog puts each commit's header and subject on one line. Messages stay whole, and an author's address is shown once.
func trimLog(p *page) {
	var commits []int
	for i, s := range p.open() {
		if commitHeader().MatchString(s) {
			commits = append(commits, i)
		}
	}
	if len(commits) < 2 { // one commit is looked up for its details
		return
	}
	addresses := map[string]string{}
	for _, i := range commits {
		m := commitHeader().FindStringSubmatch(p.text(i))
		head, at := m[1]+m[2], i+1
		if strings.HasPrefix(p.text(at), "Merge: ") {
			head += " (" + p.text(at) + ")"
			at++
		}
		author, hasAuthor := strings.CutPrefix(p.text(at), "Author: ")
		date, err := time.Parse("Date:   Mon Jan 2 15:04:05 2006 -0700", p.text(at+1))
		subject, hasSubject := strings.CutPrefix(p.text(at+3), "    ")
		if !hasAuthor || err != nil || p.text(at+2) != "" || !hasSubject {
			continue
		}
		if name, address, _ := strings.Cut(author, " <"); addresses[name] == address {
			author = name
		} else {
			addresses[name] = address
		}
		p.replace(i, at+4, fmt.Sprintf("%s %s %s: %s", head, date.Format(time.DateOnly), author, subject))
		for at += 4; p.isOpen(at) && (p.text(at) == "" || strings.HasPrefix(p.text(at), "    ")); at++ {
			if isBlank(p.text(at)) {
				p.omit(at, at+1, merged)
			} else {
				p.pin(at, at+1)
			}
		}
	}
}

// Advice on how to leave a merge or a rebase stays.
var statusHint = anyOf(`  \(use "git (?:add|restore|rm|push|pull|add/rm)\b.*(?:committed|unstage|working directory|commits|branch)\)$`, `no changes added to commit \(`)

func trimStatus(p *page) { omitNoise(p, []rule{{match: statusHint, why: boilerplate}}) }
