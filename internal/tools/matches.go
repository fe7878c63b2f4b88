package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/retrieval/grep"
	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

// A GroupedSearch is a grep for a reader: its matches are grouped by file and
// enclosing symbol, redacted, and capped with a count.
type GroupedSearch struct {
	Pattern  *regex.Pattern
	Sources  []grep.Source
	Options  grep.Options
	Limit    int
	Anchored bool

	notes       notes
	secretPaths int
}

// count finds the files that match, and makes notes of the rest that a reader should know of.
func (s *GroupedSearch) count(ctx context.Context) (counts []grep.Result, err error) {
	for r := range grep.Search(ctx, s.Pattern, s.Sources, s.Options) {
		switch {
		case r.Err != nil && r.Named:
			return nil, fmt.Errorf("%s: %w", r.Path, r.Err)
		case r.Err != nil:
			s.notes.add("%s: %v", Printable(r.Path), r.Err)
		case r.Binary:
			s.notes.add("%s matches, and is binary", Printable(r.Path))
		default:
			counts = append(counts, r)
		}
	}
	return counts, ctx.Err()
}

// Show renders the first matches of the files that a search for counts has found.
// The hint says how to see those that are left.
func (s *GroupedSearch) Show(ctx context.Context, env *Env, counts []grep.Result, hint string) (Output, error) {
	views := s.views(ctx, env, counts)
	var lines []string
	var plain strings.Builder
	left, filesLeft := 0, 0
	for i, counted := range counts {
		shown := 0
		if i < len(views) {
			view := views[i]
			view.lines = view.lines[:max(linesThatFit(slices.Concat(lines, view.lines), env.MaxBytes)-len(lines), 0)]
			if shown = view.writePlain(&plain); shown > 0 {
				if shown < counted.Count {
					view.lines[0] += fmt.Sprintf(" (%d of %d)", shown, counted.Count)
				}
				lines = append(lines, view.lines...)
			}
		}
		if shown < counted.Count {
			left, filesLeft = left+counted.Count-shown, filesLeft+1
		}
	}
	s.notes.addCount(left, "more match", "in "+countOf(filesLeft, "file")+": "+hint)
	text := s.notes.after(lines)
	return Output{Text: text, Sources: []savings.Source{{Kind: savings.FromSearch, Text: plain.String(), Shown: text, Form: savings.Compressed}}}, ctx.Err()
}

// views searches the first files again, for their share of the lines.
func (s *GroupedSearch) views(ctx context.Context, env *Env, counts []grep.Result) []*fileView {
	quotas := shareOut(counts, s.Limit)
	views := make([]*fileView, len(quotas))
	iter.ForEachIdx(quotas, func(i int, quota *int) {
		options := s.Options
		options.Detail, options.MaxCount = grep.Text, *quota
		v := &fileView{env: env, search: s, lines: []string{Printable(counts[i].Path)}}
		grep.SearchOne(ctx, s.Pattern, counts[i].Source, options, v.take)
		views[i] = v
	})
	_ = env.Project.Stored(func(snapshot *index.Snapshot) error { // the callback's is the only error
		for _, v := range views {
			v.useIndex(snapshot)
		}
		return nil
	})
	iter.ForEach(views, func(v **fileView) { (*v).finish() })
	return views
}

// shareOut deals limit matches to the files in turn, so that one file cannot hide the others.
func shareOut(counts []grep.Result, limit int) []int {
	quotas := make([]int, min(len(counts), limit))
	for dealt := true; dealt; {
		dealt = false
		for i := range quotas {
			if limit > 0 && quotas[i] < counts[i].Count {
				quotas[i]++
				limit, dealt = limit-1, true
			}
		}
	}
	return quotas
}
