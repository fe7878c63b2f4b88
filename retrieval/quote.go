package retrieval

import (
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
)

// Quote returns a place's lines from its file's text, in the form of Hit.Text.
func Quote(text []byte, p Place, redact Redact) string {
	start, end := byteRange(text, document.Lines{First: uint32(p.Start), Last: uint32(p.End)})
	return strings.TrimSuffix(strings.ReplaceAll(redact(text, start, end), "\r\n", "\n"), "\n")
}
