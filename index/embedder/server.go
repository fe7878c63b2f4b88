// Package embedder keeps the vectors that an embedding server gives a project's chunks.
package embedder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"strings"

	"github.com/philippgille/chromem-go"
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
	base := strings.TrimRight(s.URL, "/")
	if s.Provider == "ollama" && base == "" {
		base = "http://localhost:11434"
	}
	u, err := url.Parse(base)
	switch {
	case s.Model == "":
		return nil, errors.New("embedder.model is not set")
	case strings.ContainsAny(base, "@?"):
		return nil, errors.New("embedder.url must hold no credentials or query: set LEAN_CTX_EMBEDDER_KEY")
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("embedder.url must look like http://localhost:8080/v1")
	case s.Key != "" && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback():
		return nil, fmt.Errorf("the key would travel in the clear to %s: use https", u.Host)
	}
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
