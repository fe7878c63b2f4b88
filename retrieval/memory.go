package retrieval

import (
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// Memory is a Source of a few files that need no index. They are their own corpus. The zero value is empty.
type Memory struct {
	analyzer   *document.Analyzer
	candidates []rank.Candidate
	texts      map[string][]byte
}

// Add analyses a parsed file.
func (m *Memory) Add(path string, text []byte, parsed *syntax.File) {
	if m.analyzer == nil {
		m.analyzer, m.texts = document.NewAnalyzer(m.Model()), map[string][]byte{}
	}
	m.candidates = append(m.candidates, rank.Candidate{Document: *m.analyzer.Analyze(path, text, parsed)})
	m.texts[path] = text
}

// Model implements Source.
func (m *Memory) Model() *embed.Model { return embed.Builtin() }

// TextOf implements Source.
func (m *Memory) TextOf(c *rank.Candidate) ([]byte, error) { return m.texts[c.Path], nil }

// Nominate implements Source: every file is worth scoring.
func (m *Memory) Nominate(q *rank.Query, _ Request) (rank.Corpus, []rank.Candidate, error) {
	type tally struct {
		rank.Spread
		chunk, file int // the last to hold the term, from 1
	}
	tallies := make(map[document.Term]*tally, len(q.Terms))
	for _, t := range q.Terms {
		tallies[t.ID] = new(tally)
	}
	corpus := rank.Corpus{Spread: make(map[document.Term]rank.Spread, len(q.Terms))}
	for i := range m.candidates {
		d := &m.candidates[i].Document
		corpus.Files++
		corpus.Tokens += len(d.Tokens)
		for j := range d.Chunks {
			corpus.Chunks++
			for _, token := range d.TokensOf(&d.Chunks[j]) {
				if t := tallies[token.Term()]; t != nil && t.chunk != corpus.Chunks {
					if t.Chunks++; t.file != corpus.Files {
						t.Files++
					}
					t.chunk, t.file = corpus.Chunks, corpus.Files
				}
			}
		}
	}
	for term, t := range tallies {
		corpus.Spread[term] = t.Spread
	}
	return corpus, m.candidates, nil
}
