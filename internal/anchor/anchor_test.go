package anchor

import "testing"

// The digits are the start of BLAKE3's published digests of "" and "abc".
func TestLine(t *testing.T) {
	for line, want := range map[string]string{"": "7:af13|x", " \t\r\n": "7:af13|x", "abc": "7:6437|x", "abc \r": "7:6437|x"} {
		if got := Line(7, line, "x"); got != want {
			t.Errorf("Line(%q) = %q, want %q", line, got, want)
		}
	}
	if Hash(" abc") == Hash("abc") {
		t.Error("indentation must count")
	}
}
