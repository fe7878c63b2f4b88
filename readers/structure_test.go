package readers

import (
	"fmt"
	"strings"
	"testing"
)

func TestMaps(t *testing.T) {
	const invalidJSON = "it has no keys, or did not parse as json\n" + noStructure
	for _, c := range []struct{ name, text, want string }{
		{"store.go", "package s\n\nimport \"sync\"\n\nconst (\n\tA = 1\n\tB = 2\n)\n\ntype Store struct {\n\tmu sync.Mutex\n}\n\nfunc (s *Store) Get(key string) (int, error) {\n\treturn 0, nil\n}\n\nfunc lock() {}\n",
			"  deps: sync\n  API:\n    const ⊛ A, B @L6-7\n    struct ⊛ Store @L10-12\n    fn ⊛ Store.Get(key string) → (int, error) @L14-16\n    fn lock() @L18\n"},
		{"Store.java", "public class Store extends Base {\n  public int size(String key) {\n    return 0;\n  }\n  private void lock() {}\n}\n",
			"  API:\n    class ⊛ Store extends Base @L1-6\n      fn ⊛ size(String key) → int @L2-4\n    +1 private, in signatures\n"},
		{"store.rs", "impl<'a> From<&'a str> for Store {\n    fn from(path: &str, n: usize) -> Self {\n        Store\n    }\n}\n",
			"  API:\n    impl From<&'a str> for Store @L1-5\n      fn ⊛ from(path:s, n:n) → Self @L2-4\n"},
		{"store.py", "class Store:\n    async def get(self, keys: dict[str, int], sep: str = ',') -> None:\n        def local(): pass\n",
			"  API:\n    class ⊛ Store @L1-3\n      async fn ⊛ get(keys:dict[str, int], sep:s=',') @L2-3\n"},
		{"guide.md", "# Guide\n\nWords.\n\n## Install\n\n```sh\n# not a heading\n```\n", "Guide @L1-9\n  Install @L5-9\n"},
		{"a.json", "{\n  // a note\n  \"name\": \"x\",\n  \"users\": [\n    {\"id\": 1},\n    {\"id\": 2},\n  ]\n}", "name: x @L3\nusers[2] @L4-7\n  id: 1 @L5\n"},
		{"a.jsonl", "{\"id\": 1}\n{\"id\": 2}\n", "records[2] @L1-2\n  id: 1 @L1\n"},
		{"a.yaml", "jobs:\n  test:\n    os: [linux, mac]\n\n# a note\nname: ci\n", "jobs {1} @L1-3\n  test {1} @L2-3\n    os[2]: linux, … @L3\nname: ci @L6\n"},
		{"b.yaml", "a: \"x\u2028y\"\nb: [1]\n", "a: x y @L1\nb[1]: 1 @L2\n"},
		{"a.toml", "title = \"x\"\n\n[[bin]]\nname = \"a\"\n[[bin]]\nname = \"b\"\n\n[tool.lint]\nrules = [\n  \"E\",\n]\n", "title: x @L1\nbin[2] @L3-6\n  name: a @L4\ntool.lint {1} @L8-11\n  rules[1]: E @L9-11\n"},
		{"broken.json", "{\"a\": [1, 2", invalidJSON},
		{"deep.json", strings.Repeat("[", 200_000), invalidJSON},
		{"empty.go", "", noStructure},
	} {
		f := inMemory(c.name, c.text)
		wantText(t, MapOf(f, nil), f.header()+"\n"+c.want)
	}
}

func TestADenseMapStillNamesEveryFunction(t *testing.T) {
	text := "package p\n"
	for i := range 100 {
		text += fmt.Sprintf("func Get%d(key string) int { return 0 }\n", i)
	}
	wantParts(t, MapOf(inMemory("a.go", text), nil), "    fn ⊛ Get0, Get1, Get2, Get3, Get4 @L2-6\n", "Get99 @L97-101\n")
}

func TestWhatDidNotParseIsMarked(t *testing.T) {
	f := inMemory("a.go", "package p\n\nfunc Good() {}\n\nfunc Broken( {\n}\n\nfunc After() {}\n")
	for _, text := range []string{MapOf(f, nil), SignaturesOf(f, nil), OutlineOf(f, Filter{}, nil).Text} {
		wantParts(t, text, "Good() @L3", "After() @L8", "did not parse, so listed roughly: @L")
	}
}

func TestAutoPicks(t *testing.T) {
	prose := strings.Repeat("## Part\n\nThe first paragraph is short.\n\n"+strings.Repeat("The second one goes on and on. ", 20)+"\n\n", 20)
	var records []string
	for i := range 500 {
		records = append(records, fmt.Sprintf(`{"id":%d,"label":"item %[1]d","tags":["a","b"]}`, i))
	}
	oneLine := `{"total":500,"items":[` + strings.Join(records, ",") + `]}`
	for _, c := range []struct {
		path, text, task string
		want             Mode
	}{
		{"a.go", longSource(2), "", Full},
		{"a.go", longSource(12), "", Signatures},
		{"a.go", longSource(50), "", Map},
		{"a.go", longSource(50), "the lease", Task},
		{"guide.md", prose, "", Aggressive},
		{"AGENTS.md", prose, "", Full},
		{".cursor/rules/go.mdc", prose, "", Full},
		{"a.json", oneLine, "", Map},
		{"app.js", strings.Repeat("function f(a){return a+1};", 2000), "", Aggressive},
		{"a.csv", strings.Repeat("1,some,more,cells\n", 2000), "", Aggressive},
	} {
		view := read(t, newReader(t, ""), inMemory(c.path, c.text), "auto", func(q *Request) { q.Task = c.task })
		if view.Mode != c.want {
			t.Errorf("%s of %d bytes: %s, want %s", c.path, len(c.text), view.Mode, c.want)
		}
	}
	wantParts(t, read(t, newReader(t, ""), inMemory("a.json", oneLine), "auto").Text, "total: 500 @L1\nitems[500] @L1\n  id: 0, label: item 0 @L1\n")

	r := newReader(t, "")
	r.Cache.SetTask("", "fix the loop in pipeline/a.go.")
	if view := read(t, r, inMemory("a.go", longSource(50)), "auto"); view.Mode != Full {
		t.Errorf("a file that the task names came as %s", view.Mode)
	}
}
