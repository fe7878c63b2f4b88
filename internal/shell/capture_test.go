package shell

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCaptureOfTwoGigabytesIsBounded(t *testing.T) {
	var c capture
	piece := []byte(strings.Repeat("a line\n", 1<<14))
	for c.size() < 2<<30 {
		c.add(piece)
	}
	c.add([]byte("the end"))
	if held := cap(c.head) + cap(c.tail); held > 4*keptBytes {
		t.Errorf("it holds %d bytes", held)
	}
	if text, gap := c.take(true); !gap || !strings.HasSuffix(text, "\na line\nthe end") {
		t.Errorf("gap %v, and it ends %q", gap, text[len(text)-30:])
	}
}

func TestPiecesNeverSplitASecret(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\nAAAA\nBBBB\n-----END PRIVATE KEY-----\n"
	whole := "a\n" + token + "\n" + key + "z"
	for at := range len(whole) {
		var c capture
		c.add([]byte(whole[:at]))
		first, _ := c.take(false)
		c.add([]byte(whole[at:]))
		rest, _ := c.take(true)
		for _, secret := range []string{token, key} {
			if first+rest != whole || !strings.Contains(first, secret) && !strings.Contains(rest, secret) {
				t.Fatalf("split into %q and %q", first, rest)
			}
		}
	}
}

func TestCutAccountsForEveryLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var text strings.Builder
		count, limit := 1+random.IntN(300), 1000+random.IntN(3000)
		for n := range count {
			fmt.Fprintf(&text, "%d %s%s\n", n, []string{"", "error "}[random.IntN(2)], strings.Repeat("語", random.IntN(1+random.IntN(400))))
		}
		got, next := cut(text.String(), limit, nil), 0
		for line := range strings.Lines(got) {
			var n int
			if _, err := fmt.Sscanf(line, "[%d lines omitted]", &n); err == nil {
				next += n
			} else if next++; !strings.HasPrefix(line, fmt.Sprint(next-1, " ")) {
				t.Fatalf("line %d is %q", next-1, line)
			}
		}
		if next != count || len(got) > limit+50 || !utf8.ValidString(got) {
			t.Fatalf("%d of %d lines, in %d of %d bytes", next, count, len(got), limit)
		}
	}
}
