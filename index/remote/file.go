package remote

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// fileDocument is a document of the files index. A manifest has only the first three fields and the last two.
type fileDocument struct {
	// ID is a hash of all that the document follows from, and then the push that wrote it. A manifest's is the push alone.
	ID   string `json:"id"`
	Repo string `json:"repo"`
	Push string `json:"push"`

	Path       string          `json:"path,omitempty"`
	Language   string          `json:"language,omitempty"`
	Name       string          `json:"name,omitempty"` // see MentionNames
	Defines    []string        `json:"defines,omitempty"`
	Test       bool            `json:"test,omitempty"`
	Role       document.Role   `json:"role"`
	ChunkCount int             `json:"chunk_count"`
	TokenCount int             `json:"token_count"`
	Terms      string          `json:"terms,omitempty"`
	Chunks     []chunkDocument `json:"chunks,omitempty"`

	Data []byte `json:"data"` // the document.Document, for the ranker
	Text []byte `json:"text"` // packed
}

type chunkDocument struct {
	Terms  string        `json:"terms"`
	Vector *embed.Vector `json:"vector,omitempty"`
}

// describe fills in a document from a file's text, which has been redacted.
func (f *fileDocument) describe(analyzer *document.Analyzer, text []byte) {
	parsed := syntax.Parse(f.Path, text)
	d := analyzer.Analyze(f.Path, text, parsed)
	f.Language, f.Test, f.Role = d.Language, d.Traits.Has(document.Test), d.Traits.Role()
	f.Name = document.Stem(strings.TrimSuffix(f.Path, "/__init__.py"))
	f.Defines = slices.Compact(slices.Sorted(parsed.DefinedNames()))
	f.ChunkCount, f.TokenCount = len(d.Chunks), len(d.Tokens)
	f.Data, f.Text = encode(d, wholeDocument), pack(text)

	// The weights only decide which files the ranker gets to see.
	const inName, inPath = 3, 8
	counts := map[document.Term]int{}
	count := func(tokens []document.Token, weight int) {
		for _, token := range tokens {
			if token.Field() == document.Name {
				counts[token.Term()] += max(weight, inName)
			} else if token != document.Separator {
				counts[token.Term()] += weight
			}
		}
	}
	count(d.Tokens, 1)
	count(d.PathTokens, inPath)
	f.Terms = weightedTerms(counts)
	for i := range d.Chunks {
		counts = map[document.Term]int{}
		if count(d.TokensOf(&d.Chunks[i]), 1); i == 0 {
			count(d.PathTokens, 1)
		}
		chunk := chunkDocument{Terms: weightedTerms(counts)}
		if d.Vectors[i] != (embed.Vector{}) { // OpenSearch rejects a vector with no direction
			chunk.Vector = &d.Vectors[i]
		}
		f.Chunks = append(f.Chunks, chunk)
	}
}

// MentionNames returns the names that a file may have if a query mentions it by this path.
func MentionNames(mention string) []string {
	return []string{document.Stem(mention), path.Base(path.Dir(mention))}
}

func termWord(t document.Term) string { return strconv.FormatUint(uint64(t), 36) }

// weightedTerms spells counts as the delimited_term_freq filter reads them: "a|7 b".
func weightedTerms(counts map[document.Term]int) string {
	var b []byte
	for _, t := range slices.Sorted(maps.Keys(counts)) {
		if b = append(b, termWord(t)...); counts[t] > 1 {
			b = strconv.AppendInt(append(b, '|'), int64(counts[t]), 10)
		}
		b = append(b, ' ')
	}
	return string(b)
}

func (f *fileDocument) write(about string) action {
	return action{about, lines(object{"index": object{"_id": f.ID, "routing": f.Repo}}, f)}
}
