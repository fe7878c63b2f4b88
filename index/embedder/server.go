// Package embedder keeps the vectors that an embedding server gives a project's chunks.
package embedder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"

	"github.com/philippgille/chromem-go"

	"github.com/leanctx/lean-ctx/internal/endpoint"
)

// Server names an embedding server and a model.
type Server struct {
	// Provider is "ollama", or "openai" for any compatible API.
	Provider, URL, Model, Key string
}

// ask returns a text's vector.
type ask func(context.Context, string) (vector, error)

// client checks the settings. It sends nothing.
func (s Server) client() (ask, error) {
	if s.Model == "" {
		return nil, errors.New("embedder.model is not set")
	}
	if s.Provider == "ollama" && s.URL == "" {
		s.URL = "http://localhost:11434"
	}
	u, err := endpoint.Parse(s.URL, "http://localhost:8080/v1", s.Key != "")
	if err != nil {
		return nil, fmt.Errorf("embedder.url %w", err)
	}
	base := u.String()
	if u.Path == "" {
		base += map[string]string{"ollama": "/api", "openai": "/v1"}[s.Provider]
	}
	embed := chromem.NewEmbeddingFuncOpenAICompat(base, s.Key, s.Model, new(true)) // quantize scales it anyway
	if s.Provider == "ollama" {
		embed = chromem.NewEmbeddingFuncOllama(s.Model, base)
	}
	return func(ctx context.Context, text string) (vector, error) {
		values, err := embed(ctx, text)
		if err != nil {
			return nil, err
		}
		return quantize(values)
	}, nil
}

// busy reports whether the server asked for the same request later, which says nothing against the text.
// chromem-go gives the status only in the error's words.
func busy(err error) bool {
	matched, _ := regexp.MatchString(`embedding API: (408|429|502|503|504)\b`, err.Error())
	return matched
}

// vector holds signed bytes. Only its direction counts.
type vector []byte

func quantize(values []float32) (vector, error) {
	var largest float64
	for _, x := range values {
		largest = max(largest, math.Abs(float64(x)))
	}
	if !(largest > 0) || math.IsInf(largest, 0) || len(values) > math.MaxUint16 {
		return nil, errors.New("the server's vector is not usable")
	}
	v := make(vector, len(values))
	for i, x := range values {
		v[i] = byte(int8(math.Round(float64(x) / largest * 127)))
	}
	return v, nil
}

// cosine is 0 for vectors that cannot be compared.
func cosine(a, b vector) float32 {
	if len(a) != len(b) {
		return 0
	}
	var ab, aa, bb int32
	for i := range a {
		x, y := int32(int8(a[i])), int32(int8(b[i]))
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return float32(float64(ab) / math.Sqrt(max(float64(aa)*float64(bb), 1)))
}
