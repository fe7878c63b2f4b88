//go:build !amd64

package regex

func skipMismatches(_, _ []byte, _, _, _ uint64) int { return 0 }
