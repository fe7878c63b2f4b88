package edit

import (
	"strings"
	"testing"
)

func TestTextCopiedFromAnAnswer(t *testing.T) {
	const file = "class A:\n  def f():\n    a()\n\n    b()\n  def g():\n    x()\n    y()\ndef h():\n  x()\n  y()\n\n  z()"
	for _, c := range []struct{ old, new, from, to string }{
		{"def f():\n  a()\n  b()", "def f():\n  a()\n  if c:\n    b()", "    b()", "    if c:\n      b()"},
		{"a()\nb()\n", "c()\nb()\n", "a()", "c()"},
		{"a()\nb()", "a()\n\nc()\nb()", "a()\n", "a()\n\n    c()\n"},
		{"a()\nb()", "c()\na()\nb()", "a()", "c()\n    a()"},
		{"a()\nb()", "", "    a()\n\n    b()\n", ""},
		{"y()\nz()", "y()\nw()", "z()", "w()"},
		// Refused: two places, another nesting, part of a line, and text that does not come from an answer.
		{old: "x()\ny()", new: "q()"},
		{old: "def f():\na()", new: "q()"},
		{old: "f():\n  a()", new: "q()"},
		{old: "a()\n\n\nb()", new: "q()"},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			got, err := replaceText(strings.ReplaceAll(file, "\n", end), Op{Kind: ReplaceUnique, Old: c.old, New: c.new})
			want := strings.ReplaceAll(strings.Replace(file, c.from, c.to, 1), "\n", end)
			if (err != nil) != (c.from == "") || err == nil && got != want {
				t.Errorf("%q to %q gives %q, %v", c.old, c.new, got, err)
			}
		}
	}
}
