package graph

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/walk"
)

// project is a folder with its index.
type project struct {
	*testing.T
	root  string
	index *index.Index
}

func newProject(t *testing.T, files []txtar.File) project {
	p := project{T: t, root: t.TempDir()}
	for _, f := range files {
		p.write(f.Name, f.Data)
	}
	p.index = index.Open(p.root, t.TempDir(), index.Options{})
	t.Cleanup(p.index.Close)
	return p
}

func (p project) write(name string, data []byte) {
	name = filepath.Join(p.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data, 0o600)); err != nil {
		p.Fatal(err)
	}
}

func (p project) snapshot() *index.Snapshot {
	s, err := p.index.Refresh(p.Context(), func(ctx context.Context) (*walk.Listing, error) { return walk.List(ctx, p.root, walk.Options{}) })
	if err != nil {
		p.Fatal(err)
	}
	p.Cleanup(s.Release)
	return s
}

func readCase(t *testing.T, name string) []txtar.File {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

var cases = []string{"go", "python", "typescript", "rust", "jvm", "c", "others"}

// calls lists every call edge, found from its source or from its target, visiting the files in the order given.
func calls(g *Graph, paths []string, backward bool) (all []string) {
	for _, path := range paths {
		var edges []Edge
		if f := g.File(path); backward {
			for i := range f.Symbols {
				edges = append(edges, g.To(f.Def(i), ByName)...)
			}
		} else {
			edges = g.From(f.Def(-1), ByName)
		}
		for _, e := range edges {
			if e.Call {
				all = append(all, fmt.Sprintf("%s:%d %c> %s:%s", e.From.File.Path, e.Line, "-~?"[e.Certainty], e.To.File.Path, e.To.QualifiedName()))
			}
		}
	}
	slices.Sort(all)
	return all
}

func compare(t *testing.T, got, want []string) {
	t.Helper()
	for _, edge := range got {
		if !slices.Contains(want, edge) {
			t.Errorf("unexpected %s", edge)
		}
	}
	for _, edge := range want {
		if !slices.Contains(got, edge) {
			t.Errorf("missing %s", edge)
		}
	}
}

// A comment on each call names its targets: "->" is sure, "~>" by dispatch and "?>" by name.
func TestCalls(t *testing.T) {
	marker := regexp.MustCompile(`[-~?]> \S+\.\w+:\S+`)
	for _, name := range cases {
		t.Run(name, func(t *testing.T) {
			files := readCase(t, name)
			var want []string
			for _, f := range files {
				for i, line := range strings.Split(string(f.Data), "\n") {
					for _, target := range marker.FindAllString(line, -1) {
						want = append(want, fmt.Sprintf("%s:%d %s", f.Name, i+1, target))
					}
				}
			}
			s := newProject(t, files).snapshot()
			paths := slices.Collect(s.Paths())
			forward := calls(newGraph(s), paths, false)
			compare(t, forward, want)
			slices.Reverse(paths)
			t.Run("backward", func(t *testing.T) { compare(t, calls(newGraph(s), paths, true), forward) })
		})
	}
}

func TestImports(t *testing.T) {
	for _, c := range []struct{ project, file, imports string }{
		{"go", "app.go", "go-store/store.go queue/queue.go tools/odd/odd.go"},
		{"python", "src/shop/cart.py", "src/shop/base.py src/shop/util.py"},
		{"typescript", "src/store/index.ts", "src/store/connect.ts src/store/memory.ts src/store/other.ts"},
		{"typescript", "lib/index.js", "lib/more.js lib/old.js"},
		{"rust", "src/lib.rs", "src/ext.rs src/net/conn.rs src/net/mod.rs"},
		{"jvm", "d/Job.scala", "a/Disk.java a/Store.java"},
		{"c", "src/main.c", "include/lib/io.h"},
		{"others", "php/App.php", "php/Log.php"},
		{"others", "lib/shop.rb", "lib/shop/cart.rb"},
		{"others", "ex/app.ex", "ex/conn.ex"},
		{"others", "lua/pkg/init.lua", "lua/pkg/util.lua"},
		{"others", "sh/run.sh", "sh/lib.sh"},
		{"others", "zig/main.zig", "zig/util.zig"},
	} {
		g := Of(newProject(t, readCase(t, c.project)).snapshot())
		imports := g.Imports(g.File(c.file))
		if got := strings.Join(imports, " "); got != c.imports {
			t.Errorf("%s imports %s, want %s", c.file, got, c.imports)
		}
		for _, imported := range imports {
			if !slices.ContainsFunc(g.UsedBy(imported), func(l Link) bool { return l.Path == c.file }) {
				t.Errorf("%s is not among the users of %s", c.file, imported)
			}
		}
	}
}

func TestSubtypes(t *testing.T) {
	for _, c := range []struct{ project, super, subs string }{
		{"go", "Closer", "File Pipe"},
		{"go", "File", "Server"},
		{"python", "Base", "Cart"},
		{"typescript", "Store", "Memory"},
		{"rust", "Shut", "Conn"},
		{"jvm", "Store", "Disk"},
	} {
		g := Of(newProject(t, readCase(t, c.project)).snapshot())
		super := g.Named(c.super)[0]
		var names []string
		for _, sub := range g.Subtypes(super) {
			if names = append(names, sub.Name); !slices.Contains(g.Supertypes(sub), super) {
				t.Errorf("%s is not among the supertypes of %s", c.super, sub.Name)
			}
		}
		if got := strings.Join(names, " "); got != c.subs {
			t.Errorf("the subtypes of %s are %s, want %s", c.super, got, c.subs)
		}
	}
}

// Each edit drops a line, of a manifest too, and so changes edges in other files.
func TestEditsEqualARebuild(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range cases {
		original := readCase(t, name)
		files := slices.Clone(original)
		p := newProject(t, files)
		for range 6 {
			before := p.snapshot()
			calls(Of(before), slices.Collect(before.Paths()), true)
			i := random.IntN(len(files))
			lines := slices.Collect(bytes.Lines(original[i].Data))
			drop := random.IntN(len(lines))
			files[i].Data = bytes.Join(slices.Delete(lines, drop, drop+1), nil)
			p.write(files[i].Name, files[i].Data)

			edited, rebuilt := p.snapshot(), newProject(t, files).snapshot()
			paths := slices.Collect(rebuilt.Paths())
			want := calls(Of(rebuilt), paths, false)
			random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
			compare(t, calls(Of(edited), paths, false), want)
		}
	}
}

// Chains and cycles of any length end, and the calls beside them still resolve.
func TestLongChains(t *testing.T) {
	var text strings.Builder
	const n = 700
	for i := range n {
		fmt.Fprintf(&text, "class C%d(C%d, C%d):\n    pass\nv%d = v%d\n", i, (i+1)%n, (i+2)%n, i, (i+1)%n)
	}
	text.WriteString("def f():\n    C0().m()\n    v0" + strings.Repeat(".m()", n) + "\n    f()\n")
	g := OfFile("a.py", syntax.Parse("a.py", []byte(text.String())))
	got := calls(g, []string{"a.py"}, false)
	compare(t, got, []string{fmt.Sprintf("a.py:%d -> a.py:C0", 3*n+2), fmt.Sprintf("a.py:%d -> a.py:f", 3*n+4)})
}
