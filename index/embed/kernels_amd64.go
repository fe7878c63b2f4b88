package embed

import "golang.org/x/sys/cpu"

func dot(a, b *Vector) int32 {
	if !cpu.X86.HasAVX2 {
		return dotPlain(a, b)
	}
	return dotAVX2(a, b)
}

func scan(query *Vector, rows []Vector, cosines []float32) {
	if !cpu.X86.HasAVX2 {
		scanPlain(query, rows, cosines)
		return
	}
	scanAVX2(query, rows, cosines, cosinePerDot)
}

func add(s *Sum, v *Vector, factor float32) {
	if !cpu.X86.HasAVX2 {
		addPlain(s, v, factor)
		return
	}
	addAVX2(s, v, factor)
}

func squares(s *Sum, lanes *[8]float32) {
	if !cpu.X86.HasAVX2 {
		squaresPlain(s, lanes)
		return
	}
	squaresAVX2(s, lanes)
}

func quantize(v *Vector, s *Sum, factor float32) {
	if !cpu.X86.HasAVX2 {
		quantizePlain(v, s, factor)
		return
	}
	quantizeAVX2(v, s, factor)
}

//go:noescape
func dotAVX2(a, b *Vector) int32

//go:noescape
func scanAVX2(query *Vector, rows []Vector, cosines []float32, factor float32)

//go:noescape
func addAVX2(s *Sum, v *Vector, factor float32)

//go:noescape
func squaresAVX2(s *Sum, lanes *[8]float32)

//go:noescape
func quantizeAVX2(v *Vector, s *Sum, factor float32)
