package embedder

import (
	"os"
	"path/filepath"
	"testing"
)

func FuzzStore(f *testing.F) {
	want, path := map[key]string{probeKey: "abc", 7: "def"}, filepath.Join(f.TempDir(), "vectors")
	f.Add(appendRecord(appendRecord([]byte{3, 0}, probeKey, vector(want[probeKey])), 7, vector(want[7])))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := store{path: path}
		for _, part := range [][]byte{data[:len(data)/2], data} { // it grows, as another process fills it
			if err := os.WriteFile(path, part, 0o600); err != nil {
				t.Fatal(err)
			}
			s.update()
			for k, v := range s.vectors {
				if string(v) != want[k] {
					t.Fatalf("damage gave key %d the vector %q", k, v)
				}
			}
		}
	})
}
