package tokens

import (
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

var update = flag.Bool("update", false, "rewrite o200k.bin")

func TestTable(t *testing.T) {
	reference := codec.NewO200kBase()
	words := make([]uint32, slotCount+tokenCount+1)
	var text []byte
	for r := range uint32(tokenCount) {
		token, err := reference.Decode([]uint{uint(r)})
		if err != nil {
			t.Fatal(err)
		}
		slot, check := hash(token)
		for words[slot] != 0 {
			slot = (slot + 1) % slotCount
		}
		text = append(text, token...)
		words[slot], words[slotCount+r+1] = check|(r+1), uint32(len(text))
	}
	want, _ := binary.Append(nil, binary.LittleEndian, words)
	want = append(want, text...)
	if *update {
		if err := os.WriteFile("o200k.bin", want, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != string(want) {
		t.Fatal("o200k.bin is not the library's vocabulary: run go generate")
	}
}

// The encoding's pattern says \s*[\r\n]+, and "\n    \n" is a token, but the
// library's generated matcher stops at the first line end.
var librarySplitsWrongly = regexp.MustCompile(`[\r\n][\t\v\f\x{85}\pZ]+[\r\n]`)

func TestBlankLineWithSpaces(t *testing.T) {
	if got := Count("a\n    \n    b"); got != 4 {
		t.Errorf(`got %d tokens, want "a", "\n    \n", "   " and " b"`, got)
	}
}

func sameAsLibrary(t *testing.T, reference *codec.Codec, text string) {
	t.Helper()
	if librarySplitsWrongly.MatchString(text) {
		return
	}
	if want, err := reference.Count(text); err != nil || Count(text) != want {
		t.Fatalf("Count(%.200q) = %d, want %d (%v)", text, Count(text), want, err)
	}
}

func TestSameAsLibrary(t *testing.T) {
	reference := codec.NewO200kBase()
	parts := strings.Split("a|the|HTTP|Server|É|é|ǅ|ʰ|中文|ا|\u0301|'s|'LL|'Re|'|7|2024|²|٣| | |  |\t|\u00a0|\u3000|\u0085|\n|\r\n|/|//|(|);|_|😀|\x00|<|endoftext|>", "|")
	r := rand.New(rand.NewPCG(1, 1))
	for range 30000 {
		text := ""
		for range r.IntN(9) {
			text += parts[r.IntN(len(parts))]
		}
		sameAsLibrary(t, reference, text)
	}
	for _, part := range parts {
		sameAsLibrary(t, reference, strings.Repeat(part, 700))
	}
	sameAsLibrary(t, reference, source(t))
}

func TestHugeRun(t *testing.T) {
	if got, want := Count(strings.Repeat("a", 1<<20+1)), 1<<17+1; got != want {
		t.Errorf("got %d tokens, want %d", got, want)
	}
}

func FuzzCount(f *testing.F) {
	reference := codec.NewO200kBase()
	f.Add("We'll count 1234 HTTPServers \r\n\n  // 中文")
	f.Add("caf\xe9")
	f.Add("\x7f")
	f.Fuzz(func(t *testing.T, text string) {
		// The library drops DEL, although the encoding's pattern matches it and it has a token.
		if utf8.ValidString(text) && !strings.Contains(text, "\x7f") {
			sameAsLibrary(t, reference, text)
		} else if n := Count(text); n < 1 || n > len(text) {
			t.Fatalf("Count(%q) = %d", text, n)
		}
	})
}

func source(t testing.TB) string {
	text, err := os.ReadFile("split.go")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func BenchmarkCount(b *testing.B) {
	text := source(b)
	reference := codec.NewO200kBase()
	for name, count := range map[string]func(){"ours": func() { Count(text) }, "library": func() { _, _ = reference.Count(text) }} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				count()
			}
		})
	}
}
