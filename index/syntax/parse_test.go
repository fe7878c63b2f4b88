package syntax

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

// A case is a source file in testdata/*.txtar, followed by a file named "want".
func eachCase(t testing.TB, visit func(source txtar.File, want *[]byte)) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			visit(archive.Files[i], &archive.Files[i+1].Data)
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestLanguages(t *testing.T) {
	covered := map[*language]bool{}
	eachCase(t, func(source txtar.File, want *[]byte) {
		lang := detect(source.Name, source.Data)
		covered[lang] = true
		f := parse(lang, source.Data)
		checkFile(t, f, source.Data)
		if got := describeFile(f); *update {
			*want = []byte(got)
		} else if got != string(*want) {
			t.Errorf("%s: got\n%s\nwant\n%s", source.Name, got, *want)
		}
	})
	for i := range languages {
		if l := &languages[i]; (l.grammar != nil || l.outline != nil) && !covered[l] {
			t.Errorf("no case for %s", l.files)
		}
	}
}

func TestSavedFormsAgree(t *testing.T) {
	eachCase(t, func(source txtar.File, _ *[]byte) {
		want := describeFile(Parse(source.Name, source.Data))
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(source.Data)
		for form, data := range map[string][]byte{
			"CRLF":             bytes.ReplaceAll(source.Data, []byte("\n"), []byte("\r\n")),
			"BOM":              append([]byte("\ufeff"), source.Data...),
			"UTF-16":           utf16,
			"no final newline": bytes.TrimSuffix(source.Data, []byte("\n")),
		} {
			text, _ := textfile.Decode(data)
			if got := describeFile(Parse(source.Name, text)); got != want {
				t.Errorf("%s with %s: got\n%s\nwant\n%s", source.Name, form, got, want)
			}
		}
	})
}

func TestShortcutAgreesWithGrammar(t *testing.T) {
	eachCase(t, func(source txtar.File, _ *[]byte) {
		lang := detect(source.Name, source.Data)
		if lang.grammar == nil || !lang.dialect.keyed {
			return
		}
		plain := *lang.dialect
		plain.keyed = false
		want := describeFile(parse(&language{name: lang.name, dialect: &plain, grammar: lang.grammar, queries: lang.queries}, source.Data))
		if got := describeFile(parse(lang, source.Data)); got != want {
			t.Errorf("%s: got\n%s\nthe grammar gives\n%s", source.Name, got, want)
		}
	})
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		path, valid, broken string
		line                int
	}{
		{"a.go", "package a\n\nfunc f() {\n\tx := 1\n}\n", "package a\n\nfunc f() {\n\tx := )\n}\n", 4},
		{"a.py", "def f():\n    return 1\n", "def f():\n    return 1 +* )\n", 2},
		{"a.java", "class A {\n  int f() {\n    return 1;\n  }\n}\n", "class A {\n  int f() {\n    return 1\n  }\n}\n", 3},
		{"a.ts", "function f() {\n  g(1);\n}\n", "function f() {\n  g(1;\n}\n", 2},
	} {
		if got := Errors(test.path, []byte(test.valid)); got != nil {
			t.Errorf("%s: errors in valid text on lines %v", test.path, got)
		}
		if got := Errors(test.path, []byte(test.broken)); !slices.Contains(got, test.line) {
			t.Errorf("%s: errors on lines %v, want %d", test.path, got, test.line)
		}
	}
	if got := Errors("a.txt", []byte("(((")); got != nil {
		t.Errorf("errors in plain text on lines %v", got)
	}
}

func TestLongDefinitionIsSplitAtStatements(t *testing.T) {
	text := []byte("// Run runs.\nfunction run() {\n" + strings.Repeat("  if (ready) {\n    step();\n    step();\n  }\n\n", 60) + "}\n")
	f := Parse("run.js", text)
	checkFile(t, f, text)
	if len(f.Chunks) < 4 {
		t.Fatalf("chunks %v", f.Chunks)
	}
	for _, c := range f.Chunks[1:] {
		if c.Symbol != 0 || !startsWith(text[c.Span.Start:], "  if") {
			t.Errorf("the part at %v starts inside a statement, or has lost its definition", c.Lines)
		}
	}
}

func TestSignatureParts(t *testing.T) {
	for _, test := range []struct{ name, signature, parameters, result string }{
		{"Get", "func (c *Cache) Get(key string) (int, error)", "key string", "(int, error)"},
		{"get", "async def get(self, key: str) -> int", "self, key: str", "int"},
		{"get", "public static <T> List<T> get(int key)", "int key", "<T> List<T>"},
		{"get", "pub fn get<T>(key: T) -> T where T: Copy", "key: T", "T"},
		{"get", "API_EXPORT int get(void)", "void", "int"},
		{"get", "get :: Key -> Int", "", "Key -> Int"},
	} {
		s := Symbol{Name: test.name, Kind: Function, Signature: test.signature}
		if parameters, result := s.Parts(); parameters != test.parameters || result != test.result {
			t.Errorf("%s: got %q and %q", test.signature, parameters, result)
		}
	}
}

// checkFile checks what callers rely on, whatever the text.
func checkFile(t *testing.T, f *File, text []byte) {
	t.Helper()
	p := newParser(&languages[0], text)
	for i, s := range f.Symbols {
		if s.Name == "" || s.Parent >= i || s.Lines.First < 1 || s.HeadLast < s.Lines.First || s.Lines.Last < s.HeadLast || s.Lines.Last > p.lineCount() || i > 0 && s.Lines.First < f.Symbols[i-1].Lines.First {
			t.Fatalf("symbol %d is %+v", i, s)
		}
	}
	next := 1
	for _, c := range append(slices.Clip(f.Chunks), Chunk{Lines: Lines{p.lineCount() + 1, p.lineCount() + 1}}) {
		if c.Lines.First < next || c.Lines.count() < 1 || c.Lines.count() > MaxChunkLines {
			t.Fatalf("chunk %v after line %d", c.Lines, next-1)
		}
		for ; next < c.Lines.First; next++ {
			if !p.blank(next) && !(&chunker{parser: p}).onlyCloses(next) {
				t.Fatalf("line %d is in no chunk", next)
			}
		}
		next = c.Lines.Last + 1
	}
	for _, spans := range [][]Span{f.Comments, f.Strings} {
		for i, s := range spans {
			if s.End < s.Start || s.End > len(text) || i > 0 && s.Start < spans[i-1].End {
				t.Fatalf("span %d of %v", i, spans)
			}
		}
	}
	encoded := f.Encode(nil)
	decoded, err := Decode(encoded)
	if err != nil || !reflect.DeepEqual(decoded.Symbols, f.Symbols) || !bytes.Equal(decoded.Encode(nil), encoded) {
		t.Fatalf("the file does not survive encoding: %v", err)
	}
}

// describeFile lists symbols ("+" if exported), then imports, calls and chunks.
func describeFile(f *File) string {
	var b strings.Builder
	for _, s := range f.Symbols {
		for parent := s.Parent; parent >= 0; parent = f.Symbols[parent].Parent {
			b.WriteString("  ")
		}
		fmt.Fprintf(&b, "%d-%d %s %s%s | %s", s.Lines.First, s.Lines.Last, s.Kind, map[bool]string{true: "+"}[s.Exported], s.QualifiedName(), s.Signature)
		if s.Type != 0 {
			b.WriteString(" | " + describeExpr(f, s.Type))
		}
		b.WriteString("\n")
	}
	var imports, calls, chunks, unparsed []string
	for _, imp := range f.Imports {
		imports = append(imports, strings.Join(strings.Fields(imp.Path+" "+imp.Name+" "+imp.Alias), " "))
	}
	for _, ref := range f.Refs {
		if ref.Call {
			calls = append(calls, fmt.Sprint(ref.Line, " ", describeExpr(f, ref.Expr)))
		}
	}
	for _, c := range f.Chunks {
		chunks = append(chunks, fmt.Sprint(c.Lines.First, "-", c.Lines.Last))
	}
	for _, lines := range f.Unparsed {
		unparsed = append(unparsed, fmt.Sprint(lines.First, "-", lines.Last))
	}
	for i, list := range [][]string{strings.Fields(f.Package), imports, calls, chunks, unparsed} {
		if len(list) > 0 {
			fmt.Fprintf(&b, "%s: %s\n", []string{"package", "imports", "calls", "chunks", "unparsed"}[i], strings.Join(list, ", "))
		}
	}
	return b.String()
}

func describeExpr(f *File, id ExprID) string {
	x := f.Exprs[id]
	if id == 0 {
		return "?"
	}
	of, rest := describeExpr(f, x.X), ""
	if x.Y != 0 {
		rest = "; " + describeExpr(f, x.Y)
	}
	switch x.Op {
	case Name:
		return x.Name
	case Select:
		return of + "." + x.Name
	case Result:
		return of + "()"
	case Element:
		return of + "[]"
	case Imported:
		return "<" + x.Name + ">"
	case Self:
		return "self"
	case Super:
		return "super"
	case Builtin:
		return "builtin"
	case List:
		return "[" + of + "]"
	case Func:
		return "-> " + of + rest
	case Field:
		return x.Name + ": " + of + rest
	case Embed:
		return "is " + of + rest
	}
	return fmt.Sprintf("op%d(%s%s)", x.Op, of, rest)
}
