package embed

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/terms"
)

func randomModel(t testing.TB, n int) ([]Entry, []byte) {
	r := rand.New(rand.NewPCG(5, uint64(n)))
	entries := make([]Entry, n)
	for i := range entries {
		entries[i] = Entry{Stem: "stem" + strconv.Itoa(i), Row: randomSum(r), Handicap: []float32{0, 0.03, 0, 1}[i%4]}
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
			checkNeighbors(t, m, entries, id)
		}
	}
}

func checkNeighbors(t *testing.T, m *Model, entries []Entry, id uint16) {
	var got, want []uint16
	merit := func(other uint16) float32 { return m.Similarity(id, other) - entries[other].Handicap }
	for other := range uint16(len(entries)) {
		if other != id && merit(other) > 0 && m.Similarity(id, other) > 0.5/255 {
			want = append(want, other)
		}
	}
	slices.SortStableFunc(want, func(a, b uint16) int { return cmp.Compare(merit(b), merit(a)) })
	want = want[:min(len(want), neighborCount)]
	slices.SortStableFunc(want, func(a, b uint16) int { return cmp.Compare(m.Similarity(id, b), m.Similarity(id, a)) })
	for other, cosine := range m.Neighbors(id) {
		got = append(got, other)
		if math.Abs(float64(cosine-m.Similarity(id, other))) > 0.002 {
			t.Errorf("neighbor %d of %d has cosine %f, want %f", other, id, cosine, m.Similarity(id, other))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("neighbors of %d are %v, want %v", id, got, want)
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
	for word, want := range map[string]string{"folder": "directory", "remember": "cache", "tidy": "clean", "erase": "delete"} {
		id, ok := m.ID(terms.Split(word)[0].Stem)
		var near []string
		for other := range m.Neighbors(id) {
			near = append(near, m.Stem(other))
		}
		if !ok || !slices.Contains(near, terms.Split(want)[0].Stem) {
			t.Errorf("the neighbors of %q are %v, without %q", word, near, want)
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
