package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func writeTree(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func printed(t *testing.T, dir string, args ...string) string {
	t.Helper()
	lines, _ := answerOf(t, dir, append([]string{"lean-ctx"}, args...)...)
	return strings.Join(lines, "\n")
}

func TestGrepAndFindReachTheLastFile(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	root := t.TempDir()
	writeTree(t, root, map[string]string{".git/HEAD": "", "a": "hay\n", "z/last.txt": "needle\n"})
	for i := range 6000 {
		if err := os.Link(root+"/a", fmt.Sprint(root, "/f", i)); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range [][]string{
		{"grep", "needle"}, {"find", "last"}, {"call", "ctx_search", "--json", `{"pattern": "needle"}`}, {"call", "ctx_glob", "--json", `{"pattern": "last"}`},
	} {
		if got := printed(t, root, args...); !strings.HasPrefix(got, "z/last.txt") {
			t.Errorf("%s: got %q", args, got)
		}
	}
}

func TestGrepReadsFilesAsPeopleSaveThem(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	root := t.TempDir()
	const clean = "package café\n\nfunc Open() {\n\t_ = \"é\" // café\n} // café\n"
	latin1, _ := charmap.Windows1252.NewEncoder().String(clean)
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	const want = "a.go\n 1: package café\n in Open\n  4: _ = \"é\" // café\n  5: } // café"
	for _, text := range []string{clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\ufeff" + clean, strings.TrimSpace(clean), latin1, little, big} {
		writeTree(t, root, map[string]string{".git/HEAD": "", "a.go": text})
		if got := printed(t, root, "call", "ctx_search", "--json", `{"pattern": "^(package|.*//) café$"}`); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}

	for pad := range 3 {
		writeTree(t, root, map[string]string{"a.go": strings.Repeat("中", 150) + strings.Repeat("x", pad) + "needle" + strings.Repeat("文", 150)})
		if got := printed(t, root, "grep", "--compact", "needle"); !utf8.ValidString(got) || strings.Count(got, "…") != 2 || !strings.Contains(got, "needle文") {
			t.Errorf("a long line was cut to %q", got)
		}
	}
}

func TestGrepGoesOnPastWhatItCannotRead(t *testing.T) {
	root, err := os.MkdirTemp("", "unreadable") // unlike t.TempDir's, its parent is open to all
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(root)
	writeTree(t, root, map[string]string{"tree/a": "needle\n", "tree/b": "needle\n"})
	binary, _ := exec.LookPath("lean-ctx")
	for _, err := range []error{os.Chmod(root, 0o755), os.Chmod(root+"/tree/a", 0), os.Mkdir(root+"/tree/shut", 0), os.Link(binary, root+"/lean-ctx")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	var stderr bytes.Buffer
	cmd := exec.Command(root+"/lean-ctx", "grep", "needle")
	cmd.Dir, cmd.Stderr = root+"/tree", &stderr
	if os.Geteuid() == 0 { // root can read anything
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 2 || string(out) != "b:1:needle\n" ||
		!strings.Contains(stderr.String(), "a: permission denied") || !strings.Contains(stderr.String(), "shut: unreadable") {
		t.Errorf("%v, stdout %q, stderr %q", err, out, &stderr)
	}
}
