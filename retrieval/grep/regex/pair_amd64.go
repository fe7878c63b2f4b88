package regex

import "golang.org/x/sys/cpu"

// skipMismatches returns a length of xs and ys in which no pair matches.
func skipMismatches(xs, ys []byte, a, b, mask uint64) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return skipMismatchesAVX2(xs, ys, a, b, mask)
}

//go:noescape
func skipMismatchesAVX2(xs, ys []byte, a, b, mask uint64) int
