package leanctx

import (
	"encoding/hex"

	"github.com/zeebo/blake3"

	"github.com/leanctx/lean-ctx/internal/shell"
	"github.com/leanctx/lean-ctx/internal/shell/compress"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

// Hash returns the BLAKE3 hash of bytes or text, as 64 hex digits.
func Hash[T ~string | ~[]byte](data T) string {
	sum := blake3.Sum256([]byte(data))
	return hex.EncodeToString(sum[:])
}

// CountTokens counts a text's tokens in the o200k_base encoding.
func CountTokens(text string) int { return tokens.Count(text) }

// CompressOutput shortens what a command line printed, without running it. If
// nothing can go, as with a file's contents, it returns the output and false.
// It does not redact.
func CompressOutput(command, output string) (text string, compressed bool) {
	if text = shell.Compress(command, output, compress.Lite); len(text) < len(output) {
		return text, true
	}
	return output, false
}
