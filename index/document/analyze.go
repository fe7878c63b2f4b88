package document

import (
	"math"
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/terms"
)

// The cache of identifiers has one slot for each hash, and starts over when it has gathered this many tokens.
const (
	cacheSlots      = 1 << 17
	maxCachedTokens = 1 << 20
)

type cacheSlot struct {
	hash   uint64
	tokens Range // in cached
}

// Analyzer makes documents. It caches the terms of identifiers, so each worker keeps one.
type Analyzer struct {
	model       *embed.Model
	identifiers *[cacheSlots]cacheSlot
	cached      []Token
	stems       terms.Stems
	split       []terms.Term
	tokens      []Token
	counts      []float32 // by row of the model; all zero between uses
	rows        []uint16
}

// NewAnalyzer returns an analyzer for the model's vocabulary.
func NewAnalyzer(model *embed.Model) *Analyzer {
	return &Analyzer{model: model, identifiers: new([cacheSlots]cacheSlot), stems: terms.Stems{}, counts: make([]float32, model.Len())}
}

// Analyze makes the document of a parsed file.
func (a *Analyzer) Analyze(file string, text []byte, parsed *syntax.File) *Document {
	d := &Document{
		Path:     file,
		Language: parsed.Language,
		Traits:   TraitsOf(file, text),
		Chunks:   make([]Chunk, len(parsed.Chunks)),
		Vectors:  make([]embed.Vector, len(parsed.Chunks)),
	}
	d.PathTokens = a.tokenize(nil, []byte(path.Dir(file)), Code)
	d.PathTokens = a.tokenize(d.PathTokens, []byte(Stem(file)), Name)

	var names []Token
	fields := fieldCursor{comments: parsed.Comments, strings: parsed.Strings}
	a.tokens = a.tokens[:0]
	for i, source := range parsed.Chunks {
		c := &d.Chunks[i]
		c.Lines = linesOf(source.Lines)
		c.Hit = c.Lines
		c.Tokens.Start = uint32(len(a.tokens))
		if source.Symbol >= 0 {
			a.describe(d, c, parsed.Symbols, source.Symbol)
			names = append(names, a.tokens[c.Tokens.Start:][:c.NameTokens]...)
		}
		for at := source.Span.Start; at < source.Span.End; {
			field, end := fields.at(at, source.Span.End)
			if n := len(a.tokens); field == String && n > 0 && a.tokens[n-1].Field() == String {
				a.tokens = append(a.tokens, Separator)
			}
			a.tokens = a.tokenize(a.tokens, text[at:end], field)
			at = end
		}
		c.Tokens.End = uint32(len(a.tokens))
		d.Vectors[i] = a.embed(a.tokens[c.Tokens.Start:], d.PathTokens)
	}
	d.Tokens = append(d.Tokens, a.tokens...)
	d.Summary = &Summary{Text: a.embed(d.Tokens, d.PathTokens), Path: a.embed(d.PathTokens, nil), Names: a.embed(names, nil)}
	return d
}

func linesOf(l syntax.Lines) Lines { return Lines{uint32(l.First), uint32(l.Last)} }

// describe fills in what a chunk takes from its definition, and starts its tokens.
func (a *Analyzer) describe(d *Document, c *Chunk, symbols []syntax.Symbol, index int) {
	symbol := &symbols[index]
	c.Kind = symbol.Kind
	c.Name.Start = uint32(len(d.Names))
	d.Names = append(d.Names, symbol.QualifiedName()...)
	c.Name.End = uint32(len(d.Names))

	head := func(name string) uint8 {
		before := len(a.tokens)
		a.tokens = a.tokenize(a.tokens, []byte(name), Name)
		a.tokens = a.tokens[:min(len(a.tokens), before+math.MaxUint8)]
		return uint8(len(a.tokens) - before)
	}
	if c.NameTokens = head(symbol.Name); c.NameTokens > 0 {
		if last := a.tokens[len(a.tokens)-1]; c.NameTokens == 1 || last.Joined() {
			c.Key = last.Term()
		}
	}
	c.OwnerTokens = head(symbol.Owner)

	whole := linesOf(symbol.Lines)
	switch {
	case whole.First < c.Lines.First:
		c.Flags |= Continued
	case whole.First <= c.Lines.Last:
		c.Hit.First = whole.First
		if whole.Len() <= syntax.MaxChunkLines {
			c.Hit.Last = max(c.Hit.Last, whole.Last)
		}
	}
	if symbol.Exported {
		c.Flags |= Exported
	}
	for ; index >= 0; index = symbols[index].Parent {
		s := &symbols[index]
		if s.Kind == syntax.Test || s.Kind == syntax.Module && strings.TrimSuffix(s.Name, "s") == "test" {
			c.Flags |= InTest
		}
	}
}

// tokenize appends the tokens of text.
func (a *Analyzer) tokenize(tokens []Token, text []byte, field Field) []Token {
	for start, end := terms.NextIdentifier(text, 0); start < end; start, end = terms.NextIdentifier(text, end) {
		if field == String && start > 0 && text[start-1] == '\\' && (text[start] == 'n' || text[start] == 't') {
			start++
		}
		if end-start < 2 {
			continue
		}
		hash := xxh3.Hash(text[start:end])
		slot := &a.identifiers[hash%cacheSlots]
		if slot.hash != hash {
			*slot = cacheSlot{hash, a.learn(string(text[start:end]))}
		}
		for _, token := range a.cached[slot.tokens.Start:slot.tokens.End] {
			tokens = append(tokens, token|Token(field))
		}
	}
	return tokens
}

func (a *Analyzer) learn(identifier string) Range {
	if len(a.cached) > maxCachedTokens {
		clear(a.identifiers[:])
		a.cached = a.cached[:0]
	}
	r := Range{Start: uint32(len(a.cached))}
	a.split = a.stems.AppendIdentifier(a.split[:0], identifier)
	for _, term := range a.split {
		token := Token(TermOf(a.model, term.Stem)) << 3
		if term.Joined {
			token |= joinedBit
		}
		a.cached = append(a.cached, token)
	}
	r.End = uint32(len(a.cached))
	return r
}

// How much one occurrence of a term counts in a vector. Code repeats its
// words, and says less about its purpose than its names and comments do.
const (
	codeWeight = 0.2
	nameWeight = 2
	pathWeight = 4
)

var fieldWeights = [...]float32{Code: codeWeight, Comment: 1, String: 1, Name: nameWeight}

// embed sums the rows of a text's and its path's terms, each times the square root of its weighted count.
func (a *Analyzer) embed(text, path []Token) embed.Vector {
	a.rows = a.rows[:0]
	count := func(token Token, weight float32) {
		if row, ok := token.Term().Row(); ok {
			if a.counts[row] == 0 {
				a.rows = append(a.rows, row)
			}
			a.counts[row] += weight
		}
	}
	for _, token := range text {
		count(token, fieldWeights[token.Field()])
	}
	for _, token := range path {
		count(token, pathWeight)
	}
	var sum embed.Sum
	for _, row := range a.rows {
		a.model.Add(&sum, row, float32(math.Sqrt(float64(a.counts[row]))))
		a.counts[row] = 0
	}
	return sum.Vector()
}

// fieldCursor walks a file's comments and strings from the start to the end.
type fieldCursor struct{ comments, strings []syntax.Span }

// at returns the field at an offset and where it ends, at the latest at limit.
func (f *fieldCursor) at(offset, limit int) (Field, int) {
	for i, spans := range [...]*[]syntax.Span{&f.comments, &f.strings} {
		for len(*spans) > 0 && (*spans)[0].End <= offset {
			*spans = (*spans)[1:]
		}
		if len(*spans) == 0 {
			continue
		}
		next := (*spans)[0]
		if next.Start <= offset {
			return Comment + Field(i), min(next.End, limit)
		}
		limit = min(limit, next.Start)
	}
	return Code, limit
}
