package rank

import (
	"github.com/leanctx/lean-ctx/index/document"
)

// Only chunks that match almost as well as the best one lend.
const (
	lendingShare = 0.7
	maxLenders   = 12
)

// lendCallers credits a function with the match of the callers and tests that
// use its name, since they often say in words what it does.
func (f *Features) lendCallers(candidates []Candidate) {
	type lender struct {
		file, chunk int
		amount      float32
	}
	var lenders []lender
	for file := range candidates {
		for i, v := range f.ChunksOf(file) {
			if v[soft] < lendingShare {
				continue
			}
			lenders = append(lenders, lender{file, i, v[soft] * v[soft]})
			for at := len(lenders) - 1; at > 0 && lenders[at].amount > lenders[at-1].amount; at-- {
				lenders[at], lenders[at-1] = lenders[at-1], lenders[at]
			}
			lenders = lenders[:min(len(lenders), maxLenders)]
		}
	}
	loans := make(map[document.Term]float32)
	for _, l := range lenders {
		c := &candidates[l.file]
		chunk := &c.Chunks[l.chunk]
		for _, token := range c.TokensOf(chunk) {
			// A name of one word is too often something else.
			if token.Joined() && token.Field() == document.Code && token.Term() != chunk.Key && loans[token.Term()] == 0 {
				loans[token.Term()] = l.amount
			}
		}
	}
	for file := range candidates {
		values := f.ChunksOf(file)
		for i := range values {
			if values[i][isFunction] > 0 && values[i][soft] > 0 {
				values[i][callers] = loans[candidates[file].Chunks[i].Key]
			}
		}
	}
}
