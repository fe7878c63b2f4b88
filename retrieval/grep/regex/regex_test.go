package regex

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// matches gives each matching line's offset and spans.
func matches(p *Pattern, text string) (found []string) {
	m := p.NewMatcher()
	m.Reset([]byte(text))
	for start, end := m.NextLine(0); start < len(text); start, end = m.NextLine(end) {
		found = append(found, fmt.Sprint(start, m.Spans([]byte(text[start:end]))))
	}
	return found
}

// sameAsRegexp holds where package regexp means the same: on ASCII without \r and \v.
func sameAsRegexp(t *testing.T, pattern, text string) {
	t.Helper()
	p, err := Compile([]string{pattern}, Options{})
	plain, plainErr := regexp.Compile(pattern)
	if err != nil || plainErr != nil {
		return
	}
	var want []string
	at := 0
	for line := range strings.Lines(text) {
		var spans []Span
		for _, m := range plain.FindAllStringIndex(strings.TrimSuffix(line, "\n"), -1) {
			spans = append(spans, Span{m[0], m[1]})
		}
		if spans != nil {
			want = append(want, fmt.Sprint(at, spans))
		}
		at += len(line)
	}
	if got := matches(p, text); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%q in %q:\ngot  %v\nwant %v", pattern, text, got, want)
	}
}

func randomPattern(r *rand.Rand, depth int) (pattern string) {
	atoms := strings.Fields(`a b Q ab Qz zQa _ 7 . \. \w \W \d \s \S \b \B ^ $ \A \z [ab] [^a] [\w-] [^\W\d] []Q] [[:upper:]] (?i:qZ) (?i:s) \x51 \Q.\E`)
	for range 1 + r.IntN(3) {
		if depth > 0 && r.IntN(4) == 0 {
			pattern += "(" + randomPattern(r, depth-1) + "|" + randomPattern(r, depth-1) + ")"
		} else {
			pattern += atoms[r.IntN(len(atoms))]
		}
		pattern += []string{"*", "+", "?", "*?", "{2}", "{0,2}", "{2,}", "", "", "", "", "", "", "", ""}[r.IntN(15)]
	}
	return pattern
}

func TestSameAsRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		text := make([]byte, r.IntN(200))
		for i := range text {
			text[i] = "aabQqzZS_7.- \n"[r.IntN(14)]
		}
		sameAsRegexp(t, randomPattern(r, 2), string(text))
	}
}

func TestMoreStatesThanFit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	text := make([]byte, 40000)
	for i := range text {
		text[i] = "ab\n"[r.IntN(201)/100]
	}
	sameAsRegexp(t, `a[ab]{15}$`, string(text))
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct {
		pattern string
		opts    Options
		text    string
		want    string
	}{
		{`\w+\s\d`, Options{}, "é中\u00a0٣", "[0 [{0 9}]]"},
		{`\bcaf\b`, Options{}, "café caf", "[0 [{6 9}]]"},
		{`\<a\>`, Options{}, "ba a ab", "[0 [{3 4}]]"},
		{`-x`, Options{Word: true}, "a-x -x -xy", "[0 [{4 6}]]"},
		{`a|ab`, Options{Word: true}, "ab", "[0 [{0 2}]]"},
		{`a.`, Options{Fixed: true, WholeLine: true}, "ab\na.\na.c", "[3 [{0 2}]]"},
		{`task`, Options{IgnoreCase: true}, "TASK\nta\u017f\u212a", "[0 [{0 4}] 5 [{0 7}]]"},
		{`ÉTÉ`, Options{IgnoreCase: true}, "été", "[0 [{0 5}]]"},
		{`ab\S`, Options{SmartCase: true}, "ABC", "[0 [{0 3}]]"},
		{`Ab`, Options{SmartCase: true}, "AB", "[]"},
		{`\p{Lu}`, Options{SmartCase: true}, "a", "[]"},
		{`caf\u00e9\b`, Options{}, "caf\xe9 café", "[0 [{0 4} {5 10}]]"},
		{`b$`, Options{}, "ab\r\nb\rc\n", "[0 [{1 2}]]"},
		{`\r$`, Options{}, "a\nb\r\n", "[2 [{1 2}]]"},
		{`a\sb`, Options{}, "a\nb", "[]"},
	} {
		p, err := Compile([]string{c.pattern}, c.opts)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(matches(p, c.text)); got != c.want {
			t.Errorf("%q %+v in %q: got %s, want %s", c.pattern, c.opts, c.text, got, c.want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for pattern, want := range map[string]string{
		`func \(\w+\) Close`: "[[func (] [) Close]]", `(?i)Dead`: "[[dead]]", `TODO|TOP`: "[[TODO TOP]]",
		`gr[ae]y+`: "[[gra gre] [y]]", `foo.*x|bar`: "[[foo bar]]", `a?|b`: "[]", `[A-Z]{3}`: "[]",
	} {
		if p, err := Compile([]string{pattern}, Options{}); err != nil || fmt.Sprint(p.Literals()) != want {
			t.Errorf("%s: got %v, %v; want %s", pattern, p.Literals(), err, want)
		}
	}
}

func TestErrorsGiveThePlace(t *testing.T) {
	for pattern, want := range map[string]string{
		`é\((b[(]`: "column 4: missing closing )", `(a))b`: "column 4: unexpected )", `ab[c`: "column 3: missing closing ]", `a\`: "column 2",
		`a*(*b)`: "column 4", `\w[z-a]`: "column 4", `a(?<!b)`: "column 2: look-around", `(a)\1`: "column 4", `a\nb`: "one at a time",
		`[\w&&[^a]]`: "column 4: classes", `[[a-z][0-9]]`: "column 2: classes",
	} {
		if _, err := Compile([]string{pattern}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", pattern, err, want)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add(`(?i)a+\b[^]\W]|\Q.`, "Aa b.\nab")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if p, err := Compile([]string{pattern}, Options{Word: true}); err == nil {
			matches(p, text)
		}
		if !strings.ContainsFunc(pattern+text, func(r rune) bool { return r > '~' || strings.ContainsRune("\r\v<>", r) }) {
			sameAsRegexp(t, pattern, text)
		}
	})
}
