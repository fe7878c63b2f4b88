package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

func TestLedgerMatchesWhatMCPReturned(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../internal/savings")); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	p := startMCP(t, dir)
	p.handshake("test")
	p.request("tools/list", map[string]any{}, new(any))

	type args = map[string]any
	reference, returned, failures := codec.NewO200kBase(), 0, 0
	for i := range 10 {
		file, name := filepath.Base(files[i%len(files)]), []string{"settle", "parse", "takeBack", "measure", "fold"}[i%5]
		for _, call := range []struct {
			tool string
			args args
		}{
			{"ctx_compose", args{"task": "where does the ledger " + name, "budget": 300 + 50*i}},
			{"ctx_semantic_search", args{"query": name + " an event"}},
			{"ctx_read", args{"path": file, "mode": "map"}},
			{"ctx_read", args{"path": file, "mode": "lines:5-30"}},
			{"ctx_read", args{"path": file, "mode": "full"}},
			{"ctx_read", args{"path": file}},
			{"ctx_read", args{"paths": []string{"report/card.go", "report/text.go"}, "mode": "signatures"}},
			{"ctx_delta", args{"path": file}},
			{"ctx_outline", args{"path": file}},
			{"ctx_fill", args{"paths": []string{file, "report/days.go"}, "budget": 400}},
			{"ctx_search", args{"pattern": name}},
			{"ctx_glob", args{"pattern": "**/*.go"}},
			{"ctx_tree", args{}},
			{"ctx_symbol", args{"name": name}},
			{"ctx_callgraph", args{"action": "callers", "symbol": name}},
			{"ctx_shell", args{"command": "ls -la"}},
			{"ctx_shell", args{"command": "head -20 " + file, "raw": true}},
			{"ctx_session", args{"action": "show"}},
			{"ctx_read", args{"path": "missing.go"}},
			{"ctx_shell", args{"command": fmt.Sprint("seq 40; exit ", i+1)}},
		} {
			text, failed := p.call(call.tool, call.args)
			n, err := reference.Count(text)
			if returned += n; err != nil {
				t.Fatal(err)
			} else if failed {
				failures++
			}
		}
	}

	gain := exec.Command("lean-ctx", "gain", "--json")
	gain.Dir, gain.Env = dir, []string{"HOME=" + p.home}
	out, err := gain.Output()
	var data struct{ Summary map[string]any }
	if err != nil || json.Unmarshal(out, &data) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	figure := func(name string) float64 { return data.Summary[name].(float64) }
	t.Logf("the ledger has %v tokens, and the client counted %d", figure("output_tokens"), returned)
	if math.Abs(figure("output_tokens")/float64(returned)-1) > 0.01 || failures != 20 ||
		figure("total_commands") != 200 || figure("connections") != 1 || figure("overhead_tokens") < 500 || figure("bounces") == 0 {
		t.Errorf("%d failures: %v", failures, data.Summary)
	}
}
