package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

//go:embed semble_hits.py
var sembleScript string

// semble asks a Python process. Its index is slow to build, so each query's hits are kept in a folder.
type semble struct {
	python, folder string
	process        *exec.Cmd
	in             io.WriteCloser
	out            *json.Decoder
}

func (s *semble) hits(ctx context.Context, dir string, q bench.Query) (hits []bench.Hit, err error) {
	key := strings.Join([]string{os.Getenv("SEMBLE_MODEL_NAME"), q.Repo, q.Commit, q.Text}, "\n")
	kept := filepath.Join(s.folder, fmt.Sprintf("semble-%x.json", xxh3.HashString(key)))
	var reply json.RawMessage
	if reply, err = os.ReadFile(kept); err != nil {
		if reply, err = s.ask(ctx, map[string]string{"Dir": dir, "Commit": q.Commit, "Query": q.Text}); err != nil {
			return nil, fmt.Errorf("semble: %w", err)
		}
		if err := os.WriteFile(kept, reply, 0o600); err != nil {
			return nil, err
		}
	}
	return hits, json.Unmarshal(reply, &hits)
}

func (s *semble) ask(ctx context.Context, request any) (reply json.RawMessage, err error) {
	if s.process == nil {
		if err := s.start(ctx); err != nil {
			return nil, err
		}
	}
	if err := json.NewEncoder(s.in).Encode(request); err != nil {
		return nil, err
	}
	err = s.out.Decode(&reply)
	return reply, err
}

func (s *semble) start(ctx context.Context) (err error) {
	cmd := exec.CommandContext(ctx, s.python, "-P", "-c", sembleScript)
	cmd.Env, cmd.Stderr = append(os.Environ(), "SEMBLE_CACHE_LOCATION="+s.folder), os.Stderr
	if s.in, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	s.process, s.out = cmd, json.NewDecoder(out)
	return cmd.Start()
}

func (s *semble) stop() {
	if s.process != nil {
		_ = s.in.Close()
		_ = s.process.Wait() // a failure has shown as a missing reply
	}
}

// cut gives the lines that fit in a budget when hits are printed in order, at their
// cheapest: a place and the bare text, with none of semble's JSON and no line numbers.
func cut(hits []bench.Hit, budget int) printed {
	lines := printed{}
	for _, hit := range hits {
		budget -= tokens.Count(fmt.Sprintf("%s:%d-%d\n", hit.Path, hit.Start, hit.End))
		for i, text := range strings.Split(strings.TrimSuffix(hit.Text, "\n"), "\n") {
			if strings.TrimSpace(text) == "" {
				continue
			}
			if budget -= tokens.Count(text + "\n"); budget < 0 {
				return lines
			}
			lines[line{hit.Path, hit.Start + i}] = true
		}
	}
	return lines
}
