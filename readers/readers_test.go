package readers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/handles"
)

func newReader(t testing.TB, caller string) *Reader {
	return &Reader{
		Cache: NewCache(), Handles: handles.New(config.DirsIn(t.TempDir())), Caller: caller, Stubs: true,
		Stored: func(use func(*index.Snapshot) error) error { return use(nil) },
	}
}

// inMemory is a file that the cache takes for a real one.
func inMemory(path, text string) *File {
	f := NewFile(path, text, nil)
	f.Abs = "/project/" + path
	return f
}

func onDisk(t *testing.T, name string, data []byte) *File {
	t.Helper()
	abs := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(abs, data, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(abs, name, name, nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func read(t testing.TB, r *Reader, f *File, mode string, adjust ...func(*Request)) View {
	t.Helper()
	q := Request{Task: "where is the lease renewed"}
	var err error
	if q.Mode, q.Ranges, err = ParseMode(mode); err != nil {
		t.Fatal(err)
	}
	if q.Mode == Auto {
		q.Task = ""
	}
	for _, change := range adjust {
		change(&q)
	}
	view, err := r.Read(f, q)
	if err != nil {
		t.Fatalf("%s of %s: %v", mode, f.Path, err)
	}
	return view
}

func upTo(maxBytes int) func(*Request) { return func(q *Request) { q.MaxBytes = maxBytes } }

// longSource is a Go file of 13 lines for each step, with one function about leases in the middle.
func longSource(steps int) string {
	var b strings.Builder
	b.WriteString("package pipeline\n\nimport (\n\t\"errors\"\n\t\"time\"\n)\n")
	for i := range steps {
		fmt.Fprintf(&b, `
// Step%d sums the rows of café number %[1]d.
func Step%[1]d(rows []int) (total int, err error) {
	for _, row := range rows {
		if row < %[1]d {
			return 0, errors.New("a row is below %[1]d")
		}
		total += row * %[1]d
		total -= len(rows) / (%[1]d + 1)
	}
	return total, nil
}
`, i)
		if i == steps/2 {
			b.WriteString("\nfunc RenewLease(lease *Lease) {\n\tlease.until = tomorrow()\n}\n")
		}
	}
	b.WriteString("\nfunc tomorrow() time.Time {\n\treturn time.Now().Add(24 * time.Hour)\n}\n")
	return b.String()
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == ok {
			t.Errorf("want %q in:\n%s", part, Cut(text, 3000))
		}
	}
}
