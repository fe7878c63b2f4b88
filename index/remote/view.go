package remote

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/history"
)

const (
	// A search whose repositories are pushed meanwhile starts again this often.
	maxAttempts = 20
	// Commit messages are read for up to this many named repositories. Their scores are relative to each one's best.
	maxHistories = 4
)

// Totals count what some repositories hold.
type Totals struct{ Files, Chunks, Tokens int }

// View is some repositories, or all, at their current revisions.
type View struct {
	cluster *Cluster
	names   []string
	records map[string]*record // of the named repositories, or of those that have something to hide
	// pushes holds the push that each repository was at when an earlier attempt ended.
	pushes map[string]string
	Totals
	// Histories holds the commits of each named repository, if they are few.
	Histories map[string]*history.History
}

// Read calls use with a view of the named repositories, or of all if none is named.
// If a push commits meanwhile it calls use again, so that no answer mixes two revisions.
func (c *Cluster) Read(ctx context.Context, names []string, use func(*View) error) (err error) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, name := range names {
		if err := CheckName(name); err != nil {
			return err
		}
	}
	pushes := map[string]string{}
	for range maxAttempts {
		v := &View{cluster: c, names: names, pushes: pushes, Histories: map[string]*history.History{}}
		if err = v.open(ctx); err == nil {
			err = use(v)
		}
		if !errors.Is(err, errChanged) {
			return err
		}
	}
	return c.explain(ctx, err)
}

func (v *View) open(ctx context.Context) (err error) {
	c := v.cluster
	if v.records, v.Totals, err = c.records(ctx, v.names); err != nil {
		return err
	}
	for _, name := range v.names {
		if r := v.records[name]; r == nil || r.Revision == "" {
			return c.unknown(ctx, name)
		}
	}
	if len(v.names) == 0 && v.Files == 0 {
		return c.explain(ctx, errEmpty)
	}
	if err := checkFormats(v.records); err != nil || len(v.names) == 0 || len(v.names) > maxHistories {
		return err
	}
	manifests, err := c.manifestsOf(ctx, v.records, true)
	for name, m := range manifests {
		v.Histories[name] = m.history
	}
	return err
}

// visible is the filter for the files of the view's revisions.
func (v *View) visible() object {
	var absent, hidden, dead []string
	for name, r := range v.records {
		if r.Revision == "" {
			absent = append(absent, name)
		}
		hidden, dead = append(hidden, r.Hidden...), append(dead, r.Dead...)
	}
	var in, out []object
	if len(v.names) > 0 {
		in = append(in, anyOf("repo", v.names))
	}
	for _, hide := range []struct {
		field  string
		values []string
	}{{"repo", absent}, {"push", hidden}, {"id", dead}} {
		for some := range slices.Chunk(slices.Sorted(slices.Values(hide.values)), 1<<16) { // index.max_terms_count
			out = append(out, anyOf(hide.field, some))
		}
	}
	if len(out) > 0 {
		in = append(in, noneOf(out...))
	}
	return allOf(append(in, object{"exists": object{"field": "path"}})...)
}

// File is one file of a revision.
type File struct {
	document.Document
	Repo, Revision string
	// Activity holds the signals of history that depend on no query.
	Activity history.Signals
	// Text is redacted, and packed until a hit needs it: see Unpack.
	Text []byte
}

// Fetch returns the files that Find has found. Call it last: it checks that the view still held.
func (v *View) Fetch(ctx context.Context, refs []Ref) ([]File, error) {
	c := v.cluster
	names := slices.Clone(v.names)
	for _, ref := range refs {
		names = append(names, ref.Repo)
	}
	if len(names) == 0 {
		return nil, nil
	}
	records, _, err := c.records(ctx, slices.Compact(slices.Sorted(slices.Values(names))))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if before, now := v.records[name], records[name]; before != nil && (now == nil || now.Push != before.Push) {
			return nil, errChanged
		}
	}
	if err := checkFormats(records); err != nil {
		return nil, err
	}
	maps.DeleteFunc(records, func(name string, _ *record) bool {
		return !slices.ContainsFunc(refs, func(ref Ref) bool { return ref.Repo == name })
	})
	manifests, err := c.manifestsOf(ctx, records, false)
	if err != nil {
		return nil, err
	}
	listed, err := v.listed(refs, records, manifests)
	if err != nil {
		return nil, err
	}
	docs, err := c.get(ctx, listed, "data", "text")
	if err != nil {
		return nil, err
	}
	files := make([]File, len(listed))
	for i, ref := range listed {
		e := manifests[ref.Repo].files[ref.ID]
		files[i] = File{Repo: ref.Repo, Revision: records[ref.Repo].Revision, Activity: e.activity, Text: docs[i].Fields.Text[0]}
		if files[i].Document, err = decode(docs[i].Fields.Data[0], wholeDocument); err != nil {
			return nil, c.explain(ctx, err)
		}
	}
	return files, nil
}

// listed leaves out the files that their manifests lack. Such a file may be of a revision that was replaced during
// the search. Only if its repository was at the same push before the search began is it a stray, and no loss.
func (v *View) listed(refs []Ref, records map[string]*record, manifests map[string]*manifest) (listed []Ref, err error) {
	before := maps.Clone(v.pushes)
	for _, ref := range refs {
		v.pushes[ref.Repo] = cmp.Or(records[ref.Repo], new(record)).Push
		if m := manifests[ref.Repo]; m != nil && m.files[ref.ID].id != "" {
			listed = append(listed, ref)
		} else if push, seen := before[ref.Repo]; !seen || push != v.pushes[ref.Repo] {
			err = errChanged
		}
	}
	return listed, err
}
