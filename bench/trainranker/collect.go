package main

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/bench"
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/internal/engine"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// collect runs the first stage on each file's queries: as they are, on their
// source folders alone where they name one, and put to other repositories.
func collect(ctx context.Context, repos, cache string, files []string) ([]*labelled, error) {
	var all []*labelled
	for _, file := range files {
		queries, err := bench.ReadQueries(file)
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		workspace := bench.Workspace{Repos: repos, Scratch: filepath.Join(cache, "trees")}
		sets := map[string][]bench.Query{name: queries, name + elsewhereSuffix: elsewhere(queries)}
		if slices.ContainsFunc(queries, func(q bench.Query) bool { return q.Root != "" }) {
			sets[name+rootSuffix] = queries
		}
		for _, set := range []string{name, name + rootSuffix, name + elsewhereSuffix} {
			if len(sets[set]) == 0 {
				continue
			}
			workspace.RootOnly = set == name+rootSuffix
			s, err := cached(filepath.Join(cache, set+".gob"), func() (*store, error) {
				log.Printf("nominating for %s", set)
				return nominate(ctx, workspace, sets[set])
			})
			if err != nil {
				return nil, err
			}
			all = append(all, s.cases(set)...)
		}
	}
	return all, nil
}

const (
	rootSuffix      = ".root"
	elsewhereSuffix = ".elsewhere"
)

// elsewhere puts each question in plain words to another of the set's repositories, where it has no answer.
func elsewhere(queries []bench.Query) (moved []bench.Query) {
	var homes []bench.Query
	for _, q := range queries {
		if !slices.ContainsFunc(homes, func(h bench.Query) bool { return h.Repo == q.Repo }) {
			homes = append(homes, q)
		}
	}
	for i, q := range queries {
		if len(homes) > 1 && slices.Contains([]string{"concept", "function", "semantic"}, q.Kind) {
			own := slices.IndexFunc(homes, func(h bench.Query) bool { return h.Repo == q.Repo })
			other := homes[(own+1+i%(len(homes)-1))%len(homes)]
			q.Repo, q.Commit, q.Gold = other.Repo, other.Commit, nil
			moved = append(moved, q)
		}
	}
	return moved
}

// store holds the candidates of a set of queries, with each document once.
type store struct {
	Documents []storedDocument
	Cases     []storedCase
}

type storedCase struct {
	Query      bench.Query
	Corpus     rank.Corpus
	Candidates []storedCandidate
}

type storedCandidate struct {
	Document int
	History  history.Signals
}

// storedDocument holds its slices as bytes, which gob copies a hundred times quicker than arrays.
type storedDocument struct {
	Path                                                string
	Traits                                              document.Traits
	PathTokens, Chunks, Tokens, Names, Vectors, Summary []byte
}

func bytesOf[T any](s []T) []byte {
	return slices.Clone(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0]))))
}

func sliceOf[T any](b []byte) (s []T) {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(s[0])))
}

func nominate(ctx context.Context, workspace bench.Workspace, queries []bench.Query) (*store, error) {
	s := new(store)
	seen := make(map[uint64]int)
	add := func(local retrieval.Local, q bench.Query) error {
		corpus, candidates, err := local.Nominate(rank.Parse(local.Model(), q.Text), retrieval.Request{Limit: retrieval.DefaultLimit})
		stored := storedCase{Query: q, Corpus: corpus}
		for _, c := range candidates {
			key := xxh3.HashString(c.Path) ^ xxh3.Hash(bytesOf(c.Chunks)) ^ xxh3.Hash(bytesOf(c.Tokens))
			if _, ok := seen[key]; !ok {
				seen[key] = len(s.Documents)
				s.Documents = append(s.Documents, storedDocument{c.Path, c.Traits, bytesOf(c.PathTokens), bytesOf(c.Chunks),
					bytesOf(c.Tokens), bytesOf(c.Names), bytesOf(c.Vectors), bytesOf([]document.Summary{*c.Summary})})
			}
			stored.Candidates = append(stored.Candidates, storedCandidate{seen[key], c.History})
		}
		s.Cases = append(s.Cases, stored)
		return err
	}
	return s, workspace.Each(ctx, queries, func(tree bench.Tree) error {
		e, err := engine.Open(tree.Dir, engine.Options{IndexDir: tree.IndexDir})
		if err != nil {
			return err
		}
		defer e.Close()
		return e.Use(ctx, func(ctx context.Context, env *tools.Env) error {
			return env.Project.Fresh(ctx, func(local retrieval.Local) (err error) {
				for _, q := range tree.Queries {
					err = errors.Join(err, add(local, q))
				}
				return err
			})
		})
	})
}

func (s *store) cases(set string) []*labelled {
	cases := make([]*labelled, len(s.Cases))
	for i, stored := range s.Cases {
		cases[i] = &labelled{Set: set, Query: stored.Query, corpus: stored.Corpus}
		for _, c := range stored.Candidates {
			d := s.Documents[c.Document]
			cases[i].candidates = append(cases[i].candidates, rank.Candidate{History: c.History,
				Path: d.Path, Traits: d.Traits, PathTokens: sliceOf[document.Token](d.PathTokens), Chunks: sliceOf[document.Chunk](d.Chunks),
				Tokens: sliceOf[document.Token](d.Tokens), Names: d.Names, Vectors: sliceOf[embed.Vector](d.Vectors), Summary: &sliceOf[document.Summary](d.Summary)[0]})
		}
	}
	return cases
}

func cached(file string, build func() (*store, error)) (*store, error) {
	f, err := os.Open(file)
	if err == nil {
		defer f.Close()
		s := new(store)
		return s, gob.NewDecoder(bufio.NewReader(f)).Decode(s)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s, err := build()
	if err != nil {
		return nil, err
	}
	if f, err = os.Create(file); err != nil {
		return nil, err
	}
	return s, errors.Join(gob.NewEncoder(f).Encode(s), f.Close())
}
