package main

import (
	"unsafe"

	"github.com/leanctx/lean-ctx/index/embed"
)

// pick is a multiple of one row of a table.
type pick struct {
	row    int32
	weight float32
}

// addRowsPlain is the twin of the one kernel that training needs: embedding a
// text, the matrix products and the gradients are all weighted sums of rows.
// The conversion forbids a fused multiply-add, which rounds differently.
func addRowsPlain(sum *embed.Sum, table []embed.Sum, picks []pick) {
	for _, p := range picks {
		for i, x := range &table[p.row] {
			sum[i] += float32(p.weight * x)
		}
	}
}

// addScaled adds factor times row to sum.
func addScaled(sum, row *embed.Sum, factor float32) {
	addRows(sum, unsafe.Slice(row, 1), []pick{{0, factor}})
}

// scale multiplies row by factor.
func scale(row *embed.Sum, factor float32) { addScaled(row, row, factor-1) }

func dot(a, b *embed.Sum) float32 {
	var s0, s1, s2, s3 float32 // independent sums, so that the additions overlap
	for i := 0; i < embed.Dim; i += 4 {
		s0, s1, s2, s3 = s0+a[i]*b[i], s1+a[i+1]*b[i+1], s2+a[i+2]*b[i+2], s3+a[i+3]*b[i+3]
	}
	return s0 + s1 + s2 + s3
}
