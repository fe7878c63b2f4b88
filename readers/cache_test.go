package readers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

// Each step is a mode and what it must give. "edit" and "rewrite" change the file.
func TestRereads(t *testing.T) {
	for _, c := range []struct{ caller, steps string }{
		{"a", "full=text full=stub full=text full=stub"},
		{"a", "full=text auto=stub auto=text"},
		{"a", "signatures=view full=text map=view full=stub"},
		{"a", "lines:1-5=view full=text"},
		{"a", "raw=text full=text raw=text"},
		{"a", "map=view map=view edit auto=view"},
		{"a", "full=text edit full=delta full=text"},
		{"a", "full=text edit auto=delta edit full=delta"},
		{"a", "full=text rewrite full=text"},
		{"a", "full=text edit lines:1-2=view diff=diff diff=same full=stub"},
		{"a", "map=view edit diff=diff full=text"},
		{"", "full=text full=text edit full=text edit auto=view diff=diff diff=same"},
		{"", "diff=text diff=same"},
	} {
		for _, cache := range []*Cache{NewCache(), NewDiskCache("/project", config.DirsIn(t.TempDir()))} {
			r, text := newReader(t, c.caller), longSource(12)
			r.Cache = cache
			for i, step := range strings.Fields(c.steps) {
				switch mode, want, _ := strings.Cut(step, "="); mode {
				case "edit":
					text += "// one more line\n"
				case "rewrite":
					text = strings.ReplaceAll(text, "o", "0")
				default:
					if got := classify(read(t, r, inMemory("a.go", text), mode).Text, text); got != want {
						t.Errorf("%q, step %d: %s", c.steps, i+1, got)
					}
				}
			}
		}
	}
}

func classify(answer, text string) string {
	for kind, sign := range map[string]string{"text": text, "stub": "[unchanged", "delta": "[auto-delta]", "diff": "[diff]\n+", "same": "(no changes)"} {
		if strings.Contains(answer, sign) {
			return kind
		}
	}
	return "view"
}

func TestTheStubIsShortAndOnlyForItsCaller(t *testing.T) {
	f, r := inMemory("a.go", longSource(100)), newReader(t, "parent")
	read(t, r, f, "full")
	other, withoutStubs := *r, *r
	other.Caller, withoutStubs.Stubs = "child", false
	wantText(t, read(t, &other, f, "full").Text, f.Text)
	wantText(t, read(t, &withoutStubs, f, "full").Text, f.Text)
	wantText(t, read(t, r, f, "full", func(q *Request) { q.Fresh = true }).Text, f.Text)
	if stub := read(t, r, f, "full").Text; tokens.Count(stub) > 15+tokens.Count(f.Name) || !strings.Contains(stub, "fresh") {
		t.Errorf("the stub is %q", Cut(stub, 100))
	}
}

func TestAChangedSecretIsAChange(t *testing.T) {
	r, text := newReader(t, "a"), longSource(5)+"// ghp_"+strings.Repeat("a1B2c3", 6)+"\n"
	read(t, r, inMemory("a.go", text), "full")
	wantParts(t, read(t, r, inMemory("a.go", strings.ReplaceAll(text, "a1B2", "b2C3")), "full").Text, "redacted values changed")
}

func TestADamagedEntryGivesTheText(t *testing.T) {
	dirs, r, f := config.DirsIn(t.TempDir()), newReader(t, "a"), inMemory("a.go", longSource(5))
	r.Cache = NewDiskCache("/project", dirs)
	read(t, r, f, "full")
	entries, _ := filepath.Glob(filepath.Join(dirs.Cache, "reads", "*"))
	if len(entries) != 1 || os.Truncate(entries[0], 500) != nil {
		t.Fatalf("entries: %v", entries)
	}
	wantText(t, read(t, r, f, "full").Text, f.Text)
}

func TestAFullMemoryDropsTheOldest(t *testing.T) {
	store, text := NewCache().store, strings.Repeat("x", maxMemoryBytes/10)
	for key := range strings.SplitSeq("a b c d e f g h i j k", " ") {
		store.put("", key, Entry{text: text})
	}
	_, oldest := store.get("", "a")
	if _, newest := store.get("", "k"); oldest || !newest {
		t.Errorf("oldest kept: %t; newest kept: %t", oldest, newest)
	}
}

func TestThePredictorLearnsAndUnlearns(t *testing.T) {
	dirs := config.DirsIn(t.TempDir())
	if err := os.WriteFile(filepath.Join(dirs.Data, statsFile), []byte(`{"version": 99, "kinds": {"go signatures": {"reads": 9, "bounces": 9}}, "files": {}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	f := inMemory("edited.go", longSource(20))
	// Each conversation is a new process.
	converse := func(needsText bool) Mode {
		r := newReader(t, "")
		r.Predictor = NewPredictor(dirs)
		view := read(t, r, f, "auto")
		if needsText && view.Form != Whole {
			read(t, r, f, "full")
		}
		return view.Mode
	}
	if mode := converse(true); mode != Signatures {
		t.Fatalf("statistics of another version chose %s", mode)
	}
	for range 3 {
		converse(true)
	}
	if mode := converse(true); mode != Full {
		t.Fatalf("after bounce upon bounce, auto picks %s", mode)
	}
	for range retryAfter {
		converse(false)
	}
	if mode := converse(false); mode != Signatures {
		t.Errorf("the habit has changed, and auto still picks %s", mode)
	}
}
