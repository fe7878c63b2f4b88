package terms

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"readFile":                  "read file +readfil",
		"read_file":                 "read file +readfil",
		"READ_FILE":                 "read file +readfil",
		"HTTPServer":                "http server +httpserver",
		"parseURLs":                 "pars url +parseurl",
		"sha256":                    "sha 256 +sha256",
		"__init__":                  "init",
		"where are retries capped?": "retri cap",
		"“Größe”—limit":             "größe limit",
		"读取文件":                      "读取 取文 文件",
		"0x1F 0xdeadbeefcafe 302 x": "+0x1f 302",
		strings.Repeat("Ab", 50):    "",
	} {
		var got []string
		for _, term := range Split(text) {
			if term.Joined {
				term.Stem = "+" + term.Stem
			}
			got = append(got, term.Stem)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("readHTTPFile_2 读取 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range Split(text) {
			if term.Stem == "" || !utf8.ValidString(term.Word) {
				t.Fatalf("bad term %+v", term)
			}
		}
	})
}
