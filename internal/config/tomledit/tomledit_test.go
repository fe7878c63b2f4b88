package tomledit

import (
	"slices"
	"strings"
	"testing"
)

func TestSetKeepsTheRest(t *testing.T) {
	for _, c := range []struct{ text, key, want string }{
		{"", "a", "a = 'new'\n"},
		{"# top\na = [\n  1, # one\n] # why\n", "a", "# top\na = 'new' # why\n"},
		{"b = 1\n\n# about t\n[t]\n", "a", "b = 1\na = 'new'\n\n# about t\n[t]\n"},
		{"s = '''\n[t]\n'''", "t.a", "s = '''\n[t]\n'''\n[t]\na = 'new'\n"},
		{"[t] # mine\r\n[u]\r\n", "t.a", "[t] # mine\r\na = 'new'\r\n[u]\r\n"},
		{"t.b = 1\n", "t.a", "t.b = 1\nt.a = 'new'\n"},
	} {
		got, err := Set([]byte(c.text), strings.Split(c.key, "."), "new")
		if string(got) != c.want || err != nil {
			t.Errorf("Set(%q, %s) = %q, %v; want %q", c.text, c.key, got, err, c.want)
		}
	}
}

func FuzzSetThenDelete(f *testing.F) {
	for _, seed := range []string{"", "t = {a = 1}", "[t]\na = 1 # c\n[[u]]\nb = 2", "t.a.b = 1\n", "[[t]]\n"} {
		f.Add([]byte(seed))
	}
	key := []string{"t", "a"}
	has := func(t *testing.T, data []byte) bool {
		doc, err := Parse(data)
		if err != nil {
			t.Fatalf("%q: %v", data, err)
		}
		return slices.ContainsFunc(doc.Values, func(v Value) bool { return slices.Equal(v.Key, key) && v.Value == "new" })
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		set, err := Set(data, key, "new")
		if err != nil {
			return
		}
		deleted, err := Delete(set, key)
		if err != nil || !has(t, set) || has(t, deleted) {
			t.Errorf("%q became %q, then %q, %v", data, set, deleted, err)
		}
	})
}
