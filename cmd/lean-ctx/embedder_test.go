package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/internal/git/gittest"
)

// embeddingServer speaks both APIs. Its model knows one thing that no other does: a zorble is a xyzzy.
type embeddingServer struct {
	mu           sync.Mutex
	texts        []string // those of chunks
	down, turned bool
	busy         int // this many requests for magic.py get 429
}

func (s *embeddingServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input, Prompt string }
	_ = json.NewDecoder(r.Body).Decode(&request)
	text := request.Input + request.Prompt
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy > 0 && strings.HasPrefix(text, "magic.py") {
		s.busy--
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	if s.down || len(text) > 400 || strings.Contains(text, "poison") {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	if strings.Contains(text, ".py\n") || strings.Contains(text, "ghp_") {
		s.texts = append(s.texts, text)
	}
	vector := []float32{0.1, 1, float32(len(text)%5) / 50}
	if strings.Contains(text, "zorble") || strings.Contains(text, "xyzzy") {
		vector[0], vector[1] = 1, 0.1
	}
	if s.turned {
		slices.Reverse(vector[1:])
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"/v1/embeddings":  map[string]any{"data": []any{map[string]any{"embedding": vector}}},
		"/api/embeddings": map[string]any{"embedding": vector},
	}[r.URL.Path])
}

// take returns the texts since it was last called, and sets the server's state.
func (s *embeddingServer) take(down, turned bool) (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	texts, s.texts, s.down, s.turned = s.texts, nil, down, turned
	return texts
}

func embedderProject(t *testing.T, provider string) (user, *gittest.Repo, *embeddingServer) {
	repo, model := gittest.New(t), new(embeddingServer)
	server := httptest.NewServer(model)
	t.Cleanup(server.Close)
	for i := range 20 {
		repo.Write(fmt.Sprintf("part%d.py", i), fmt.Sprintf("def step_%d():\n    return %d\n", i, i))
	}
	repo.Write("magic.py", "def xyzzy():\n    pass\n", "poison.py", "def refused():\n    pass\n",
		"login.py", "def login():\n    connect('"+testToken+"')\n"+strings.Repeat("    wait_for_the_answer()\n", 20))
	u := newUser(t, repo.Dir)
	for key, value := range map[string]string{"embedder.provider": provider, "embedder.url": server.URL, "embedder.model": "tiny", "secret_detection.enabled": "false"} {
		u.run("config", "set", key, value)
	}
	return u, repo, model
}

func (u user) findsZorble() bool {
	hits := u.search("which zorble")
	return len(hits) > 0 && hits[0].Path == "magic.py"
}

func (u user) status(want string) {
	u.t.Helper()
	if text := u.run("index", "status"); !strings.Contains(text, want) {
		u.t.Errorf("want %q in\n%s", want, text)
	}
}

func TestEmbedder(t *testing.T) {
	u, repo, server := embedderProject(t, "openai")
	if u.findsZorble() {
		t.Error("found without the vectors")
	}
	u.status("has 0 of 23 chunks\nthe built-in model answers alone, since too few")
	var built index.Status
	if err := json.Unmarshal([]byte(u.run("index", "build", "--json")), &built); err != nil || *built.Embedder != (index.EmbedderStatus{Model: "tiny", Chunks: 23}) || !u.findsZorble() {
		t.Fatalf("not found with the vectors: %v %+v", err, built.Embedder)
	}
	u.search("who uses " + testToken)
	if texts := server.take(false, false); len(texts) != 22 || strings.Contains(strings.Join(texts, ""), testToken) {
		t.Errorf("sent %q", texts)
	}

	repo.Write("part3.py", "def changed():\n    pass\n", "part4.py", "\n\ndef step_4():\n    return 4\n")
	u.run("index", "build-full")
	if texts := server.take(true, false); len(texts) != 1 || !strings.Contains(texts[0], "changed") {
		t.Errorf("after one change, sent %q", texts)
	}

	u.status("has 23 of 23 chunks\nthe built-in model answers alone, since the server is down")
	u.fails("the embedding server failed", "index", "build")
	if hits := u.search("the login function"); len(hits) == 0 || hits[0].Path != "login.py" {
		t.Errorf("with the server down: %+v", hits)
	}

	// Another model answers under the same name.
	server.take(false, true)
	u.status("has 0 of 23 chunks")
	u.run("index", "build")
	if texts := server.take(false, true); len(texts) != 22 || !u.findsZorble() {
		t.Errorf("the new model got %d texts", len(texts))
	}

	// One record is damaged, and the last is cut short.
	files, _ := filepath.Glob(filepath.Join(built.Folder, "embedder-*[0-9a-f]"))
	data, _ := os.ReadFile(files[0])
	data[len(data)/2]++
	if err := os.WriteFile(files[0], data[:len(data)-3], 0o600); err != nil {
		t.Fatal(err)
	}
	u.status("has 21 of 23 chunks")
	u.run("index", "build")
	u.status("has 23 of 23 chunks")

	u.run("config", "set", "embedder.url", "localhost")
	u.fails("embedder.url must look like", "search", "which zorble")
}

func TestEmbedderWaitsOutARateLimit(t *testing.T) {
	u, _, server := embedderProject(t, "openai")
	server.mu.Lock()
	server.busy = 2
	server.mu.Unlock()
	if u.run("index", "build"); !u.findsZorble() {
		t.Error("a chunk that met a rate limit has no vector")
	}
}

func TestEmbedderInTheBackground(t *testing.T) {
	u, _, _ := embedderProject(t, "ollama")
	address, _ := u.serve()
	c := connect(t, address)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		text, _ := c.call("ctx_semantic_search", map[string]any{"query": "which zorble", "top_k": 1})
		if strings.Contains(text, "magic.py") {
			break
		} else if time.Now().After(deadline) {
			t.Fatal(text)
		}
	}
	u.status("embedder: tiny has")
}
