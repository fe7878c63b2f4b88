package bench

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const goodLine = `{"id": "a", "query": "café", "gold": [{"path": "./a.go", "start": 3}]}`

func TestEncodings(t *testing.T) {
	clean := "\n" + goodLine + "\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := []Query{{ID: "a", Kind: "query", Text: "café", Gold: []Gold{{Path: "a.go", Start: 3, End: 3}}, Source: "q:2"}}
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), utf16, strings.ReplaceAll(clean, "é", "\xe9"), "\n" + goodLine} {
		if got, err := parseQueries("q", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, error %v", text, got, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for line, want := range map[string]string{
		`{"query": `:                                 "unexpected end",
		`{"gold": [{"path": "a"}]}`:                  `"query" is missing`,
		`{"query": "x"}`:                             `"gold" is missing`,
		`{"query": "x", "gold": ["a"]}`:              "cannot unmarshal",
		`{"query": "x", "gold": [{}]}`:               "gold path",
		`{"query": "x", "gold": [{"path": "../a"}]}`: "gold path",
		`{"query": "x", "gold": [{"path": "a", "start": 5, "end": 4}]}`: "not a range",
		`{"query": "x", "gold": [{"path": "a", "end": 4}]}`:             "not a range",
		`{"query": "x", "root": "/", "gold": [{"path": "a"}]}`:          "root",
		`{"query": "x", "repo": "../x", "gold": [{"path": "a"}]}`:       "repo",
	} {
		_, err := parseQueries("q", []byte(goodLine+"\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "q:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", line, err, want)
		}
	}
}

func FuzzParseQueries(f *testing.F) {
	f.Add([]byte(goodLine))
	f.Fuzz(func(t *testing.T, data []byte) {
		queries, _ := parseQueries("q", data)
		for _, q := range queries {
			if hits := []Hit{{Path: q.Gold[0].Path}}; Rank(hits, q.Gold) != 1 {
				t.Errorf("%+v cannot be answered", q)
			}
		}
	})
}
