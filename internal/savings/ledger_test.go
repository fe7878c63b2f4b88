package savings

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ignore(Event) error { return nil }

// numbered is a call whose event delivers n tokens.
func numbered(n int64) Call { return Call{Tool: "shell", Unchanged: n * bytesPerToken} }

func TestDamage(t *testing.T) {
	type lines = []string
	other := (&Event{Tool: "forged"}).seal(4, "")
	for _, c := range []struct {
		name    string
		edit    func(lines) lines
		events  int64
		problem string
	}{
		{"none", func(l lines) lines { return l }, 5, ""},
		{"CRLF and a BOM", func(l lines) lines { return lines{"\ufeff", strings.ReplaceAll(strings.Join(l, ""), "\n", "\r\n")} }, 5, ""},
		{"no last line end", func(l lines) lines { l[4] = strings.TrimSpace(l[4]); return l }, 5, ""},
		{"half an event", func(l lines) lines { return append(l, l[0][:70]) }, 5, ""},
		{"a changed count", func(l lines) lines { l[2] = strings.Replace(l[2], `"baseline":3`, `"baseline":9`, 1); return l }, 4, "line 3 does not match its hash"},
		{"a member after the hash", func(l lines) lines { l[2] = strings.Replace(l[2], "}", `,"baseline":9}`, 1); return l }, 4, "line 3 does not match its hash"},
		{"zeros", func(l lines) lines { l[1] = strings.Repeat("\x00", 100_000) + "\n"; return l }, 4, "line 2 is not an event"},
		{"a removed line", func(l lines) lines { return slices.Delete(l, 1, 2) }, 4, "line 2 does not follow"},
		{"a removed start", func(l lines) lines { return l[1:] }, 4, "line 1 does not follow"},
		{"a repeated line", func(l lines) lines { return slices.Insert(l, 3, l[1]) }, 5, "line 4 repeats"},
		{"the file twice", func(l lines) lines { return append(l, l...) }, 5, "line 6 repeats"},
		{"a replaced end", func(l lines) lines { l[4] = string(other); return l }, 5, "line 5 does not follow"},
		{"a cut tail", func(l lines) lines { return l[:3] }, 3, "line 4 "},
		{"a cut inside a line", func(l lines) lines { return append(l[:3], l[3][:50]) }, 3, "line 4 is not an event"},
		{"nothing left", func(lines) lines { return nil }, 0, "line 1 "},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := In(t.TempDir())
			record(t, l, noon, numbered(1), numbered(2), numbered(3), numbered(4), numbered(5))
			text := strings.Join(c.edit(slices.Collect(strings.Lines(string(must(os.ReadFile(l.Path())))))), "")
			if err := os.WriteFile(l.Path(), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			// Later events neither hide the damage nor suffer from it.
			for more := range int64(3) {
				chain := must(l.Each(ignore))
				if got := fmt.Sprint(chain.Problems); chain.Events != c.events+more || (chain.ProblemCount == 0) != (c.problem == "") || !strings.HasPrefix(got, "["+c.problem) {
					t.Fatalf("after %d more: %d events, %s", more, chain.Events, got)
				}
				if calls := total(t, l).Calls; calls != chain.Events {
					t.Fatalf("the totals have %d calls of %d", calls, chain.Events)
				}
				record(t, l, noon, numbered(6))
			}
		})
	}
}

func TestAWriterKilledBeforeItsHeadLosesNothing(t *testing.T) {
	l := In(t.TempDir())
	record(t, l, noon, numbered(1))
	old := must(os.ReadFile(l.path(headName)))
	record(t, l, noon, numbered(2))
	if err := os.WriteFile(l.path(headName), old, 0o600); err != nil {
		t.Fatal(err)
	}
	for want := range int64(2) {
		if chain := must(l.Each(ignore)); chain.Events != 2+want || chain.ProblemCount != 0 {
			t.Fatalf("%+v", chain)
		}
		record(t, l, noon, numbered(3))
	}
}

// testdata/v1 was written by the binary, and must stay readable as it is.
func TestFormatVersion1(t *testing.T) {
	l := In(t.TempDir())
	if err := os.CopyFS(l.dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	var again []byte
	chain := must(l.Each(func(e Event) error { again = append(again, e.seal(e.Seq-1, e.Prev)...); return nil }))
	if s := total(t, l); chain.Events != 14 || chain.ProblemCount != 0 || s.Net() != 25208 {
		t.Errorf("%+v %+v", chain, s)
	}
	if !bytes.Equal(again, must(os.ReadFile(l.Path()))) {
		t.Error("events are written differently now: raise formatVersion")
	}
}

func TestStoredTotalsEqualARecount(t *testing.T) {
	l, added := In(t.TempDir()), 0
	check := func(step string, more int) {
		for range more {
			added++
			record(t, l, noon.Add(time.Duration(added%700)*time.Minute), raw(strconv.Itoa(added), int64(added)))
		}
		if quick, plain := must(l.Totals()), must(l.Recount()); !reflect.DeepEqual(quick, plain) {
			t.Fatalf("%s: %+v, but a recount gives %+v", step, quick.Chain, plain.Chain)
		}
	}
	check("before a fold", 10)
	check("after one", 1000)
	stored := must(os.ReadFile(l.path(totalsName)))

	text := bytes.Replace(must(os.ReadFile(l.Path())), []byte(`"baseline":7,`), []byte(`"baseline":8,`), 1)
	_ = os.WriteFile(l.Path(), text, 0o600)
	_ = os.Chtimes(l.Path(), noon, noon) // the edit may fall in the same tick as the last event
	check("an old line edited", 1)
	if must(l.Totals()).ProblemCount != 1 {
		t.Error("the edit went unnoticed")
	}
	_ = os.WriteFile(l.path(totalsName), stored[:len(stored)/2], 0o600)
	check("damaged totals", 1)
	_ = l.Reset()
	check("a reset", 1020)
	_ = os.WriteFile(l.path(totalsName), stored, 0o600)
	check("another ledger's totals", 0)
}

const perWriter = 1_000_000

// TestWriterProcess is a process of the test below. It prints each event's number once that is recorded.
func TestWriterProcess(t *testing.T) {
	id, err := strconv.ParseInt(os.Getenv("WRITER"), 10, 64)
	if err != nil {
		t.Skip("started by TestSixteenProcesses")
	}
	for n := id*perWriter + 1; id%2 == 0 || n%perWriter <= 100; n++ { // the even ones go on until they are killed
		record(t, In(os.Getenv("DATA")), time.Now(), raw("go test", n))
		fmt.Println(n)
	}
}

func TestSixteenProcesses(t *testing.T) {
	data := t.TempDir()
	var finished [16][]int64
	var writers sync.WaitGroup
	for id := range finished {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestWriterProcess$")
		cmd.Env = append(os.Environ(), "DATA="+data, fmt.Sprint("WRITER=", id))
		lines := bufio.NewScanner(must(cmd.StdoutPipe()))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		writers.Go(func() {
			for lines.Scan() {
				if n, err := strconv.ParseInt(lines.Text(), 10, 64); err == nil {
					finished[id] = append(finished[id], n)
				}
				if id%2 == 0 && len(finished[id]) == 10+5*id {
					_ = cmd.Process.Kill()
				}
			}
			if err := cmd.Wait(); (err != nil) != (id%2 == 0) || len(finished[id]) < 10 {
				t.Errorf("writer %d ended with %v after %d events", id, err, len(finished[id]))
			}
		})
	}
	writers.Wait()

	var found [16][]int64
	chain := must(In(data).Each(func(e Event) error {
		found[e.Delivered/perWriter] = append(found[e.Delivered/perWriter], e.Delivered)
		return nil
	}))
	if calls := total(t, In(data)).Calls; chain.ProblemCount != 0 || calls != chain.Events {
		t.Errorf("%d events, %d in the totals: %v", chain.Events, calls, chain.Problems)
	}
	for id, want := range finished {
		if extra := len(found[id]) - len(want); extra < 0 || extra > 1 || !slices.Equal(found[id][:len(want)], want) {
			t.Errorf("writer %d finished %d calls, and the ledger has %d", id, len(want), len(found[id]))
		}
	}
}

func FuzzLedger(f *testing.F) {
	sample := must(os.ReadFile("testdata/v1/" + eventsName))
	f.Add(sample[:900])
	f.Add([]byte(`{"v":1,"hash":""}` + "\n\r\n" + hashMember))
	f.Fuzz(func(t *testing.T, text []byte) {
		var chain Chain
		err := chain.read(bytes.NewReader(text), int64(len(text)), func(e Event) error {
			if !bytes.Contains(sample, e.seal(e.Seq-1, e.Prev)) {
				t.Errorf("accepted %+v", e)
			}
			return nil
		})
		if err != nil || chain.Offset != int64(len(text)) {
			t.Errorf("read %d of %d bytes: %v", chain.Offset, len(text), err)
		}
	})
}
