// Package bench measures the quality of search on labelled queries.
package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Query is one labelled question: a line of a query file.
type Query struct {
	ID     string `json:"id"`
	Repo   string `json:"repo,omitempty"` // OWNER/NAME, or GoSource
	Commit string `json:"commit,omitempty"`
	Root   string `json:"root,omitempty"` // the source folder, for indexing that alone
	Kind   string `json:"kind,omitempty"`
	Text   string `json:"query"`
	Gold   []Gold `json:"gold"`

	Source string `json:"-"` // FILE:LINE, for errors
}

// Gold is one right answer: a file, and where known its lines.
type Gold struct {
	Path   string `json:"path"`
	Symbol string `json:"symbol,omitempty"`
	Start  int    `json:"start,omitempty"`
	End    int    `json:"end,omitempty"`
}

// ReadQueries reads files that hold one JSON object a line.
func ReadQueries(paths ...string) ([]Query, error) {
	var all []Query
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		queries, err := parseQueries(path, data)
		if err != nil {
			return nil, err
		}
		all = append(all, queries...)
	}
	sources := map[[2]string]string{} // sets of different kinds may number their queries alike
	for _, q := range all {
		if first, taken := sources[[2]string{q.Kind, q.ID}]; taken {
			return nil, fmt.Errorf("%s: the id %q is already used at %s", q.Source, q.ID, first)
		}
		sources[[2]string{q.Kind, q.ID}] = q.Source
	}
	return all, nil
}

func parseQueries(name string, data []byte) ([]Query, error) {
	text, ok := textfile.Decode(data)
	if !ok {
		return nil, fmt.Errorf("%s: not a text file", name)
	}
	var queries []Query
	number := 0
	for line := range bytes.Lines(text) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		q := Query{Source: fmt.Sprintf("%s:%d", name, number)}
		if err := json.Unmarshal(line, &q); err != nil {
			return nil, fmt.Errorf("%s: want one JSON object on each line, and LF or CRLF after it: %w", q.Source, err)
		} else if err := q.normalize(); err != nil {
			return nil, fmt.Errorf("%s: %w", q.Source, err)
		}
		queries = append(queries, q)
	}
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s: no queries", name)
	}
	return queries, nil
}

func (q *Query) normalize() error {
	q.ID, q.Kind = cmp.Or(q.ID, q.Text), cmp.Or(q.Kind, "query")
	switch {
	case q.Text == "":
		return errors.New(`"query" is missing`)
	case len(q.Gold) == 0:
		return errors.New(`"gold" is missing: give at least one {"path": ...}`)
	case !fs.ValidPath(path.Clean(q.Root)):
		return fmt.Errorf("root %q is not a folder inside the repository", q.Root)
	case !fs.ValidPath(path.Clean(q.Repo)):
		return fmt.Errorf("repo %q is not OWNER/NAME", q.Repo)
	}
	for i := range q.Gold {
		gold := &q.Gold[i]
		if gold.Path = path.Clean(gold.Path); gold.Path == "." || !fs.ValidPath(gold.Path) {
			return fmt.Errorf("gold path %q is not a file's path from the project's root", gold.Path)
		}
		gold.End = cmp.Or(gold.End, gold.Start)
		if gold.End != 0 && (gold.Start < 1 || gold.End < gold.Start) {
			return fmt.Errorf("gold lines %d-%d of %s are not a range", gold.Start, gold.End, gold.Path)
		}
	}
	return nil
}

// WriteQueries writes what ReadQueries reads.
func WriteQueries(w io.Writer, queries []Query) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, q := range queries {
		if err := encoder.Encode(q); err != nil {
			return err
		}
	}
	return nil
}

// Filter keeps the queries of the given repositories and kinds. An empty list keeps all.
func Filter(queries []Query, repos, kinds []string) []Query {
	return slices.DeleteFunc(slices.Clone(queries), func(q Query) bool {
		return len(repos) > 0 && !slices.Contains(repos, q.Repo) || len(kinds) > 0 && !slices.Contains(kinds, q.Kind)
	})
}
