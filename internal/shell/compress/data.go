package compress

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// A TOON array declares its length, and a table its fields: "users[2]{id,name}:".
var toonHeader = lazy(`(?m)^\s*[\w."-]*\[#?\d+[|\t]?\](\{[^}\n]*\})?:\r?$`)

// isData reports whether text is binary, JSON, JSON lines or TOON.
func isData(text string) bool {
	if !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 {
		return true
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		var first json.RawMessage
		if json.NewDecoder(strings.NewReader(text)).Decode(&first) == nil && strings.ContainsAny(text[len(text)-1:], "}]") {
			return true
		}
	}
	return toonHeader().MatchString(text[:min(len(text), 2048)])
}

// pinJSON protects JSON that stands among other lines, as when a warning shares its stream.
func pinJSON(p *page) {
	start := -1
	for i, s := range p.open() {
		switch {
		case strings.HasPrefix(s, `{"`), strings.HasPrefix(s, `[{"`), strings.HasPrefix(s, `["`):
			p.pin(i, i+1)
		case s == "{" || s == "[":
			start = i
		case start >= 0 && (s == "}" || s == "]"):
			p.pin(start, i+1)
			start = -1
		}
	}
}
