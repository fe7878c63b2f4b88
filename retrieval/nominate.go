package retrieval

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// How many files each cheap signal nominates.
const (
	byBlend   = 40
	byVector  = 14
	byHistory = 8
	byMention = 4 // for each name or path that the query mentions
)

// Local is a project's own index, as a source of candidates.
type Local struct {
	*index.Snapshot
	History *history.History
}

// nomination is the first stage's scratch space, by file.
type nomination struct {
	chunk, file, cosine, blend []float32
}

// Nominate is the first stage: it picks the files that are worth scoring.
func (l Local) Nominate(q *rank.Query, request Request) (rank.Corpus, []rank.Candidate, error) {
	stats := l.Stats()
	scores := make([]float32, 4*stats.FileIDs)
	column := func(i int) []float32 { return scores[i*stats.FileIDs:][:stats.FileIDs] }
	n := nomination{column(0), column(1), column(2), column(3)}

	var scan conc.WaitGroup
	var scanErr error
	if request.Mode != BM25 {
		scan.Go(func() { scanErr = l.BestCosines(&q.Vector, n.cosine) })
	}
	corpus, err := l.scoreTerms(q, n)
	scan.Wait()
	if err = cmp.Or(err, scanErr); err != nil {
		return corpus, nil, err
	}

	admit := func(id index.FileID) bool {
		d := l.Document(id)
		return request.Filter.admits(&d)
	}
	var commits *history.Match
	var ids []index.FileID
	if request.Mode == Dense {
		ids = l.top(n.cosine, request.Limit+byVector, admit)
	} else {
		n.mix()
		commits = l.History.Match(historyTerms(q))
		quotas := roleShares(q.Wants)
		ids = slices.Concat(l.topByRole(n.blend, byBlend, quotas, admit), l.topByRole(n.cosine, byVector, quotas, admit))
		if len(ids) < max(byBlend, request.Limit)/2 { // a filter may leave only roles with few places
			ids = append(ids, l.top(n.blend, max(request.Limit, byBlend/2), admit)...)
		}
		for _, file := range slices.Concat(commits.Top(byHistory), l.mentioned(q, n, admit)) {
			if id, ok := l.Lookup(file); ok && admit(id) {
				ids = append(ids, id)
			}
		}
	}
	// In order of path, the result does not depend on how files fell into segments.
	slices.SortFunc(ids, func(a, b index.FileID) int { return cmp.Compare(l.Path(a), l.Path(b)) })
	ids = slices.Compact(ids)
	candidates := make([]rank.Candidate, len(ids))
	for i, id := range ids {
		candidates[i] = rank.Candidate{Document: l.Document(id), History: commits.Of(l.Path(id))}
	}
	return corpus, candidates, nil
}

func historyTerms(q *rank.Query) []history.Term {
	var list []history.Term
	for _, t := range q.Terms {
		list = append(list, history.Term{Stem: t.Stem, Weight: t.Weight})
	}
	return list
}

// fileFacts is what the first stage needs of all files.
type fileFacts struct {
	norms  []float32 // by ID
	all    []index.FileID
	byRole [document.Roles][]index.FileID
}

func (l Local) facts() *fileFacts {
	type key struct{}
	return index.Derived(l.Snapshot, key{}, func() *fileFacts {
		stats := l.Stats()
		facts := &fileFacts{norms: make([]float32, stats.FileIDs)}
		for id := range l.Files() {
			d := l.Document(id)
			role := d.Traits.Role()
			facts.norms[id] = rank.LengthNorm(float32(len(d.Tokens)), float32(stats.Tokens+1)/float32(stats.Files))
			facts.all, facts.byRole[role] = append(facts.all, id), append(facts.byRole[role], id)
		}
		return facts
	})
}

// scoreTerms gives each file the BM25 of its best chunk and of its whole text, both from the chunks' postings.
func (l Local) scoreTerms(q *rank.Query, n nomination) (rank.Corpus, error) {
	stats, norms := l.Stats(), l.facts().norms
	corpus := rank.Corpus{Files: stats.Files, Chunks: stats.Chunks, Tokens: stats.Tokens, Spread: make(map[document.Term]rank.Spread, len(q.Terms))}
	average := float32(stats.Tokens+1) / float32(stats.Chunks+1)
	scratch := takeScratch(stats.ChunkIDs)
	for _, t := range q.Terms {
		postings, err := l.AppendPostings(scratch.postings[:0], t.ID)
		if err != nil {
			return corpus, err
		}
		scratch.postings = postings
		spread := rank.Spread{Chunks: len(postings)}
		for i, p := range postings {
			if i == 0 || p.File != postings[i-1].File {
				spread.Files++
			}
		}
		corpus.Spread[t.ID] = spread
		idf, fileIDF := t.Weight*rank.IDF(spread.Chunks, stats.Chunks), t.Weight*rank.IDF(spread.Files, stats.Files)
		var inFile float32
		for i, p := range postings {
			count := float32(p.Frequency.Count())
			if p.Frequency.InName() {
				count += 2
			}
			score := &scratch.chunks[p.Chunk]
			*score += idf * rank.Saturate(count, rank.LengthNorm(float32(p.Length), average))
			n.chunk[p.File] = max(n.chunk[p.File], *score)
			if inFile += count; p.Frequency.InPath() {
				inFile += 5 * norms[p.File]
			}
			if i+1 == len(postings) || postings[i+1].File != p.File {
				n.file[p.File] += fileIDF * rank.Saturate(inFile, 2*norms[p.File])
				inFile = 0
			}
		}
	}
	scratches.Put(scratch)
	return corpus, nil
}

// mix blends the cheap scores.
func (n nomination) mix() {
	if len(n.blend) == 0 {
		return
	}
	scale := func(scores []float32) float32 { return 1 / max(slices.Max(scores), 1e-9) }
	chunk, file, cosine := scale(n.chunk), scale(n.file), scale(n.cosine)
	for id := range n.blend {
		near := n.cosine[id] * cosine
		n.blend[id] = n.chunk[id]*chunk + n.file[id]*file + 2*near*near
	}
}

// topByRole returns the best files of each role, by its share of k.
func (l Local) topByRole(scores []float32, k int, shares [document.Roles]float32, admit func(index.FileID) bool) (ids []index.FileID) {
	for role, files := range l.facts().byRole {
		ids = append(ids, l.topOf(files, scores, int(shares[role]*float32(k)), admit)...)
	}
	return ids
}

// top returns the k admitted files with the highest positive scores.
func (l Local) top(scores []float32, k int, admit func(index.FileID) bool) []index.FileID {
	return l.topOf(l.facts().all, scores, k, admit)
}

func (l Local) topOf(files []index.FileID, scores []float32, k int, admit func(index.FileID) bool) []index.FileID {
	best := make([]index.FileID, 0, k+1)
	var floor float32
	for _, id := range files {
		if score := scores[id]; score > 0 && score >= floor && admit(id) {
			at, _ := slices.BinarySearchFunc(best, id, l.better(scores))
			if best = slices.Insert(best, at, id); len(best) >= k {
				best, floor = best[:k], scores[best[k-1]]
			}
		}
	}
	return best
}

func (l Local) better(scores []float32) func(a, b index.FileID) int {
	return func(a, b index.FileID) int {
		if order := cmp.Compare(scores[b], scores[a]); order != 0 {
			return order
		}
		return cmp.Compare(l.Path(a), l.Path(b))
	}
}

// mentioned returns the files that the query names, or whose definitions it names.
func (l Local) mentioned(q *rank.Query, n nomination, admit func(index.FileID) bool) []string {
	var all []string
	add := func(files []string, closeness func(string) float32) {
		var ids []index.FileID
		for _, file := range files {
			if id, ok := l.Lookup(file); ok && closeness(file) > 0 && admit(id) {
				ids = append(ids, id)
			}
		}
		slices.SortFunc(ids, func(a, b index.FileID) int {
			return cmp.Or(cmp.Compare(closeness(l.Path(b)), closeness(l.Path(a))), l.better(n.blend)(a, b))
		})
		for _, id := range ids[:min(len(ids), byMention)] {
			all = append(all, l.Path(id))
		}
	}
	for _, name := range q.Names[:min(len(q.Names), 8)] {
		add(l.Defining(name.Name), func(string) float32 { return 1 })
	}
	mentions := slices.Clone(q.Paths)
	for _, f := range q.Frames {
		mentions = append(mentions, f.Path)
	}
	slices.Sort(mentions)
	for _, mention := range slices.Compact(mentions) {
		byStem := l.byStem()
		add(slices.Concat(byStem[document.Stem(mention)], byStem[path.Base(path.Dir(mention))]), func(file string) float32 { return rank.PathMatch(mention, file) })
	}
	return all
}

func (l Local) byStem() map[string][]string {
	type key struct{}
	return index.Derived(l.Snapshot, key{}, func() map[string][]string {
		files := make(map[string][]string, l.Stats().Files)
		for _, file := range l.Files() {
			stem := document.Stem(strings.TrimSuffix(file, "/__init__.py"))
			files[stem] = append(files[stem], file)
		}
		return files
	})
}

// scratch is reused between queries, since it grows with the index.
type scratch struct {
	chunks   []float32
	postings []index.Posting
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func takeScratch(chunks int) *scratch {
	s := scratches.Get().(*scratch)
	s.chunks = slices.Grow(s.chunks[:0], chunks)[:chunks]
	clear(s.chunks)
	return s
}
