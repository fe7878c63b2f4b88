package readers

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/leanctx/lean-ctx/internal/anchor"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

var cuttingModes = []string{"auto", "map", "signatures", "aggressive", "entropy", "task"}

// checkAccount makes sure that a view's lines and gaps are the file's lines, each once and in order.
func checkAccount(t testing.TB, f *File, view View) {
	t.Helper()
	lines := strings.Split(strings.TrimSuffix(view.Text, "\n"), "\n")[1:]
	next := 1
	for _, line := range lines {
		for view.Mode == Task && next <= f.Lines() && f.blank(next) {
			next++
		}
		switch {
		case strings.HasPrefix(line, "(mode="):
		case IsGap(line):
			ranges, err := ParseRanges(line[strings.LastIndexByte(line, ' '):])
			if err != nil || ranges[0].First != next {
				t.Fatalf("%s: %q comes at line %d", view.Mode, line, next)
			}
			next = ranges[0].Last + 1
		default:
			want := Cut(f.line(next), maxCodeRunes)
			if view.Mode == Task {
				want = strconv.Itoa(next) + " " + want
			}
			if strings.TrimSpace(line) != strings.TrimSpace(want) {
				t.Fatalf("%s: line %d is %q, want %q", view.Mode, next, line, want)
			}
			next++
		}
	}
	for next <= f.Lines() && f.blank(next) {
		next++
	}
	if next != f.Lines()+1 {
		t.Fatalf("%s accounts for %d of %d lines", view.Mode, next-1, f.Lines())
	}
}

func TestLossyViewsKeepSignaturesAndMarkTheRest(t *testing.T) {
	f := inMemory("steps.go", longSource(40))
	for _, mode := range []string{"aggressive", "entropy"} {
		view := read(t, newReader(t, ""), f, mode)
		checkAccount(t, f, view)
		for i := range 40 {
			wantParts(t, view.Text, fmt.Sprintf("\nfunc Step%d(rows []int) (total int, err error) {\n", i))
		}
		if cost := tokens.Count(view.Text); cost*100 > 65*f.Tokens() {
			t.Errorf("%s keeps %d of %d tokens", mode, cost, f.Tokens())
		}
		wantParts(t, view.Text, "!a row is below 33")
		protected := read(t, newReader(t, ""), f, mode, func(q *Request) { q.Protect, q.Aggressiveness = []string{"below 33"}, 0.9 })
		wantParts(t, protected.Text, "a row is below 33", "!total += row")
	}
}

func TestViewsAccountForEveryLine(t *testing.T) {
	pieces := []string{"", "  ", "func f() {", "func lease() {", "}", "\tx := call(lease, 12)", "\t\tif renewed { return }", "// a comment", "/* open", "close */", "type T struct {", "# Heading", "key: value", "  - item"}
	r := newReader(t, "")
	rapid.Check(t, func(rt *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 150).Draw(rt, "lines")
		f := inMemory(rapid.SampledFrom([]string{"a.go", "a.py", "a.yaml", "a.md", "a.log"}).Draw(rt, "name"), strings.Join(lines, "\n"))
		share := rapid.Float64Range(0, 1).Draw(rt, "aggressiveness")
		for _, mode := range cuttingModes {
			view := read(t, r, f, mode, func(q *Request) { q.Aggressiveness = share })
			if view.Mode == Aggressive || view.Mode == Entropy || strings.Contains(view.Text, "[task-filtered") {
				checkAccount(t, f, view)
			}
		}
	})
}

func TestTaskKeepsTheBestDefinitionAndWhatItCalls(t *testing.T) {
	f := inMemory("steps.go", longSource(30))
	view := read(t, newReader(t, ""), f, "task")
	checkAccount(t, f, view)
	wantParts(t, view.Text, "steps.go [374L] [task-filtered: 374→", "\n200 func RenewLease(", "\n373 \treturn time.Now()", "\n… lines ")
	if cost := tokens.Count(view.Text); cost*100 > 35*f.Tokens() {
		t.Errorf("task keeps %d of %d tokens", cost, f.Tokens())
	}
}

func TestVerbatimModes(t *testing.T) {
	f := inMemory("a.txt", "one\r\ntwo  \r\n\r\nfour")
	for mode, want := range map[string]string{
		"full":            "one\r\ntwo  \r\n\r\nfour",
		"lines:4,1-2,2":   "a.txt [4L]\n   1| one\n   2| two  \n   4| four\n",
		"lines:3-":        "a.txt [4L]\n   3| \n   4| four\n",
		"LINES:L4-999999": "a.txt [4L]\n   4| four\n",
		"lines:5-9":       "No lines matched the range: a.txt has 4.\n",
		"anchored:2":      "a.txt [4L]\n2:" + anchor.Hash("two") + "|two  \n",
	} {
		wantText(t, read(t, newReader(t, ""), f, mode).Text, want)
	}
}

func TestLongAnswersSayHowToGetTheRest(t *testing.T) {
	f, r := inMemory("steps.go", longSource(40)), newReader(t, "caller")
	numbers := regexp.MustCompile(`(?m)^ *\d+\| `)
	var got string
	for mode := "full"; mode != ""; {
		text := read(t, r, f, mode, upTo(3000)).Text
		if len(text) > 3000 {
			t.Fatalf("%s gave %d bytes", mode, len(text))
		}
		text, notice, _ := strings.Cut(strings.TrimPrefix(text, f.header()+"\n"), "… ")
		_, mode, _ = strings.Cut(strings.TrimSpace(notice), "mode=")
		got += numbers.ReplaceAllString(text, "")
	}
	wantText(t, got, f.Text)
	wantParts(t, read(t, r, f, "full", upTo(3000)).Text, "!unchanged")

	line := strings.Repeat("長い行", 2000)
	text := read(t, r, inMemory("a.txt", line+"\nlast\n"), "full", upTo(3000)).Text
	wantParts(t, text, "… lines 2 do not fit")
	rest, err := r.Handles.Open(regexp.MustCompile(`ref:\d+`).FindString(text))
	if start, _, _ := strings.Cut(text, "\n"); err != nil || len(text) > 3000 || !utf8.ValidString(text+rest) || start+strings.ReplaceAll(rest, "\n", "") != line {
		t.Errorf("the long line is not all there: %v", err)
	}
}

func TestEveryWayOfSavingGivesTheSameViews(t *testing.T) {
	source := longSource(30)
	latin, _ := charmap.ISO8859_1.NewEncoder().String(source)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	clean := onDisk(t, "steps.go", []byte(source))
	for name, data := range map[string]string{
		"CRLF": strings.ReplaceAll(source, "\n", "\r\n"), "BOM": "\ufeff" + source, "UTF-16": wide, "Latin-1": latin, "no final newline": strings.TrimSuffix(source, "\n"),
	} {
		f := onDisk(t, "steps.go", []byte(data))
		for _, mode := range append([]string{"lines:1-", "anchored"}, cuttingModes...) {
			if read(t, newReader(t, ""), f, mode).Text != read(t, newReader(t, ""), clean, mode).Text {
				t.Errorf("%s differs with %s", mode, name)
			}
		}
	}
}

func TestCutsFallBetweenCharacters(t *testing.T) {
	for _, length := range []int{100, 300, 900} {
		word := strings.Repeat("漢", length)
		for name, text := range map[string]string{
			"a.py": "def lease_" + word + "(a='" + word + "'):\n    return '" + word + "'\n", "a.md": "# lease " + word + "\n\n" + word, "a.json": `{"` + word + `": {"lease": "` + word + `"}}`,
		} {
			for _, mode := range cuttingModes {
				if view := read(t, newReader(t, ""), inMemory(name, text), mode, upTo(1000)); !utf8.ValidString(view.Text) {
					t.Errorf("%s of %s is not UTF-8", mode, name)
				}
			}
		}
	}
}

func TestNoViewShowsASecret(t *testing.T) {
	body, token := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", 2), "ghp_"+strings.Repeat("a1B2c3", 6)
	text := "def lease(key='" + token + "'):\n    return '''\n-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(body+"\n", 5) + "-----END PRIVATE KEY-----\n'''\n"
	f := inMemory("a.py", text)
	for _, mode := range append([]string{"full", "raw", "lines:5", "anchored:5"}, cuttingModes...) {
		wantParts(t, read(t, newReader(t, ""), f, mode).Text, "!MIIE", "!ghp_")
	}
	wantParts(t, read(t, newReader(t, ""), f, "anchored:5").Text, "5:"+anchor.Hash(body)+"|[REDACTED")
}

func TestChangesRebuildTheNewText(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		removed, added := map[int]string{}, map[int]string{}
		for line := range strings.Lines(Compare(inMemory("a", strings.Join(before, "")), inMemory("b", strings.Join(after, "")))) {
			number, text, _ := strings.Cut(line, ": ")
			if n, _ := strconv.Atoi(number); n < 0 {
				removed[-n] = text
			} else if n > 0 {
				added[n] = text
			}
		}
		without := func(lines []string, changed map[int]string) (rest string) {
			for i, line := range lines {
				if text, ok := changed[i+1]; !ok {
					rest += line
				} else if text != line {
					t.Fatalf("line %d is %q, not %q", i+1, line, text)
				}
			}
			return rest
		}
		if without(before, removed) != without(after, added) || len(before)-len(removed) != len(after)-len(added) {
			t.Fatalf("removed %v, added %v", removed, added)
		}
	})
}

func FuzzViews(f *testing.F) {
	f.Add("a.go", longSource(1))
	f.Add("a.toml", "[[a]]\nb = [1, {c = 2}]\n[a.d]\n")
	f.Add("a.yaml", "a: &x\n  - b\n---\nc: *x\n")
	f.Add("a.json", "{\"a\": [1, {}], // note\n}")
	f.Add("a.rs", "impl<'a> T for U<'a> { fn f(x: &'a str) {} }")
	f.Fuzz(func(t *testing.T, name, text string) {
		r := newReader(t, "")
		for _, mode := range cuttingModes {
			if view := read(t, r, inMemory(name, strings.ToValidUTF8(text, "")), mode); !utf8.ValidString(view.Text) {
				t.Errorf("%s is not UTF-8", mode)
			}
		}
	})
}

func TestTaskShowsAllOfALongFunction(t *testing.T) {
	text := strings.NewReplacer("RenewLease", "Sleep", "lease", "clock", "Lease", "Clock").Replace(longSource(150)) + "\nfunc Long() {\n\tfirst()\n" + strings.Repeat("\tn++\n", 200) + "\trenewTheLease()\n}\n"
	wantParts(t, read(t, newReader(t, ""), inMemory("a.go", text), "task").Text, "\tfirst()\n", "\trenewTheLease()\n")
}
