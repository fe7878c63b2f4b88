package remote

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
)

func sampleDocument() *document.Document {
	text := []byte("package net\n\n// Cap limits retries.\nfunc (r *Retrier) Cap(n int) int { return min(n, r.most) }\n\nfunc TestCap() { log(\"größe\") }\n")
	return document.NewAnalyzer(embed.Builtin()).Analyze("net/retry_test.go", text, syntax.Parse("net/retry_test.go", text))
}

// This fails when Document gains a field that a push leaves behind.
func TestDocumentsSurviveTheTrip(t *testing.T) {
	sent := sampleDocument()
	data := encode(sent, wholeDocument)
	if got, err := decode(data, wholeDocument); err != nil || !reflect.DeepEqual(&got, sent) {
		t.Errorf("%v\nsent %+v\ngot  %+v", err, sent, got)
	}
	for n := range data {
		if _, err := decode(data[:n], wholeDocument); err == nil {
			t.Fatalf("the first %d of %d bytes pass for a document", n, len(data))
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(sampleDocument(), wholeDocument))
	f.Fuzz(func(t *testing.T, data []byte) {
		if d, err := decode(data, wholeDocument); err == nil {
			once := encode(&d, wholeDocument)
			if again, err := decode(once, wholeDocument); err != nil || !bytes.Equal(encode(&again, wholeDocument), once) {
				t.Errorf("%+v changes on a second trip: %v", d, err)
			}
		}
	})
}
