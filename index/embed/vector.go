// Package embed turns the terms of a text into a vector, with a table of word
// vectors that is built into the binary, and compares such vectors.
package embed

import "math"

// Dim is the number of dimensions.
const Dim = 256

// unit is the length of a Vector. A component is typically 1/16 of the length,
// so only those over five standard deviations are clipped.
const unit = 384

const cosinePerDot = float32(1.0 / (unit * unit))

// Vector is a direction. All have the same length, so a dot product needs no
// factor of its own to be a cosine. The zero Vector is that of an empty text.
type Vector [Dim]int8

// Sum collects the rows of a text's terms.
type Sum [Dim]float32

// Length returns the Euclidean length of s.
func (s *Sum) Length() float32 {
	var lanes [8]float32
	squares(s, &lanes)
	var total float64
	for _, lane := range lanes {
		total += float64(lane)
	}
	return float32(math.Sqrt(total))
}

// Vector returns the direction of s.
func (s *Sum) Vector() (v Vector) {
	if length := s.Length(); length > 0 {
		quantize(&v, s, unit/length)
	}
	return v
}

// Cosine returns the cosine of the angle between a and b, to about 0.005.
func Cosine(a, b *Vector) float32 { return float32(dot(a, b)) * cosinePerDot }

// Scan sets cosines[i] to the cosine of query and rows[i].
// It panics if cosines is shorter than rows.
func Scan(query *Vector, rows []Vector, cosines []float32) {
	if len(cosines) < len(rows) {
		panic("embed: fewer cosines than rows")
	}
	scan(query, rows, cosines)
}
