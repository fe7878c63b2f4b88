package history

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func FuzzFile(f *testing.F) {
	commits := []commit{{id: "b", stems: []string{"appl"}, files: []string{"a.go"}}, {id: "a"}}
	want, path := build("b", commits), filepath.Join(f.TempDir(), fileName)
	f.Add(encode(want, commits))
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if h := openIndex(path); h != nil && !reflect.DeepEqual(h, want) {
			t.Errorf("damage gave another history: %+v", h)
		}
		if known := openJournal(path); known != nil && !reflect.DeepEqual(known["b"], commits[0]) {
			t.Errorf("damage gave another journal: %+v", known)
		}
	})
}
