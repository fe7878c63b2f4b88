package embed

import "math"

// These are the plain twins of kernels_amd64.s. They give the same bits, so an
// index does not depend on the processor that built it. The float32 conversions
// forbid fused multiply-adds, which round differently.

func dotPlain(a, b *Vector) (sum int32) {
	for i := range a {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}

func scanPlain(query *Vector, rows []Vector, cosines []float32) {
	for i := range rows {
		cosines[i] = float32(dotPlain(query, &rows[i])) * cosinePerDot
	}
}

func addPlain(s *Sum, v *Vector, factor float32) {
	for i := range s {
		s[i] += float32(factor * float32(v[i]))
	}
}

func squaresPlain(s *Sum, lanes *[8]float32) {
	for i, x := range s {
		lanes[i%8] += float32(x * x)
	}
}

func quantizePlain(v *Vector, s *Sum, factor float32) {
	for i, x := range s {
		v[i] = int8(min(max(math.RoundToEven(float64(x*factor)), math.MinInt8), math.MaxInt8))
	}
}
