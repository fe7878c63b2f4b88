package savings

import (
	"bytes"
	"cmp"
	"time"
)

const (
	// A command that is run raw later than this is taken for a new run, and not a bounce.
	rerunWindow = 15 * time.Minute
	// A file that is sent whole again later than this is not reported as a repeat.
	repeatWindow = time.Hour
)

// rules turn an event that saves nothing into what its sources have earned.
type rules struct {
	accounts
	event *Event
}

func (r *rules) apply(s measured) {
	switch s.Kind {
	case FromFile:
		r.file(s)
	case FromCommand:
		r.command(s)
	case FromSearch:
		r.event.Baseline += s.plain - s.shown
	case FromHandle:
		if link := r.get(key("handle", s.Key)).Link; link != 0 {
			r.takeBack(r.get(link), s)
		}
	}
}

// version is the account of one caller and one content, under whatever name.
func (r *rules) version(s measured) *account { return r.get(key("version", s.caller) ^ s.content) }

// file credits each version once, and takes back as much as later reads deliver.
func (r *rules) file(s measured) {
	r.event.Files++
	version := r.version(s)
	switch s.Form {
	case Whole:
		if version.Whole && r.recent(version, repeatWindow) {
			r.event.Repeated += s.shown
			r.event.Rereads++
		}
		r.event.Baseline += min(s.plain-s.shown, 0) // a header, or anchors
		r.takeBack(version, s)
		version.Whole = true
		path := r.get(key("path", s.caller, s.Key))
		path.Whole, path.Used = true, r.now
	case Known:
		r.event.Stubs++
		if !version.Credited && s.caller != "" && r.get(key("path", s.caller, s.Key)).Whole {
			r.credit(version, s)
		}
	case Compressed:
		if version.Credited || version.Whole {
			r.takeBack(version, s)
			r.link(version, s)
		} else {
			r.credit(version, s)
		}
	case Part:
		r.takeBack(version, s)
	}
	version.Used = r.now
}

// command credits every run, since each would have printed its output. The accounts
// have no caller: an agent runs a command in its shell, and opens the handle over MCP.
func (r *rules) command(s measured) {
	r.event.Commands++
	r.event.Program = cmp.Or(r.event.Program, s.Program)
	line := r.get(key("command", s.Key))
	switch {
	case s.Form == Whole:
		if r.event.Raw++; line.Link != 0 && r.recent(line, rerunWindow) {
			r.takeBack(r.get(line.Link), s)
		}
	case s.Text == s.Shown: // this run left nothing out, so a raw one cannot be after more
		line.Link = 0
	default:
		output := r.get(key("output") ^ s.content)
		r.credit(output, s)
		copy(output.Program[:], s.Program)
		output.Used, line.Used, line.Link = r.now, r.now, output.Key
	}
}

func (r *rules) recent(a *account, window time.Duration) bool {
	return r.now-a.Used <= int64(window.Seconds())
}

func (r *rules) credit(a *account, s measured) {
	r.event.Baseline += s.plain - s.shown
	a.Credited, a.Open, a.Spent = true, int32(s.plain), int32(s.shown)
	r.link(a, s)
}

// link makes the answer's handles lead to the credit that opening them undoes.
func (r *rules) link(a *account, s measured) {
	for _, name := range s.handles() {
		handle := r.get(key("handle", name))
		handle.Used, handle.Link = r.now, a.Key
	}
}

// takeBack undoes as much of a credit as the caller has now been sent after all.
// When all of it is gone, the short answer remains as a loss.
func (r *rules) takeBack(a *account, s measured) {
	taken := int64(a.Open)
	if s.Form != Whole {
		taken = min(taken, s.shown)
	}
	if taken <= 0 {
		return
	}
	r.event.Bounce += taken
	r.event.Program = cmp.Or(r.event.Program, string(bytes.TrimRight(a.Program[:], "\x00")))
	if a.Open -= int32(taken); a.Open == 0 {
		r.event.Wasted += int64(a.Spent)
	}
}
