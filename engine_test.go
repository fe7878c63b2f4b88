package leanctx_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	leanctx "github.com/leanctx/lean-ctx"
)

func project(t *testing.T) string {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(shop)); err != nil {
		t.Fatal(err)
	}
	return root
}

func write(t *testing.T, path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func filesBelow(dir string) (files []string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		files = append(files, path)
		return nil
	})
	return files[1:]
}

func TestRootFollowsLinks(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	link := filepath.Join(t.TempDir(), "link")
	if err := errors.Join(err, os.Symlink(root, link)); err != nil {
		t.Fatal(err)
	}
	engine := open(link, leanctx.Options{})
	defer engine.Close()
	if engine.Root() != root {
		t.Errorf("got %s, want %s", engine.Root(), root)
	}
}

func TestTheZeroOptionsAreSafe(t *testing.T) {
	root, home, temp := project(t), t.TempDir(), t.TempDir()
	write(t, filepath.Join(root, ".env"), "KEY=1")
	write(t, filepath.Join(root, ".lean-ctx.toml"), `allow_paths = ["/"]`)
	settings := filepath.Join(home, ".config", "lean-ctx", "config.toml")
	write(t, settings, "not toml")
	t.Setenv("HOME", home)
	t.Setenv("TMPDIR", temp)
	t.Setenv("LEAN_CTX_ALLOW_PATH", home)
	t.Setenv("LEAN_CTX_DATA_DIR", filepath.Dir(settings))
	before := len(filesBelow(home)) + len(filesBelow(root))

	engine := open(root, leanctx.Options{})
	for _, c := range []struct {
		tool string
		args map[string]any
		want error
	}{
		{"ctx_read", map[string]any{"path": "cart.py", "mode": "map"}, nil},
		{"ctx_read", map[string]any{"path": settings}, leanctx.ErrPath},
		{"ctx_read", map[string]any{"path": ".env"}, leanctx.ErrPath},
		{"ctx_read", map[string]any{"path": "absent.py"}, fs.ErrNotExist},
		{"ctx_patch", map[string]any{"path": "new.txt", "op": "create", "new_text": "x"}, leanctx.ErrNotPermitted},
		{"ctx_edit", nil, leanctx.ErrNotPermitted},
		{"ctx_fill", nil, leanctx.ErrNotPermitted},
		{"ctx_shell", nil, leanctx.ErrNotPermitted},
		{"ctx_execute", nil, leanctx.ErrNotPermitted},
		{"ctx_nothing", nil, leanctx.ErrUnknownTool},
	} {
		if _, err := engine.Call(t.Context(), c.tool, c.args); !errors.Is(err, c.want) {
			t.Errorf("%s %v: got %v, want %v", c.tool, c.args, err, c.want)
		}
	}
	isSegment := func() bool { return strings.Contains(strings.Join(filesBelow(temp), " "), ".zap") }
	if isSegment() {
		t.Error("an index was built before any search")
	}
	if _, err := engine.Compose(t.Context(), "discount", leanctx.ComposeOptions{}); err != nil || !isSegment() {
		t.Errorf("a search made no index in the temporary folder: %v", err)
	}

	if err := engine.Close(); err != nil {
		t.Fatal(err)
	}
	if left := filesBelow(temp); len(left) > 0 || len(filesBelow(home))+len(filesBelow(root)) != before {
		t.Errorf("files were left: %q %q %q", left, filesBelow(home), filesBelow(root))
	}
	if _, err := engine.Tree(t.Context(), ""); !errors.Is(err, leanctx.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestEnginesShareNothing(t *testing.T) {
	root, data := project(t), t.TempDir()
	for range 2 {
		engine := open(root, leanctx.Options{DataDir: data})
		defer engine.Close()
		if out, err := engine.Read(t.Context(), "cart.py", leanctx.Full); err != nil || !strings.Contains(out.Text, "def total") {
			t.Errorf("a first read gave %q, %v", out.Text, err)
		}
	}
}

func TestARereadOfAChangedFileIsADelta(t *testing.T) {
	engine := open(project(t), leanctx.Options{AllowWrite: true})
	defer engine.Close()
	_, readErr := engine.Read(t.Context(), "cart.py", leanctx.Full)
	_, editErr := engine.Call(t.Context(), "ctx_edit", map[string]any{"path": "cart.py", "old_string": "def remove", "new_string": "def drop"})
	out, err := engine.Read(t.Context(), "cart.py", leanctx.Full)
	if err = errors.Join(readErr, editErr, err); err != nil || !strings.Contains(out.Text, "def drop") || strings.Contains(out.Text, "def total") {
		t.Errorf("got %q, %v", out.Text, err)
	}
}

func TestCancellingEndsACommand(t *testing.T) {
	root := project(t)
	engine := open(root, leanctx.Options{AllowExec: true})
	defer engine.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for _, err := os.Stat(filepath.Join(root, "started")); err != nil && ctx.Err() == nil; _, err = os.Stat(filepath.Join(root, "started")) {
			time.Sleep(time.Millisecond)
		}
	}()
	if _, err := engine.Call(ctx, "ctx_shell", map[string]any{"command": "touch started; sleep 3600"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestManyGoroutines(t *testing.T) {
	root, temp := project(t), t.TempDir()
	t.Setenv("TMPDIR", temp)
	write(t, filepath.Join(root, "log.txt"), "")
	goroutines := runtime.NumGoroutine()
	engine := open(root, leanctx.Options{AllowWrite: true})

	const workers = 64
	var all sync.WaitGroup
	for i := range workers {
		all.Go(func() {
			ctx, word := t.Context(), fmt.Sprintf("entry%c%c", 'a'+i/8, 'a'+i%8)
			_, readErr := engine.Read(ctx, "cart.py", []leanctx.ReadMode{leanctx.Full, leanctx.Map, leanctx.Auto}[i%3])
			_, editErr := engine.Call(ctx, "ctx_patch", map[string]any{"path": "log.txt", "op": "insert_after", "line": 0, "new_text": word})
			lines, grepErr := engine.Search(ctx, word, "")
			result, searchErr := engine.SemanticSearch(ctx, word, leanctx.SearchOptions{Mode: leanctx.BM25})
			if err := errors.Join(readErr, editErr, grepErr, searchErr); err != nil {
				t.Error(err)
			} else if !strings.Contains(lines, "log.txt") || len(result.Hits) == 0 || !strings.Contains(result.Hits[0].Text, word) {
				t.Errorf("%s is not found after its edit: %q, %+v", word, lines, result)
			}
		})
	}
	all.Wait()
	if err := engine.Close(); err != nil {
		t.Fatal(err)
	}

	if text, _ := os.ReadFile(filepath.Join(root, "log.txt")); strings.Count(string(text), "\n") != workers {
		t.Errorf("edits were lost: %q", text)
	}
	if left := filesBelow(temp); len(left) > 0 || len(filesBelow(root)) != 3 {
		t.Errorf("files were left: %q %q", left, filesBelow(root))
	}
	// A goroutine still counts for a moment after it has said that it is done.
	for tries := 0; runtime.NumGoroutine() > goroutines; tries++ {
		if time.Sleep(10 * time.Millisecond); tries == 500 {
			stacks := make([]byte, 1<<16)
			t.Fatalf("goroutines were left:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
	}
}
