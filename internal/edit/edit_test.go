package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/leanctx/lean-ctx/internal/anchor"
)

func optionsIn(root string) Options {
	return Options{Root: root, IsMarker: func(line string) bool { return line == "…" }, Redact: func(s string) string { return s }}
}

// tree maps each file to its mode and bytes, and each folder to "/".
func tree(t *testing.T, root string) map[string]string {
	all := make(map[string]string)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if all[path] = "/"; err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			data, _ := os.ReadFile(path)
			all[path] = fmt.Sprint(info.Mode(), " ", string(data))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// model is a file as a plain list of lines, each of them unique.
type model struct {
	lines    []string
	end      string
	unended  bool
	encoding encoding.Encoding
}

func (m *model) bytes() string {
	text := strings.Join(m.lines, m.end)
	if !m.unended {
		text += m.end
	}
	encoded, _ := m.encoding.NewEncoder().String(text)
	return encoded
}

type generator struct {
	*rand.Rand
	count int
}

func (g *generator) lines(n int) (lines []string) {
	for range n {
		g.count++
		lines = append(lines, fmt.Sprintf("<größe %d>", g.count))
	}
	return lines
}

// ops edits m from the bottom up, so that each line number is still that of the read. The first two lines stay.
func (g *generator) ops(m *model) (ops []Op) {
	at := func(line int) Anchor { return Anchor{line, anchor.Hash(m.lines[line-1])} }
	for line := len(m.lines) - g.IntN(3); line > 3; line -= 3 + g.IntN(4) {
		fresh := g.lines(g.IntN(3))
		if g.IntN(2) == 0 || len(fresh) == 0 {
			first := line - g.IntN(2)
			ops = append(ops, Op{Kind: ReplaceLines, From: at(first), To: at(line), New: strings.Join(fresh, "\n")})
			m.lines = slices.Replace(m.lines, first-1, line, fresh...)
		} else {
			ops = append(ops, Op{Kind: InsertAfter, From: at(line), New: strings.Join(fresh, "\r\n") + "\n"})
			m.lines = slices.Insert(m.lines, line, fresh...)
		}
	}
	g.Shuffle(len(ops), func(i, j int) { ops[i], ops[j] = ops[j], ops[i] })
	for range 1 + g.IntN(2) {
		i, fresh := g.IntN(len(m.lines)-1), g.lines(2+g.IntN(2))
		ops = append(ops, Op{Kind: ReplaceUnique + Kind(g.IntN(2)), Old: strings.Join(m.lines[i:i+2], "\n"), New: strings.Join(fresh, "\n")})
		m.lines = slices.Replace(m.lines, i, i+2, fresh...)
	}
	return ops
}

func TestRandomBatchesAgainstAModel(t *testing.T) {
	encodings := []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)}
	for seed := range uint64(80) {
		g, root := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}, t.TempDir()
		var ops []Op
		texts := make(map[string]string)
		for i := range 1 + g.IntN(3) {
			m := &model{g.lines(2 + g.IntN(20)), []string{"\n", "\r\n"}[g.IntN(2)], g.IntN(3) == 0, encodings[g.IntN(len(encodings))]}
			path, mode := filepath.Join(root, fmt.Sprint(i, ".txt")), []fs.FileMode{0o600, 0o755, 0o666}[g.IntN(3)]
			if err := errors.Join(os.WriteFile(path, []byte(m.bytes()), mode), os.Chmod(path, mode)); err != nil {
				t.Fatal(err)
			}
			for _, op := range g.ops(m) {
				op.Path = path
				ops = append(ops, op)
			}
			texts[path] = fmt.Sprint(mode, " ", m.bytes())
		}
		created := filepath.Join(root, "new", "deep", "file.txt")
		ops = slices.Insert(ops, g.IntN(2)*len(ops), Op{Kind: Create, Path: created, New: "new\n"})
		before := tree(t, root)
		mustFail := func(why string, ops []Op, options Options) {
			if _, err := Apply(t.Context(), ops, options); err == nil != options.DryRun || !maps.Equal(tree(t, root), before) {
				t.Fatalf("seed %d, %s: error %v, and files\n%q\nfor\n%q", seed, why, err, tree(t, root), before)
			}
		}

		options := optionsIn(root)
		options.DryRun = true
		mustFail("dry run", ops, options)
		options.DryRun = false
		mustFail("a last op that is invalid", append(slices.Clone(ops), Op{Kind: ReplaceUnique, Path: created, Old: "absent"}), options)
		renames := g.IntN(len(texts) + 1)
		options.rename = func(from, to string) error {
			if renames--; renames == -1 {
				return errors.New("injected")
			}
			return os.Rename(from, to)
		}
		mustFail("a failure between files", ops, options)

		if _, err := Apply(t.Context(), ops, optionsIn(root)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		after := tree(t, root)
		for path, want := range texts {
			if after[path] != want {
				t.Fatalf("seed %d: got\n%q\nwant\n%q", seed, after[path], want)
			}
		}
		if len(after) != len(before)+3 || !strings.HasSuffix(after[created], " new\n") {
			t.Fatalf("seed %d: the files are %q", seed, after)
		}
	}
}

func TestOneFile(t *testing.T) {
	at := func(line int, text string) Anchor { return Anchor{line, anchor.Hash(text)} }
	const python = "class A:\n    # Old.\n    @cached\n    def run(self):\n        return 1\n\ndef run():\n    return 2\n"
	for _, c := range []struct {
		name, before string
		op           Op
		want         string // the text, or after "!" a part of the error
	}{
		{"a.txt", "a\r\nb\nc\r\n", Op{Kind: ReplaceUnique, Old: "b", New: "x\ny"}, "a\r\nx\ny\nc\r\n"},
		{"a.txt", "a\r\nb\nc\r\n", Op{Kind: ReplaceUnique, Old: "a\nb\n", New: "x\n"}, "x\r\nc\r\n"},
		{"a.txt", "a a\na", Op{Kind: ReplaceAll, Old: "a", New: "aa"}, "aa aa\naa"},
		{"a.txt", "", Op{Kind: InsertAfter, New: "top"}, "top\n"},
		{"a.txt", "aaa", Op{Kind: ReplaceUnique, Old: "aa", New: "b"}, "!more than once"},
		{"a.txt", "x\n\tif a {\n", Op{Kind: ReplaceUnique, Old: "  if a {", New: "b"}, "!may begin at line 2"},
		{"a.txt", "a\nb\n", Op{Kind: ReplaceLines, From: at(2, "old"), To: at(2, "old")}, "!2:" + anchor.Hash("b") + "|b"},
		{"a.txt", "a\n", Op{Kind: InsertAfter, From: at(9, "a")}, "!CONFLICT"},
		{"a.txt", "a\nb\n", Op{Kind: ReplaceLines, From: at(2, "b"), To: at(1, "a")}, "!not a range"},
		{"a.txt", "a\n", Op{Kind: Create}, "!exists already"},
		{"a.txt", "a\x00", Op{Kind: InsertAfter}, "!binary"},
		{"a.txt", "caf\xe9\n", Op{Kind: InsertAfter, New: "読"}, "!Windows 1252"},
		{"a.txt", "\xff\xfea\x00\x00\xd8", Op{Kind: InsertAfter}, "!not valid in its encoding"},
		{"a.txt", "a\n", Op{Kind: InsertAfter, New: "b\n  …\n"}, "!marker"},
		{"a.txt", "a\n", Op{Kind: InsertAfter, New: "key = [REDACTED:AWS key]"}, "!marker"},
		{"a.txt", "a\n", Op{Kind: InsertAfter, New: anchor.Line(1, "a", "a")}, "!marker"},
		{"a.txt", "…\n", Op{Kind: InsertAfter, New: "…"}, "…\n…\n"},
		{".git", "gitdir: x\n", Op{Kind: InsertAfter}, "!git's own"},
		{"a.go", "package a\n\nfunc f() {\n}\n", Op{Kind: ReplaceUnique, Old: "}", New: ""}, "!syntax error"},
		{"a.go", "package a\n\nfunc f() {\n", Op{Kind: ReplaceUnique, Old: "f()", New: "g()"}, "package a\n\nfunc g() {\n"},
		{"a.py", python, Op{Kind: ReplaceUnique, Old: "return 1", New: "return (1"}, "!syntax error"},
		{"a.json", "[1]", Op{Kind: ReplaceUnique, Old: "1", New: "1 2"}, "!syntax error"},
		{"a.py", python, Op{Kind: ReplaceSymbol, Old: "run", New: "def go(): pass"}, strings.Replace(python, "def run():\n    return 2", "def go(): pass", 1)},
		{"a.py", python, Op{Kind: ReplaceSymbol, Old: "A.run", New: "    def go(): pass"}, "class A:\n    # Old.\n    @cached\n    def go(): pass\n\ndef run():\n    return 2\n"},
		{"a.py", python, Op{Kind: ReplaceSymbol, Old: "A.run", New: "    @new\n    def go(): pass"}, "class A:\n    # Old.\n    @new\n    def go(): pass\n\ndef run():\n    return 2\n"},
		{"a.go", "package a\nfunc (A) f() {}\nfunc (B) f() {}\n", Op{Kind: ReplaceSymbol, Old: "f"}, "!A.f at line 2, B.f at line 3"},
		{"a.go", "package a\nfunc f() {}; func g() {}\n", Op{Kind: ReplaceSymbol, Old: "f"}, "!shares a line with g"},
	} {
		root := t.TempDir()
		c.op.Path = filepath.Join(root, c.name)
		if err := os.WriteFile(c.op.Path, []byte(c.before), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Apply(t.Context(), []Op{c.op}, optionsIn(root))
		got, _ := os.ReadFile(c.op.Path)
		if message, fails := strings.CutPrefix(c.want, "!"); fails && (!strings.Contains(fmt.Sprint(err), message) || string(got) != c.before) ||
			!fails && (err != nil || string(got) != c.want) {
			t.Errorf("%+v on %q: got %q, %v; want %q", c.op, c.before, got, err, c.want)
		}
	}
}
