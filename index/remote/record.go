package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// maxRecords bounds the repositories that one search can name or find unsettled.
const maxRecords = 100_000

// record is the state of one repository.
type record struct {
	Repo string `json:"repo"`
	// These describe the last push that committed, and are zero if there is none.
	Format   string `json:"format,omitempty"`
	Revision string `json:"revision,omitempty"`
	Push     string `json:"push,omitempty"`
	Files    int    `json:"files"`
	Chunks   int    `json:"chunks"`
	Tokens   int    `json:"tokens"`
	// Hidden lists the pushes that have begun and not committed. Only the last still can.
	Hidden []string `json:"hidden,omitempty"`
	// Dead lists the documents that are replaced, and may not be deleted yet.
	Dead []string `json:"dead,omitempty"`
	// Settled is set when there is nothing to hide, so that a search of all repositories need not read the record.
	Settled bool `json:"settled"`
}

func (r *record) manifest() Ref { return Ref{r.Repo, r.Push} }

// CheckName says what is wrong with the name of a repository.
func CheckName(name string) error {
	odd := func(r rune) bool { return r == ',' || r == ':' || unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if strings.Trim(name, "./") == "" || len(name) > 200 || !utf8.ValidString(name) || strings.ContainsFunc(name, odd) {
		return fmt.Errorf("%q cannot name a repository: use up to 200 characters with no space, comma or colon, as in --repo owner/name", name)
	}
	return nil
}

func joinNames(names []string) string { return strings.Join(names, ",") }

// held is a record with the version that a write to it must still find.
type held struct {
	Record      record `json:"_source"`
	SeqNo       int    `json:"_seq_no"`
	PrimaryTerm int    `json:"_primary_term"` // 0 if there is no record
}

func (held) check() error { return nil }

// recordPath holds no part of the name, since proxies rewrite escaped slashes.
func (c *Cluster) recordPath(repo string) string {
	return fmt.Sprintf("/%s/_doc/%x", c.repos, xxh3.HashString128(repo).Bytes())
}

func (c *Cluster) hold(ctx context.Context, repo string) (held, error) {
	h, err := call[held](ctx, c, request{method: http.MethodGet, path: c.recordPath(repo) + "?preference=_primary", write: true})
	if hasStatus(err, http.StatusNotFound) {
		return held{Record: record{Repo: repo}}, nil
	}
	return h, err
}

var errOvertaken = errors.New("another push or removal of this repository began meanwhile, and takes precedence")

// swap replaces a record, or deletes it if next is nil, unless someone else has written it since it was held.
func (c *Cluster) swap(ctx context.Context, h *held, next *record) error {
	repo, query := h.Record.Repo, url.Values{"refresh": {"true"}, "op_type": {"create"}}
	if h.PrimaryTerm > 0 {
		query = url.Values{"refresh": {"true"}, "if_seq_no": {fmt.Sprint(h.SeqNo)}, "if_primary_term": {fmt.Sprint(h.PrimaryTerm)}}
	}
	r, want := request{method: http.MethodDelete, path: c.recordPath(repo) + "?" + query.Encode(), write: true}, record{Repo: repo}
	if next != nil {
		r.method, r.body, want = http.MethodPut, next, *next
	}
	written, err := call[held](ctx, c, r)
	if hasStatus(err, http.StatusConflict) {
		// The conflict may be with this very write, if a node died before it could answer.
		if written, err = c.hold(ctx, repo); err == nil && !reflect.DeepEqual(written.Record, want) {
			return errOvertaken
		} else if err == nil {
			err = c.refresh(ctx, c.repos)
		}
	}
	if err == nil {
		*h = held{want, written.SeqNo, written.PrimaryTerm}
	}
	return err
}

// records reads the records of some repositories. Without names it reads those that need
// attention: the unsettled, and those in another format. The totals are of all the same.
func (c *Cluster) records(ctx context.Context, names []string) (map[string]*record, Totals, error) {
	sum := func(field string) object { return object{"sum": object{"field": field}} }
	search := object{"size": len(names), "aggs": object{"files": sum("files"), "chunks": sum("chunks"), "tokens": sum("tokens")}}
	if len(names) > 0 {
		search["query"] = anyOf("repo", names)
	} else {
		search["size"], search["post_filter"] = maxRecords, noneOf(allOf(term("settled", true), term("format", format())))
	}
	answers, err := c.search(ctx, c.repos, nil, search)
	if hasStatus(err, http.StatusNotFound) {
		return nil, Totals{}, c.explain(ctx, errEmpty)
	} else if err != nil {
		return nil, Totals{}, err
	}
	records := map[string]*record{}
	for _, h := range answers[0].Hits.Hits {
		records[h.Source.Repo] = &h.Source
	}
	sums := answers[0].Aggregations
	return records, Totals{int(sums.Files.Value), int(sums.Chunks.Value), int(sums.Tokens.Value)}, nil
}

var errEmpty = errors.New("no repository has been pushed: run `lean-ctx index push` in one")

// unknown is the error for a name that no repository has. It offers the nearest names.
func (c *Cluster) unknown(ctx context.Context, name string) error {
	last := strings.NewReplacer("*", "", "?", "", `\`, "").Replace(name[strings.LastIndexByte(name, '/')+1:])
	answers, _ := c.search(ctx, c.repos, nil, object{"size": 5, "query": object{"bool": object{ // the error stands without them
		"filter": object{"exists": object{"field": "revision"}},
		"should": []object{{"fuzzy": object{"repo": name}}, {"wildcard": object{"repo": object{"value": "*" + last + "*", "case_insensitive": true}}}},
	}}})
	var others []string
	for _, answer := range answers {
		for _, h := range answer.Hits.Hits {
			others = append(others, h.Source.Repo)
		}
	}
	if len(others) == 0 {
		return c.explain(ctx, fmt.Errorf("unknown repository %q", name))
	}
	return c.explain(ctx, fmt.Errorf("unknown repository %q; the nearest names are %s", name, strings.Join(others, ", ")))
}

// checkFormats refuses repositories whose terms and vectors would mean something else here.
func checkFormats(records map[string]*record) error {
	var others []string
	for name, r := range records {
		if r.Revision != "" && r.Format != format() {
			others = append(others, name)
		}
	}
	if slices.Sort(others); len(others) == 0 {
		return nil
	}
	names := strings.Join(others[:min(len(others), 5)], ", ")
	if len(others) > 5 {
		names += fmt.Sprintf(" and %d more", len(others)-5)
	}
	return fmt.Errorf("%s: pushed with another model or format (%s, and this lean-ctx has %s); push again with this version, or search with that one",
		names, records[others[0]].Format, format())
}
