package rank

import (
	"bytes"
	"iter"
	"math/bits"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// tally is how one text holds one of the query's terms.
type tally struct {
	count   [4]float32 // of the term itself, by field
	nearest [4]float32 // the best similarity, by field
	near    float32    // near words in the text, each counted as a fraction
	owner   float32    // the best similarity in the owner's name
}

// termSet is a set of the query's terms.
type termSet uint64

func (s termSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(bits.TrailingZeros64(uint64(s))); s &= s - 1 {
		}
	}
}

func (x *extractor) sumIDF(set termSet) (sum float32) {
	for t := range set.all() {
		sum += x.idf[t]
	}
	return sum
}

// chunkSignals computes the signals of one chunk from the matches among its tokens.
func (x *extractor) chunkSignals(v *ChunkValues, c *Candidate, i int, matches []match) {
	chunk := &c.Chunks[i]
	v[cosine] = embed.Cosine(&x.query.Vector, &c.Vectors[i])
	tokens := c.TokensOf(chunk)
	v[topCosine] = square(square(max(v[cosine], 0)))
	x.chunkPriors(v, c, chunk)
	if len(matches) == 0 {
		v[coverage] = x.pathCoverage
		return
	}

	nameEnd := chunk.Tokens.Start + uint32(chunk.NameTokens)
	var held termSet
	for _, m := range matches {
		held |= 1 << m.term
		t := &x.inChunk[m.term]
		switch {
		case m.field == document.Name && m.at >= nameEnd:
			t.owner = max(t.owner, m.similarity)
			continue
		case m.exact():
			t.count[m.field]++
		case m.field != document.Name:
			t.near += m.similarity * m.similarity
		}
		t.nearest[m.field] = max(t.nearest[m.field], m.similarity)
	}

	norm := LengthNorm(float32(chunk.Tokens.Len()), x.chunkLength)
	covered := x.pathCoverage
	for term := range held.all() {
		t, idf, importance := &x.inChunk[term], x.idf[term], x.importance[term]
		count := t.count[document.Code] + t.count[document.Comment] + t.count[document.String]
		score := idf * Saturate(count, norm)
		v[bm25] += score
		if x.query.Terms[term].InTitle {
			v[titleBM25] += score
		}
		v[nameMatch] += idf * min(t.count[document.Name], 1)
		v[ownerMatch] += idf * t.owner * t.owner

		nearest := max(t.nearest[document.Code], t.nearest[document.Comment], t.nearest[document.String], t.owner)
		v[soft] += importance * nearest * Saturate(count+t.near, norm)
		v[softName] += importance * t.nearest[document.Name]
		covered += importance * max(0, nearest-x.inPath[term])

		whole := &x.inFile[term]
		for field := range t.count {
			whole.count[field] += t.count[field]
		}
		whole.near = max(whole.near, nearest)
		*t = tally{}
	}
	v[coverage] = covered

	v[nameCovered] = share(tokens[:chunk.NameTokens], chunk.Tokens.Start, matches) * min(1, v[nameMatch]/x.telling+v[softName])
	if held&(held-1) != 0 {
		v[pairs], v[proximity] = x.adjacency(matches)
		v[message] = x.message(tokens, chunk.Tokens.Start, matches)
	}
	if chunk.Flags&document.Continued == 0 && v[nameMatch] > 0 {
		v[definition] = x.definition(c.NameOf(chunk), chunk.Kind)
	}
}

func (x *extractor) chunkPriors(v *ChunkValues, c *Candidate, chunk *document.Chunk) {
	// The bits of a float are close to its logarithm, at a twentieth of the cost.
	v[length] = roughLog2(float32(min(chunk.Tokens.Len(), 400)+4)) / 8
	switch chunk.Kind {
	case syntax.Function, syntax.Method, syntax.Macro, syntax.Test:
		v[isFunction] = 1
	case syntax.Class, syntax.Struct, syntax.Interface, syntax.Trait, syntax.Enum, syntax.Type:
		v[isType] = 1
	case syntax.Block, syntax.Impl, syntax.Module:
		v[isBlock] = 1
	}
	v[isContinued] = indicator(chunk.Flags&document.Continued != 0)
	v[isExported] = indicator(chunk.Flags&document.Exported != 0)
	v[hasDoc] = indicator(chunk.Lines.First < chunk.Hit.First)
	v[inTest] = indicator(chunk.Flags&document.InTest != 0 || c.Traits.Has(document.Test))
	v[wantedTest] = v[inTest] * x.query.Wants.Test
	for _, f := range x.frames {
		// Lines drift between versions, so a function's name outweighs them.
		var sure float32
		if _, name := splitName(c.NameOf(chunk)); f.Function != "" && string(name) == f.Function {
			sure += 0.7
		}
		if chunk.Lines.Contains(f.Line) {
			sure += 0.3 + 0.4*indicator(f.Function == "")
		}
		v[frame] = max(v[frame], sure*f.weight)
	}
}

// share is the part of a name's words that the query holds, near words counting less.
func share(name []document.Token, start uint32, matches []match) float32 {
	var words, matched, pending float32
	for i, token := range name {
		var best float32
		for len(matches) > 0 && matches[0].at <= start+uint32(i) {
			if matches[0].at == start+uint32(i) {
				best = max(best, matches[0].similarity)
			}
			matches = matches[1:]
		}
		if !token.Joined() {
			words++
			matched += best
		} else if best == 1 {
			pending = 1
		}
	}
	return max(pending, matched/max(words, 1))
}

// A sentence or a statement is about this many tokens long.
const window = 16

// adjacency scores the terms that are neighbours as in the query, and the best window of text.
func (x *extractor) adjacency(matches []match) (pairs, proximity float32) {
	var paired termSet
	var previous match
	for i, m := range matches {
		if m.exact() && !m.joined {
			if previous.exact() && m.at-previous.at <= 2 && x.query.Terms[previous.term].next&(1<<m.term) != 0 {
				paired |= 1<<m.term | 1<<previous.term
			}
			previous = m
		}
		var seen termSet
		var sum float32
		for j := i; j >= 0 && m.at-matches[j].at < window; j-- {
			if n := matches[j]; seen&(1<<n.term) == 0 {
				seen |= 1 << n.term
				sum += x.importance[n.term] * n.similarity
			}
		}
		proximity = max(proximity, sum)
	}
	return x.sumIDF(paired) / x.totalIDF, proximity
}

// message scores the string literal that the query quotes best. It asks how
// much of the literal is in the query, not the reverse, so the values that
// filled the literal's holes cost nothing.
func (x *extractor) message(tokens []document.Token, start uint32, matches []match) (best float32) {
	for i := 0; i < len(matches); {
		if matches[i].field != document.String || !matches[i].exact() {
			i++
			continue
		}
		first := int(matches[i].at - start)
		for first > 0 && tokens[first-1].Field() == document.String {
			first--
		}
		end, words := first, float32(0)
		for ; end < len(tokens) && tokens[end].Field() == document.String; end++ {
			words += indicator(!tokens[end].Joined())
		}
		var quoted termSet
		var found, inOrder float32
		var follows uint64
		for ; i < len(matches) && int(matches[i].at-start) < end; i++ {
			if m := matches[i]; m.exact() && !m.joined {
				quoted |= 1 << m.term
				found++
				inOrder += indicator(follows&(1<<m.term) != 0)
				follows = x.query.Terms[m.term].next
			}
		}
		if inOrder > 0 {
			best = max(best, found/words*Saturate(inOrder, 1.5)*Saturate(x.sumIDF(quoted), x.telling))
		}
	}
	return best * 2
}

// definition scores a definition that the query names as code.
func (x *extractor) definition(qualified []byte, kind syntax.Kind) (best float32) {
	owner, name := splitName(qualified)
	for i, n := range x.query.Names {
		if len(n.Name) != len(name) || !bytes.EqualFold(name, []byte(n.Name)) {
			continue
		}
		sure := x.nameWeights[i]
		if string(name) != n.Name {
			sure *= 0.4
		}
		if _, ownName := splitName(owner); len(owner) > 0 && string(ownName) != n.Owner {
			sure *= 0.7
		}
		best = max(best, sure)
	}
	if kind == syntax.Impl || kind == syntax.Section {
		best /= 2
	}
	return best
}

func splitName(qualified []byte) (owner, name []byte) {
	dot := bytes.LastIndexByte(qualified, '.')
	return qualified[:max(dot, 0)], qualified[dot+1:]
}

func square(x float32) float32 { return x * x }

func indicator(is bool) float32 {
	if is {
		return 1
	}
	return 0
}
