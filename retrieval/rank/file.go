package rank

import (
	"math"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
)

// at returns the place of one of a file's signals.
func (v *FileValues) at(s Signal) *float32 { return &v[int(s)-ChunkSignals] }

func (v *FileValues) set(s Signal, value float32) { *v.at(s) = value }

// pathSignals computes what the path says, which the file's chunks share.
func (x *extractor) pathSignals(v *FileValues, c *Candidate) {
	clear(x.inPath[:])
	var inStem [MaxTerms]float32
	var inFolders termSet
	matches := x.find(c.PathTokens)
	for _, m := range matches {
		x.inPath[m.term] = max(x.inPath[m.term], m.similarity)
		if m.field == document.Name {
			inStem[m.term] = max(inStem[m.term], m.similarity*m.similarity)
		} else if m.exact() {
			inFolders |= 1 << m.term
		}
	}
	x.pathCoverage = 0
	for term := range x.query.Terms {
		x.pathCoverage += x.importance[term] * x.inPath[term]
		*v.at(stemMatch) += x.idf[term] * inStem[term]
	}
	v.set(folderMatch, x.sumIDF(inFolders)/x.totalIDF)
	stem := len(c.PathTokens)
	for stem > 0 && c.PathTokens[stem-1].Field() == document.Name {
		stem--
	}
	covered := share(c.PathTokens[stem:], uint32(stem), matches)
	v.set(stemCovered, covered*covered)

	for _, mention := range x.query.Paths {
		v.set(pathNamed, max(*v.at(pathNamed), PathMatch(mention, c.Path)))
	}
	x.frames = x.frames[:0]
	for i, f := range x.query.Frames {
		if sure := PathMatch(f.Path, c.Path); sure > 0 {
			f := weightedFrame{f, sure * x.frameWeights[i]}
			x.frames = append(x.frames, f)
			v.set(innermostFrame, max(*v.at(innermostFrame), f.weight))
		}
	}
}

// fileSignals computes the rest, once the file's chunks are done.
func (x *extractor) fileSignals(v *FileValues, c *Candidate, chunks []ChunkValues) {
	norm := LengthNorm(float32(len(c.Tokens)), x.fileLength)
	for term := range x.query.Terms {
		t := &x.inFile[term]
		if x.query.Terms[term].InTitle {
			count := t.count[document.Code] + t.count[document.Comment] + t.count[document.String] + 3*t.count[document.Name]
			*v.at(fileBM25) += x.fileIDF[term] * Saturate(count+5*norm*indicator(x.inPath[term] == 1), 2*norm)
		}
		*v.at(fileCoverage) += x.importance[term] * max(t.near, x.inPath[term])
		*t = tally{}
	}
	for i := range chunks {
		chunk := &chunks[i]
		*v.at(fileDefinitions) += chunk[definition]
		v.set(filePairs, max(*v.at(filePairs), chunk[pairs]))
		v.set(bestCosine, max(*v.at(bestCosine), chunk[cosine]))
	}
	v.set(fileDefinitions, log(1+*v.at(fileDefinitions)))
	v.set(chunkCount, log(float32(len(chunks)+1))/4)

	v.set(fileCosine, embed.Cosine(&x.query.Vector, &c.Summary.Text))
	v.set(pathCosine, embed.Cosine(&x.query.Vector, &c.Summary.Path))
	v.set(namesCosine, embed.Cosine(&x.query.Vector, &c.Summary.Names))

	v.set(commitMessages, c.History.Messages)
	v.set(commitVotes, c.History.Votes)
	v.set(churn, c.History.Churn)
	v.set(recency, c.History.Recency)
	v.set(size, log(float32(len(c.Tokens)+50))/8)
	v.set(depth, log(float32(strings.Count(c.Path, "/")+2))/2)

	is := func(t document.Traits) float32 { return indicator(c.Traits.Has(t)) }
	v.set(isFixture, is(document.Fixture))
	v.set(isExample, is(document.Example))
	v.set(isVendored, is(document.Vendored))
	v.set(isGenerated, is(document.Generated))
	v.set(isProse, is(document.Prose))
	v.set(isData, is(document.Data))
	v.set(isChangelog, is(document.Changelog))
	v.set(inDocs, is(document.InDocs)*(1-is(document.Prose)))
	v.set(isDeclarations, is(document.Declarations))
	v.set(isTooling, is(document.Tooling))
	wants := x.query.Wants
	v.set(wantedDocs, is(document.Prose)*wants.Docs)
	v.set(wantedAdvice, is(document.Prose)*wants.Advice)
	v.set(wantedKind, max(is(document.Example)*indicator(wants.Example), is(document.Changelog)*indicator(wants.Changelog), is(document.Data)*indicator(wants.Settings)))
}

func roughLog2(x float32) float32 { return float32(math.Float32bits(x))/(1<<23) - 127 }
