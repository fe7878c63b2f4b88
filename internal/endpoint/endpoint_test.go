package endpoint

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseWithCredentials(t *testing.T) {
	for address, want := range map[string]string{
		" https://example.com/search/ ":  "https://example.com/search <nil>",
		"http://[::1]:9200":              "<nil>",
		"http://localhost":               "<nil>",
		"http://localhost.example.com":   "must use https",
		"example.com:9200":               "must look like",
		"https://ci:sesame@example.com":  "must hold no credentials",
		"https://example.com?key=sesame": "must hold no credentials",
	} {
		if got := fmt.Sprint(Parse(address, "https://example.com", true)); !strings.Contains(got, want) || strings.Contains(got, "sesame") {
			t.Errorf("%q: got %s, want %s", address, got, want)
		}
	}
}
