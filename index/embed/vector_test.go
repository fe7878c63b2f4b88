package embed

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/philippgille/chromem-go"
)

func randomSum(r *rand.Rand) (s Sum) {
	for i := range s {
		s[i] = float32(r.NormFloat64())
	}
	return s
}

func TestKernelsMatchTheirPlainTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	rows := make([]Vector, 200)
	for i := range rows {
		for j := range Dim {
			rows[i][j] = int8(r.Uint32())
		}
	}
	for j := range Dim { // the largest products
		rows[0][j], rows[1][j] = math.MinInt8, math.MaxInt8
	}
	for n := range rows {
		v := &rows[n]
		if got, want := dot(v, &rows[0]), dotPlain(v, &rows[0]); got != want {
			t.Fatalf("dot = %d, want %d", got, want)
		}
		got, want := make([]float32, len(rows)), make([]float32, len(rows))
		scan(v, rows[:n], got)
		scanPlain(v, rows[:n], want)
		if !slices.Equal(got, want) {
			t.Fatalf("scans of %d rows differ", n)
		}

		sum, factor := randomSum(r), r.Float32()
		plainSum := sum
		add(&sum, v, factor)
		addPlain(&plainSum, v, factor)
		var lanes, plainLanes [8]float32
		squares(&sum, &lanes)
		squaresPlain(&sum, &plainLanes)
		sum[0], sum[1] = 0.25, 0.75 // ties, once doubled
		plainSum[0], plainSum[1] = sum[0], sum[1]
		var out, plainOut Vector
		quantize(&out, &sum, 2)
		quantizePlain(&plainOut, &sum, 2)
		if sum != plainSum || lanes != plainLanes || out != plainOut {
			t.Fatalf("row %d: same add %t, squares %t, quantize %t", n, sum == plainSum, lanes == plainLanes, out == plainOut)
		}
	}
}

func TestScansMatchExactSearch(t *testing.T) {
	const tolerance = 0.005
	r := rand.New(rand.NewPCG(2, 2))
	exact, err := chromem.NewDB().CreateCollection("exact", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	query := randomSum(r)
	rows := make([]Vector, 2000)
	for i := range rows {
		sum, pull := randomSum(r), float32(r.NormFloat64())
		for j := range sum {
			sum[j] += pull * query[j]
		}
		rows[i] = sum.Vector()
		if err := exact.AddDocument(t.Context(), chromem.Document{ID: strconv.Itoa(i), Embedding: sum[:]}); err != nil {
			t.Fatal(err)
		}
	}
	results, err := exact.QueryEmbedding(t.Context(), query[:], len(rows), nil, nil)
	if err != nil || len(results) != len(rows) {
		t.Fatalf("%d results, error %v", len(results), err)
	}
	direction := query.Vector()
	for name, scan := range map[string]func(*Vector, []Vector, []float32){"Scan": Scan, "scanPlain": scanPlain} {
		cosines := make([]float32, len(rows))
		scan(&direction, rows, cosines)
		for _, want := range results {
			i, _ := strconv.Atoi(want.ID)
			if math.Abs(float64(cosines[i]-want.Similarity)) > tolerance {
				t.Errorf("%s: row %d has cosine %f, want %f", name, i, cosines[i], want.Similarity)
			}
		}
	}
}

func TestEmptyTextHasTheZeroVector(t *testing.T) {
	if v := new(Sum).Vector(); v != (Vector{}) {
		t.Errorf("got %v", v)
	}
}

func BenchmarkScan100k(b *testing.B) {
	r := rand.New(rand.NewPCG(3, 3))
	rows, cosines := make([]Vector, 100_000), make([]float32, 100_000)
	for i := range rows {
		sum := randomSum(r)
		rows[i] = sum.Vector()
	}
	for b.Loop() {
		Scan(&rows[0], rows, cosines)
	}
}

func BenchmarkVector(b *testing.B) {
	sum := randomSum(rand.New(rand.NewPCG(4, 4)))
	for b.Loop() {
		sum.Vector()
	}
}
