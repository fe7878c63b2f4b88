package savings

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var noon = time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)

// words returns a text of n tokens.
func words(word string, n int) string { return strings.Repeat(" "+word, n) }

var file, edited = words("file", 1000), words("edit", 1000)

func read(caller, text string, form Form, shown int) Call {
	answer := text
	if form != Whole {
		answer = words("view", shown)
	}
	return Call{Tool: "ctx_read", Caller: caller, Text: answer, Sources: []Source{{Kind: FromFile, Key: "/private/path.go", Text: text, Shown: answer, Form: form}}}
}

func run(line, output, shown string) Call {
	return Call{Tool: "shell", Request: line, Text: shown, Sources: []Source{{Kind: FromCommand, Key: line, Program: "go", Text: output, Shown: shown, Form: Compressed}}}
}

func raw(line string, tokens int64) Call {
	return Call{Tool: "shell", Request: line, Unchanged: tokens * bytesPerToken, Sources: []Source{{Kind: FromCommand, Key: line, Program: "go", Form: Whole}}}
}

func record(t interface{ Fatal(...any) }, l Ledger, at time.Time, calls ...Call) {
	for _, call := range calls {
		if err := l.Add(at, call); err != nil {
			t.Fatal(err)
		}
	}
}

func total(t interface{ Fatal(...any) }, l Ledger) (sums Sums) {
	totals, err := l.Totals()
	if err != nil {
		t.Fatal(err)
	}
	for _, q := range totals.Quarters {
		sums.Add(&q.Sums)
	}
	return sums
}

func TestRules(t *testing.T) {
	view, full, stub, lines := read("a", file, Compressed, 100), read("a", file, Whole, 0), read("a", file, Known, 13), read("a", file, Part, 50)
	test, short := run("go test", file, words("ok", 100)), words("ok", 100)
	for _, c := range []struct {
		name  string
		calls []Call
		net   int64
	}{
		{"a view", []Call{view}, 900},
		{"a view, then the file", []Call{view, full}, -100},
		{"a view, some lines, then the file", []Call{view, lines, full, full}, -100},
		{"a view twice", []Call{view, view}, 800},
		{"a view after the file", []Call{full, view}, 0},
		{"a view after a bounce", []Call{view, full, view}, -100},
		{"ten ranges", []Call{lines, lines, lines, lines, lines, lines, lines, lines, lines, lines}, 0},
		{"a view and two ranges", []Call{view, lines, lines}, 800},
		{"a stub", []Call{full, stub}, 987},
		{"three stubs", []Call{full, stub, stub, stub}, 987},
		{"a stub, then the text after all", []Call{full, stub, full}, -13},
		{"a stub for text that was never sent", []Call{stub}, 0},
		{"a stub for text that another was sent", []Call{read("b", file, Whole, 0), stub}, 0},
		{"a delta", []Call{full, read("a", edited, Known, 30)}, 970},
		{"two callers", []Call{view, read("b", file, Compressed, 100)}, 1800},
		{"two versions", []Call{view, read("a", edited, Compressed, 100)}, 1800},
		{"a view longer than its file", []Call{read("a", file, Compressed, 1100)}, -100},
		{"a file longer than a client shows", []Call{read("a", words("file", 90_000), Compressed, 100)}, maxBaseline - 100},
		{"a command twice", []Call{test, test}, 1800},
		{"output longer than a client shows", []Call{run("go test", words("file", 90_000), short)}, maxCommandBytes/5 - 100},
		{"a command, then raw", []Call{test, raw("go test", 1000)}, -100},
		{"a command, then another raw", []Call{test, raw("go vet", 1000)}, 900},
		{"a search", []Call{{Text: short, Sources: []Source{{Kind: FromSearch, Text: words("line", 80), Shown: short}}}}, -20},
		{"compose", []Call{{Tool: "ctx_compose", Text: file}}, 0},
		{"the tool list", []Call{{Tool: ToolList, Overhead: file}, view}, -100},
	} {
		l := In(t.TempDir())
		record(t, l, noon, c.calls...)
		if s := total(t, l); s.Net() != c.net || s.Calls+s.Connections != int64(len(c.calls)) {
			t.Errorf("%s: net %d, want %d: %+v", c.name, s.Net(), c.net, s)
		}
	}
}

func TestALaterRawRunIsNoBounce(t *testing.T) {
	l := In(t.TempDir())
	record(t, l, noon, run("go test", file, words("ok", 100)))
	record(t, l, noon.Add(rerunWindow+time.Second), raw("go test", 1000))
	if s := total(t, l); s.Net() != 900 || s.Estimates != 1 {
		t.Errorf("%+v", s)
	}
}

func TestNoOrderOfReadsCreditsAFileTwice(t *testing.T) {
	l := In(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		if err := l.Reset(); err != nil {
			t.Fatal(err)
		}
		for _, form := range rapid.SliceOfN(rapid.SampledFrom([]Form{Whole, Compressed, Part, Known}), 1, 8).Draw(t, "forms") {
			record(t, l, noon, read("a", file, form, rapid.IntRange(1, 600).Draw(t, "shown")))
		}
		if s := total(t, l); s.Net() >= 1000 || s.Without() < 0 {
			t.Fatalf("%+v", s)
		}
	})
}

func TestNoFileHoldsAPathAQueryOrContent(t *testing.T) {
	l := In(t.TempDir())
	record(t, l, noon, read("private caller", words("private", 100), Compressed, 10), run("go test ./private", words("private", 100), "private"))
	if _, err := l.Recount(); err != nil {
		t.Fatal(err)
	}
	names, _ := os.ReadDir(l.dir)
	for _, name := range names {
		data, _ := os.ReadFile(l.path(name.Name()))
		if info, _ := name.Info(); strings.Contains(string(data), "private") || info.Mode().Perm() != 0o600 {
			t.Errorf("%s leaks, or has mode %v", name.Name(), info.Mode())
		}
	}
	if got := fmt.Sprint(names); !strings.Contains(got, eventsName) || !strings.Contains(got, accountsName) {
		t.Errorf("checked only %s", got)
	}
}
