package bench

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/terms"
	"github.com/leanctx/lean-ctx/internal/git"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Past these, a commit's subject no longer describes each file or definition that it changed.
const (
	maxGoldFiles       = 3
	maxGoldDefinitions = 5
)

const maxQueries = 10_000

// FromGit makes up to count queries from the latest commits of the project at
// root. They are asked at an earlier commit, which has none of them in its history.
func FromGit(ctx context.Context, root string, count int) ([]Query, error) {
	if count < 1 || count > maxQueries {
		return nil, fmt.Errorf("--count is %d: use 1 to %d", count, maxQueries)
	}
	// About one commit in three makes a query. At least half of the history stays for the index.
	mainline, err := git.Mainline(ctx, root, "HEAD", 6*count)
	if err != nil {
		return nil, fmt.Errorf("--from-git needs a git repository with commits: %w", err)
	}
	queries, err := Mine(ctx, root, mainline[len(mainline)/2], count, func(Query) bool { return true })
	if err == nil && len(queries) == 0 {
		err = errors.New("no recent commit both has a descriptive subject and edits 1 to 3 source files; in a shallow clone, run git fetch --unshallow")
	}
	return queries, err
}

// Mine makes queries, to be asked at base, from the commits that follow it in
// HEAD's history. Each is a commit's subject, answered by the source files and
// definitions that it edited. The earliest count that keep accepts are returned.
func Mine(ctx context.Context, root, base string, count int, keep func(Query) bool) ([]Query, error) {
	ids, err := git.Between(ctx, root, base, "HEAD")
	if err != nil {
		return nil, err
	}
	var queries []Query
	asked := map[string]bool{}
	for batch := range slices.Chunk(ids, 256) {
		var commits []git.Commit
		if err := git.Show(ctx, root, batch, func(c git.Commit) { commits = append(commits, c) }); err != nil {
			return nil, err
		}
		for _, commit := range commits {
			q := Query{ID: commit.ID[:12], Commit: base, Kind: "commit", Text: question(commit.Message), Source: "commit " + commit.ID}
			paths := editedSources(commit)
			if q.Text == "" || asked[q.Text] || len(paths) == 0 || len(paths) > maxGoldFiles {
				continue
			}
			if q.Gold, err = goldOf(ctx, root, base, commit.ID, paths); err != nil {
				return nil, err
			}
			if len(q.Gold) > 0 && keep(q) {
				asked[q.Text] = true
				if queries = append(queries, q); len(queries) == count {
					return queries, nil
				}
			}
		}
	}
	return queries, nil
}

var (
	references = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\(?((fix(e[sd])?|close[sd]?|refs?) )?(#\d+|https?://\S+)\)?`)
	})
	// Such subjects say nothing about where the change is.
	chores = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(revert|merge|bump|release|prepare|wip|fixup|squash|chore|style)\b|\b(typos?|spelling|whitespace|lint(er|ing)?|clippy|gofmt|rustfmt|copyright|review)\b`)
	})
)

// question returns a message's subject without references to issues, or "" if it would not make a query.
func question(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	subject = strings.Trim(strings.Join(strings.Fields(references().ReplaceAllString(subject, " ")), " "), " ,:-")
	if len(terms.Split(subject)) < 3 || chores().MatchString(subject) {
		return ""
	}
	return subject
}

// editedSources returns none if the commit also added or removed one, as the answer would then be incomplete.
func editedSources(commit git.Commit) (paths []string) {
	for _, file := range commit.Files {
		if document.TraitsOf(file.Path, nil).Has(document.Test | document.Prose | document.Data | document.Generated | document.Vendored) {
			continue
		}
		if file.Status != git.Modified || strings.Contains(file.Path, "\n") {
			return nil
		}
		paths = append(paths, file.Path)
	}
	return paths
}

// goldOf finds in base what commit edited in paths. It returns none if base lacks one of them.
func goldOf(ctx context.Context, root, base, commit string, paths []string) ([]Gold, error) {
	var names []string
	for _, path := range paths {
		names = append(names, base+":./"+path, commit+"^:./"+path)
	}
	var versions []*syntax.File
	err := git.Blobs(ctx, root, names, func(i int, data []byte) error {
		if text, ok := textfile.Decode(data); ok {
			versions = append(versions, syntax.Parse(paths[i/2], text))
		}
		return nil
	})
	if err != nil || len(versions) < len(names) {
		return nil, err
	}
	changes, err := git.Diff(ctx, root, commit, paths...)
	if err != nil {
		return nil, err
	}
	var files, spans []Gold
	for _, change := range changes {
		i := slices.Index(paths, change.Path)
		files = append(files, Gold{Path: change.Path})
		found := len(spans)
		for _, edited := range editedDefinitions(versions[2*i+1], change.Hunks) {
			if s := counterpart(edited, versions[2*i]); s != nil {
				spans = append(spans, Gold{change.Path, s.QualifiedName(), s.Lines.First, s.Lines.Last})
			}
		}
		if len(spans) == found {
			spans = append(spans, Gold{Path: change.Path})
		}
	}
	if len(spans) > maxGoldDefinitions {
		return files, nil
	}
	return spans, nil
}

// editedDefinitions returns the outermost functions, and the definitions without members, that hunks touch.
func editedDefinitions(file *syntax.File, hunks []git.Hunk) (edited []syntax.Symbol) {
	local := make([]bool, len(file.Symbols))
	for i, s := range file.Symbols {
		local[i] = s.Parent >= 0 && (local[s.Parent] || file.Symbols[s.Parent].Kind.Callable())
		hasMembers := i+1 < len(file.Symbols) && file.Symbols[i+1].Parent == i
		touched := slices.ContainsFunc(hunks, func(h git.Hunk) bool { return h.Old.Touches(s.Lines.First, s.Lines.Last) })
		if touched && !local[i] && (s.Kind.Callable() || !hasMembers) {
			edited = append(edited, s)
		}
	}
	return edited
}

// counterpart finds the same definition in another version of its file. Overloads are told apart by signature.
func counterpart(symbol syntax.Symbol, file *syntax.File) *syntax.Symbol {
	matches := slices.DeleteFunc(slices.Clone(file.Symbols), func(s syntax.Symbol) bool {
		return s.Name != symbol.Name || s.Owner != symbol.Owner
	})
	if len(matches) > 1 {
		matches = slices.DeleteFunc(matches, func(s syntax.Symbol) bool { return s.Signature != symbol.Signature })
	}
	if len(matches) != 1 {
		return nil
	}
	return &matches[0]
}
