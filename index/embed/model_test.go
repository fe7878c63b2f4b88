package embed

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/terms"
)

func randomModel(t testing.TB, n int) ([]Entry, []byte) {
	r := rand.New(rand.NewPCG(5, uint64(n)))
	entries := make([]Entry, n)
	for i := range entries {
		entries[i] = Entry{Stem: "stem" + strconv.Itoa(i), Row: randomSum(r)}
	}
	data, err := Encode(entries)
	if err != nil {
		t.Fatal(err)
	}
	return entries, data
}

func TestLoadReturnsWhatWasEncoded(t *testing.T) {
	for _, n := range []int{1, 5, 200} {
		entries, data := randomModel(t, n)
		m, err := Load(data)
		if err != nil || m.Len() != n {
			t.Fatalf("loading %d stems: %v", n, err)
		}
		if _, ok := m.ID("stem"); ok {
			t.Error("found a stem that is not there")
		}
		for i, entry := range entries {
			id, ok := m.ID(entry.Stem)
			if !ok || int(id) != i || m.Stem(id) != entry.Stem {
				t.Fatalf("ID(%q) = %d, %t", entry.Stem, id, ok)
			}
			var sum Sum
			m.Add(&sum, id, 2)
			for j := range sum {
				if math.Abs(float64(sum[j]-2*entry.Row[j])) > 0.06 {
					t.Fatalf("%s: component %d is %f, want twice %f", entry.Stem, j, sum[j], entry.Row[j])
				}
			}
		}
	}
}

func TestLoadRefusesACutFile(t *testing.T) {
	_, data := randomModel(t, 3)
	for size := range data {
		if _, err := Load(data[:size]); err == nil {
			t.Fatalf("loaded %d of %d bytes", size, len(data))
		}
	}
}

func FuzzLoad(f *testing.F) {
	_, data := randomModel(f, 2)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := Load(data); err == nil && m.Len()*Dim > len(data) {
			t.Errorf("%d rows in %d bytes", m.Len(), len(data))
		}
	})
}

func TestBuiltinIsWholeAndSmall(t *testing.T) {
	m := Builtin()
	if len(builtin) > 10_000_000 {
		t.Errorf("the model has %d bytes", len(builtin))
	}
	if m.Fingerprint() != xxh3.Hash(builtin[headerSize:]) {
		t.Error("the model does not match its fingerprint")
	}
	for id := range uint16(m.Len()) {
		if got, ok := m.ID(m.Stem(id)); !ok || got != id {
			t.Fatalf("ID(%q) = %d, %t, want %d", m.Stem(id), got, ok, id)
		}
	}
}

func TestBuiltinKnowsEverydayWords(t *testing.T) {
	m := Builtin()
	row := func(word string) *Vector {
		id, ok := m.ID(terms.Split(word)[0].Stem)
		if !ok {
			t.Fatalf("no row for %q", word)
		}
		return m.Row(id)
	}
	jargon := map[string]string{"folder": "directory", "remember": "cache", "tidy": "clean", "tally": "count"}
	for word, want := range jargon {
		for _, other := range jargon {
			if cosine := Cosine(row(word), row(other)); (cosine > 0.35) != (other == want) {
				t.Errorf("%s and %s have cosine %.2f", word, other, cosine)
			}
		}
	}
}

func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		Builtin()
	}
}

func BenchmarkAdd(b *testing.B) {
	m := Builtin()
	var sum Sum
	for id := uint16(0); b.Loop(); id = (id + 977) % 4096 {
		m.Add(&sum, id, 1)
	}
}
