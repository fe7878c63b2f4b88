package retrieval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/index/remote"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

const (
	// A cluster cannot blend terms and vectors, so its vectors nominate more files than the embedded index's.
	remoteByVector = 2 * byVector
	maxMentions    = 16
	// Where the cluster cannot tell which files are wanted, it is asked for this many, and then for its most.
	widePage, widestPage = 500, 10_000
)

// Remote is some of a team's repositories, as a source of candidates for one search.
type Remote struct {
	ctx   context.Context
	view  *remote.View
	texts map[[2]string][]byte
	err   error
}

// NewRemote returns the source of a view, which lasts as long as ctx.
func NewRemote(ctx context.Context, view *remote.View) *Remote {
	return &Remote{ctx: ctx, view: view, texts: map[[2]string][]byte{}}
}

// Model implements Source. The view has checked that its repositories were pushed with it.
func (r *Remote) Model() *embed.Model { return embed.Builtin() }

// TextOf implements Source.
func (r *Remote) TextOf(c *rank.Candidate) ([]byte, error) {
	text, err := remote.Unpack(r.texts[[2]string{c.Repo, c.Path}])
	r.err = cmp.Or(r.err, err)
	return text, err
}

// Err reports a text that could not be read, whose hits a search has left out.
func (r *Remote) Err() error { return r.err }

// Nominate implements Source.
func (r *Remote) Nominate(q *rank.Query, request Request) (rank.Corpus, []rank.Candidate, error) {
	var terms []remote.Term
	for _, t := range q.Terms {
		terms = append(terms, remote.Term{ID: t.ID, Weight: t.Weight})
	}
	commits := map[string]*history.Match{}
	for repo, h := range r.view.Histories {
		commits[repo] = h.Match(historyTerms(q))
	}
	var counting conc.WaitGroup
	var holding []remote.Totals
	var countErr error
	counting.Go(func() { holding, countErr = r.view.Holding(r.ctx, terms) })
	refs, err := r.find(remoteLookups(q, request, terms, commits), &request.Filter)
	counting.Wait()
	var files []remote.File
	if err = cmp.Or(err, countErr); err == nil {
		files, err = r.view.Fetch(r.ctx, refs)
	}

	corpus := rank.Corpus{Files: r.view.Files, Chunks: r.view.Chunks, Tokens: r.view.Tokens, Spread: map[document.Term]rank.Spread{}}
	for i, count := range holding {
		corpus.Spread[terms[i].ID] = rank.Spread{Chunks: count.Chunks, Files: count.Files}
	}
	slices.SortFunc(files, func(a, b remote.File) int { return cmp.Or(cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.Path, b.Path)) })
	candidates := make([]rank.Candidate, len(files))
	for i, f := range files {
		candidates[i] = rank.Candidate{Document: f.Document, Repo: f.Repo, Revision: f.Revision, History: f.Activity}
		if match := commits[f.Repo]; match != nil {
			candidates[i].History = match.Of(f.Path)
		}
		r.texts[[2]string{f.Repo, f.Path}] = f.Text
	}
	return corpus, candidates, err
}

// remoteLookup is a lookup and what to keep of its matches.
type remoteLookup struct {
	remote.Lookup
	keep int
	// mention, if set, is a path that matches must resemble.
	mention string
}

func remoteLookups(q *rank.Query, request Request, terms []remote.Term, commits map[string]*history.Match) (all []remoteLookup) {
	f := &request.Filter
	base := remote.Lookup{Languages: f.Languages, NoTests: f.NoTests, Wildcard: wildcard(f.Glob)}
	if f.Within != "." {
		base.Within = f.Within
	}
	add := func(keep int, mention string, change func(*remote.Lookup)) {
		l := remoteLookup{base, keep, mention}
		if l.Limit = keep; f.Glob != "" || mention != "" {
			l.Limit = widePage
		}
		change(&l.Lookup)
		all = append(all, l)
	}
	nominate := func(role *document.Role, byTerms, byVector int) {
		if request.Mode != BM25 && q.Vector != (embed.Vector{}) && byVector > 0 {
			add(byVector, "", func(l *remote.Lookup) { l.Vector, l.Role = &q.Vector, role })
		}
		if request.Mode != Dense && len(terms) > 0 && byTerms > 0 {
			add(byTerms, "", func(l *remote.Lookup) { l.Terms, l.Role = terms, role })
		}
	}
	if request.Mode == Dense {
		nominate(nil, 0, request.Limit+byVector)
		return all
	}
	for role, share := range roleShares(q.Wants) {
		nominate(new(document.Role(role)), int(share*byBlend), int(share*remoteByVector))
	}
	nominate(nil, min(request.Limit, byBlend), 0) // a filter may leave only roles with few places
	for repo, match := range commits {
		if paths := match.Top(byHistory); len(paths) > 0 {
			add(len(paths), "", func(l *remote.Lookup) { l.Repo, l.Paths = repo, paths })
		}
	}
	for _, name := range q.Names[:min(len(q.Names), maxMentions/2)] {
		add(byMention, "", func(l *remote.Lookup) { l.Terms, l.Defines = terms, []string{name.Name} })
	}
	var mentions []string
	for _, frame := range q.Frames {
		mentions = append(mentions, frame.Path)
	}
	mentions = append(slices.Clone(q.Paths), mentions...)
	for i, mention := range mentions {
		if slices.Index(mentions, mention) == i && len(all) < 3*maxMentions {
			add(byMention, mention, func(l *remote.Lookup) { l.Terms, l.Names = terms, remote.MentionNames(mention) })
		}
	}
	return all
}

// wildcard returns a pattern that every path of a glob matches, and others too.
func wildcard(glob string) string {
	if glob == "" || glob[0] == '!' {
		return ""
	}
	if from := strings.IndexAny(glob, `[{\`); from >= 0 {
		rest := ""
		if to := strings.LastIndexAny(glob, `]}\`); to >= from && glob[to] != '\\' {
			rest = glob[to+1:]
		}
		glob = glob[:from] + "*" + rest
	}
	return "*" + strings.NewReplacer("**/", "*", "?", "*").Replace(strings.Trim(glob, "/ ")) + "*"
}

// find runs the lookups, and applies the part of the filter that the cluster cannot.
func (r *Remote) find(lookups []remoteLookup, filter *Filter) (refs []remote.Ref, err error) {
	paths := Filter{Within: filter.Within, Glob: filter.Glob, globs: filter.globs}
	for len(lookups) > 0 {
		plain := make([]remote.Lookup, len(lookups))
		for i, l := range lookups {
			plain[i] = l.Lookup
		}
		found, err := r.view.Find(r.ctx, plain)
		if err != nil {
			return nil, err
		}
		var short []remoteLookup
		for i, l := range lookups {
			matches := slices.DeleteFunc(slices.Clone(found[i]), func(m remote.Match) bool { return !paths.admits(&document.Document{Path: m.Path}) })
			if len(matches) < l.keep && len(found[i]) == l.Limit {
				if l.Limit == widestPage {
					return nil, errors.New("the glob leaves out nearly all of the 10,000 best files: name a repository or a folder as well")
				}
				l.Limit = widestPage
				short = append(short, l)
			}
			if l.mention != "" {
				closeness := func(m remote.Match) float32 { return rank.PathMatch(l.mention, m.Path) }
				matches = slices.DeleteFunc(matches, func(m remote.Match) bool { return closeness(m) == 0 })
				slices.SortStableFunc(matches, func(a, b remote.Match) int { return cmp.Compare(closeness(b), closeness(a)) })
			}
			for _, m := range matches[:min(len(matches), l.keep)] {
				if !slices.Contains(refs, m.Ref) {
					refs = append(refs, m.Ref)
				}
			}
		}
		lookups = short
	}
	return refs, nil
}
