package ngram

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/walk"
)

func (q Query) passes(f filter) bool { return len(q.narrow([]int{0}, []filter{f})) == 1 }

func TestFilterPassesWhatItHoldsAndLittleElse(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	passed := 0
	for range 200 {
		text := "start "
		for range r.IntN(500) {
			text += fmt.Sprintf("%x ", r.Uint32())
		}
		f := newFilter([]byte(text))
		from := r.IntN(len(text) - 4)
		held := strings.ToUpper(text[from:min(from+12, len(text))])
		if !NewQuery([][]string{{"not there", held}, {"start"}, {"zz"}}).passes(f) {
			t.Fatalf("%q was ruled out", held)
		}
		if NewQuery([][]string{{"start"}, {"not there"}}).passes(f) {
			passed++
		}
	}
	if passed > 4 {
		t.Errorf("an absent literal passed %d of 200 filters", passed)
	}
}

func TestCache(t *testing.T) {
	root, cache := t.TempDir(), NewCache(t.TempDir())
	write := func(name, text string) walk.File {
		t.Helper()
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		file, _ := walk.Stat(filepath.Join(root, name))
		file.Path = name
		return file
	}
	files := []walk.File{
		write("plain", "nothing of interest"), write("binary", "\x00mask café"),
		write("match", "a MASK café"), write("latin1", "mask caf\xe9"), write("utf16", "\xff\xfem\x00"), write("folded", "maſk café"), write(".env", "x"),
	}
	update := func() {
		t.Helper()
		if err := cache.Update(t.Context(), root, files); err != nil {
			t.Fatal(err)
		}
	}
	expectExcluded := func(want string) {
		t.Helper()
		var got []string
		candidates := cache.Current().Candidates(slices.Clone(files), NewQuery([][]string{{"mask café"}}))
		for i, f := range files {
			if !slices.Contains(candidates, i) {
				got = append(got, f.Path)
			}
		}
		if strings.Join(got, " ") != want {
			t.Fatalf("excluded %q, want %q", got, want)
		}
	}

	cache.now = func() time.Time { return time.Unix(0, files[0].Changed) }
	update()
	expectExcluded("") // too fresh to trust
	cache.now = func() time.Time { return time.Now().Add(time.Minute) }
	update()
	expectExcluded("plain binary")
	files[0] = write("plain", "now mask café")
	expectExcluded("binary")

	good, _ := os.ReadFile(cache.path)
	for i := range good {
		flipped := append([]byte{}, good...)
		flipped[i] ^= 1
		if decode(flipped) != nil || decode(good[:i]) != nil {
			t.Fatalf("damage at byte %d went unnoticed", i)
		}
	}
	if err := os.Truncate(cache.path, 20); err != nil {
		t.Fatal(err)
	}
	expectExcluded("")
	update()
	expectExcluded("binary")
}

func FuzzDecode(f *testing.F) {
	file := walk.File{Path: "a"}
	good := encode([]record{{1, filter{1, 2}}, {keyOf(file), filter{0}}})
	f.Add(good[:len(good)-8])
	f.Fuzz(func(t *testing.T, body []byte) {
		filters := decode(le.AppendUint64(body[:len(body):len(body)], xxh3.Hash(body)))
		filters.Candidates([]walk.File{file}, NewQuery([][]string{{"literal"}}))
		if len(filters.Candidates([]walk.File{file}, nil)) != 1 {
			t.Fatal("an empty query excluded a file")
		}
	})
}
