package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/index/ngram"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/retrieval/grep"
	"github.com/leanctx/lean-ctx/retrieval/grep/regex"
)

// queryParams are those of ctx_search that each of its queries may have too.
var queryParams = []Param{
	{Name: "pattern", Type: String},
	{Name: "include", Type: String, Description: "Glob"},
	{Name: "context", Type: Integer, Description: "Lines"},
	{Name: "max_results", Type: Integer},
	{Name: "exclude", Type: String, Hidden: true},
	{Name: "exclude_pattern", Type: String, Hidden: true},
	{Name: "literal", Type: Boolean, Hidden: true},
	{Name: "ignore_case", Type: Boolean, Hidden: true},
	{Name: "anchored", Type: Boolean, Hidden: true},
}

const (
	maxMatches = 500
	maxContext = 50
	// Agents give up on a call after about a minute.
	grepTimeout = 20 * time.Second
)

func runGrep(ctx context.Context, env *Env, args Args) (out Output, err error) {
	ctx, cancel := context.WithTimeout(ctx, grepTimeout)
	defer cancel()
	queries := args.Objects("queries")
	if len(queries) == 0 || args.Has("pattern") {
		queries = append([]map[string]any{nil}, queries...)
	}
	share := *env
	share.MaxBytes = (env.MaxBytes + len(queries) - 1) / len(queries)
	var answers []string
	for _, raw := range queries {
		own, err := CheckArgs("a query", queryParams, raw)
		if err != nil {
			return out, err
		}
		query := maps.Clone(args)
		maps.Copy(query, own)
		one, err := grepQuery(ctx, &share, query)
		if errors.Is(err, context.DeadlineExceeded) {
			return out, fmt.Errorf("the search took over %v: narrow it with path or include", grepTimeout)
		} else if err != nil {
			return out, err
		}
		if len(queries) > 1 {
			one.Text = "-- " + query.String("pattern") + " --\n" + one.Text
		}
		answers, out.Sources = append(answers, one.Text), append(out.Sources, one.Sources...)
	}
	out.Text = strings.Join(answers, "\n")
	return out, nil
}

func grepQuery(ctx context.Context, env *Env, args Args) (Output, error) {
	search, globs, err := parseQuery(args)
	if err != nil {
		return Output{}, err
	}
	search.Options.Dir = env.Root()
	selected := 0
	for _, place := range pathArgs(args) {
		n, err := search.addPlace(ctx, env, place, globs, ignoresNothing(env, args))
		if err != nil {
			return Output{}, err
		}
		selected += n
	}
	slices.SortFunc(search.Sources, func(a, b grep.Source) int { return strings.Compare(a.Path, b.Path) })
	search.Sources = slices.Compact(search.Sources)

	counts, err := search.count(ctx)
	if err != nil {
		return Output{}, err
	}
	if len(counts) == 0 {
		search.notes.addCount(search.secretPaths, "secret path", "not searched")
		return Output{Text: search.notes.after([]string{"No matches in " + countOf(selected-search.secretPaths, "file") + "."})}, nil
	}
	return search.Show(ctx, env, counts, "narrow with path or include, or raise max_results")
}

func parseQuery(args Args) (search *GroupedSearch, globs *walk.Globs, err error) {
	if args.String("pattern") == "" {
		return nil, nil, errors.New(`ctx_search needs the argument "pattern"`)
	}
	search = &GroupedSearch{Anchored: args.Bool("anchored")}
	if search.Limit, err = countArg(args, "max_results", 20, maxMatches); err != nil {
		return nil, nil, err
	}
	lines := args.Int("context")
	if lines < 0 || lines > maxContext {
		return nil, nil, fmt.Errorf("context is %d: use 0 to %d", lines, maxContext)
	}
	search.Options.Before, search.Options.After = lines, lines

	options := regex.Options{Fixed: args.Bool("literal"), IgnoreCase: args.Bool("ignore_case")}
	if search.Pattern, err = regex.Compile([]string{args.String("pattern")}, options); err != nil {
		return nil, nil, fmt.Errorf("%w\nTo search for the text as it is, add literal=true", err)
	}
	if except := args.String("exclude_pattern"); except != "" {
		if search.Options.Except, err = regex.Compile([]string{except}, options); err != nil {
			return nil, nil, fmt.Errorf("exclude_pattern: %w", err)
		}
	}
	var rules []string
	for _, rule := range []string{args.String("include"), "!" + args.String("exclude")} {
		if rule != "" && rule != "!" {
			rules = append(rules, rule)
		}
	}
	if rules != nil {
		globs, err = walk.NewGlobs(rules)
	}
	return search, globs, err
}

// addPlace adds the files at a path that may match, and counts those that globs select.
func (s *GroupedSearch) addPlace(ctx context.Context, env *Env, place string, globs *walk.Globs, noIgnore bool) (selected int, err error) {
	abs, err := env.Jail.Resolve(place)
	if err != nil {
		return 0, err
	}
	dir := env.Relative(abs)
	if info, err := os.Stat(abs); err == nil && !info.IsDir() {
		s.Sources = append(s.Sources, grep.Source{Path: dir, Named: true})
		return 1, nil
	} else if err := CheckFolder(abs, dir); err != nil {
		return 0, err
	}

	query := ngram.NewQuery(s.Pattern.Literals())
	var filters *ngram.Filters
	if query != nil {
		filters = env.Project.Filters()
	}
	files, err := s.filesIn(ctx, env, dir, abs, walk.Options{NoIgnore: noIgnore, NamesOnly: filters == nil})
	if globs != nil {
		files = slices.DeleteFunc(slices.Clone(files), func(f walk.File) bool { return !globs.Selects(f.Path) })
	}
	for _, i := range filters.Candidates(files, query) {
		if name := files[i].Path; env.Jail.IsSecret(name) {
			s.secretPaths++
		} else {
			s.Sources = append(s.Sources, grep.Source{Path: name})
		}
	}
	return len(files), err
}

// filesIn lists a folder by the names that answers use. A watcher's listing saves the walk.
func (s *GroupedSearch) filesIn(ctx context.Context, env *Env, dir, abs string, options walk.Options) (files []walk.File, err error) {
	if all := watched(ctx, env, dir, options); all != nil {
		prefix := strings.TrimPrefix(dir+"/", "./")
		files = filesBelow(all.Files, prefix)
		for _, skip := range all.Skipped {
			if strings.HasPrefix(skip.Path, prefix) && passedOver(skip) {
				options.Within = append(options.Within, skip.Path)
			}
		}
		if dir, abs = ".", env.Root(); options.Within == nil {
			return files, nil
		}
	}
	listing, err := walk.List(ctx, abs, options)
	if err != nil {
		return nil, err
	}
	s.notes.addUnreadable(dir, listing.Skipped)
	for _, f := range listing.Files {
		f.Path = path.Join(dir, f.Path)
		files = append(files, f)
	}
	return files, nil
}

// filesBelow returns the part of a sorted, shared list whose paths have a prefix. Appending to it copies it.
func filesBelow(files []walk.File, prefix string) []walk.File {
	files = files[sort.Search(len(files), func(i int) bool { return files[i].Path >= prefix }):]
	return slices.Clip(files[:sort.Search(len(files), func(i int) bool { return !strings.HasPrefix(files[i].Path, prefix) })])
}
