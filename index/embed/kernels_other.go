//go:build !amd64

package embed

func dot(a, b *Vector) int32                               { return dotPlain(a, b) }
func scan(query *Vector, rows []Vector, cosines []float32) { scanPlain(query, rows, cosines) }
func add(s *Sum, v *Vector, factor float32)                { addPlain(s, v, factor) }
func squares(s *Sum, lanes *[8]float32)                    { squaresPlain(s, lanes) }
func quantize(v *Vector, s *Sum, factor float32)           { quantizePlain(v, s, factor) }
