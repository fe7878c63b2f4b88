package readers

import (
	"math"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/terms"
)

// entropyShare of a file's tokens is kept at most, unless its signatures alone are more.
const entropyShare = 0.55

// entropy keeps the lines that say the most for their length. A word says as
// much as it is rare in the file, and nothing where the file has already had it after the same word.
func entropy(f *File, options Options) string {
	s := newSelection(f, options, false)
	s.keepSignatures()
	counts, total := map[uint64]int{}, 0
	eachWord(f.Text, func(word uint64) {
		counts[word]++
		total++
	})
	comments := f.comments()
	pairs := map[uint64]struct{}{}
	worth := make([]float64, f.Lines()+1)
	for n := 1; n <= f.Lines(); n++ {
		var information float64
		var previous uint64
		eachWord(Cut(f.line(n), s.runes), func(word uint64) {
			if _, seen := pairs[previous*31+word]; !seen {
				pairs[previous*31+word] = struct{}{}
				information += math.Log2(1 + float64(total)/float64(max(counts[word], 1)))
			}
			previous = word
		})
		if comments[n] { // prose has a word in every token, which would otherwise crowd out the code
			information /= 3
		}
		worth[n] = information / (information + float64(s.costs[n]+1))
	}
	s.keepWorth(worth, s.budget(max(int(entropyShare*float64(f.Tokens())), smallView)))
	return s.view("")
}

// eachWord gives the hash of each identifier. Numbers are left out, since they alone tell most lines of a log apart.
func eachWord(text string, visit func(uint64)) {
	for start, end := terms.NextIdentifier(text, 0); start < end; start, end = terms.NextIdentifier(text, end) {
		if text[start] > '9' {
			visit(xxh3.HashString(text[start:end]))
		}
	}
}
