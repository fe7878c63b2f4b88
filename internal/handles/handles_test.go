package handles

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/internal/config"
)

func put(t *testing.T, s Store, text string) (handle, path string) {
	t.Helper()
	handle, err := s.Put(text)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := s.Open(handle); got != text || err != nil {
		t.Fatalf("Open(%s) = %q, %v", handle, got, err)
	}
	return handle, filepath.Join(s.dir, handle[len(prefix):])
}

func TestHandlesArePrivateAndExpire(t *testing.T) {
	s := New(config.DirsIn(t.TempDir()))
	handle, path := put(t, s, "old\n")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("stored as %v, %v", info, err)
	}
	past := time.Now().Add(-25 * time.Hour)
	if err := os.Chtimes(path, past, past); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Open(handle); err == nil {
		t.Error("an expired handle opened")
	}
	put(t, s, "new\n")
	if _, err := os.Stat(path); err == nil {
		t.Error("the expired file outlived the next Put")
	}
}

func TestDamagedTextIsNotReturned(t *testing.T) {
	s := New(config.DirsIn(t.TempDir()))
	handle, path := put(t, s, "whole\n")
	if err := os.Truncate(path, 2); err != nil {
		t.Fatal(err)
	}
	if text, err := s.Open(handle); err == nil {
		t.Errorf("got %q", text)
	}
}

func TestUnwritableCacheUsesTheTemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	put(t, New(config.DirsIn(os.DevNull)), "text")
}

func TestIs(t *testing.T) {
	for name, want := range map[string]bool{"ref:048151623420": true, "ref:../../../etc": false, "ref:1": false, "main.go": false} {
		if Is(name) != want {
			t.Errorf("Is(%q) = %v", name, !want)
		}
	}
}
