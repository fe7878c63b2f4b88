package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/history"
	"github.com/leanctx/lean-ctx/internal/git"
	"github.com/leanctx/lean-ctx/internal/secrets"
)

// Push asks for what is committed at HEAD to become a repository's revision.
type Push struct {
	Root string
	// Repo is the name in the cluster. Empty means git.Name.
	Repo string
	// Full sends unchanged files too.
	Full bool
	// Exclude says why a file must stay out, or returns "".
	Exclude func(path string) string
	// Secrets adjusts redaction, which cannot be disabled here.
	Secrets secrets.Options
	// Progress, if set, is told of each file that is dealt with, one call at a time.
	Progress func(done, total int)
}

// Pushed reports on a push.
type Pushed struct {
	Repo     string `json:"repo"`
	Revision string `json:"revision"`
	Files    int    `json:"files"`
	Chunks   int    `json:"chunks"`
	// Sent counts new and changed files, Deleted those that are gone, and Bytes all documents sent.
	Sent    int             `json:"sent"`
	Deleted int             `json:"deleted"`
	Bytes   int             `json:"bytes"`
	Skipped []index.Skipped `json:"skipped"`
}

// pusher is one push in progress.
type pusher struct {
	*Cluster
	Push
	id       string
	redactor *secrets.Redactor
	report   Pushed
	// live gathers the files of the new revision, by ID.
	live map[string]present
}

// Push writes the changed files where searches do not look, switches to the new
// revision with one write, and then deletes what that has replaced. Whatever a
// failure leaves behind stays hidden until the next push deletes it.
func (c *Cluster) Push(ctx context.Context, push Push) (_ *Pushed, err error) {
	p := &pusher{Cluster: c, Push: push, id: newPushID(), live: map[string]present{}}
	revision, err := git.Resolve(ctx, p.Root, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("only what is committed is pushed, and there is no commit here: %w", err)
	}
	if p.Repo == "" {
		if p.Repo, err = git.Name(ctx, p.Root); err != nil {
			return nil, err
		}
	}
	p.Secrets.Disabled = false
	p.redactor, err = secrets.New(p.Secrets)
	if err = errors.Join(err, CheckName(p.Repo)); err != nil {
		return nil, err
	}
	p.report = Pushed{Repo: p.Repo, Revision: revision, Skipped: []index.Skipped{}}
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	h, err := c.begin(ctx, p.Repo, func(r *record) { r.Hidden = append(r.Hidden, p.id) })
	if err != nil {
		return nil, err
	}
	next, err := p.stage(ctx, &h.Record)
	if err != nil {
		return nil, err
	}
	if err := c.swap(ctx, &h, next); errors.Is(err, errOvertaken) {
		return nil, errors.Join(err, p.withdraw(ctx))
	} else if err != nil {
		return nil, err
	}
	if err := c.sweep(ctx, &h); err != nil {
		return nil, fmt.Errorf("%.12s is now the revision, but deleting the old files failed; push again: %w", revision, err)
	}
	return &p.report, nil
}

const pushIDLength = 12

func newPushID() string { return rand.Text()[:pushIDLength] }

// begin takes a repository over from any push that is under way.
func (c *Cluster) begin(ctx context.Context, repo string, change func(*record)) (held, error) {
	for {
		h, err := c.hold(ctx, repo)
		if err != nil {
			return h, err
		}
		next := h.Record
		next.Settled = false
		change(&next)
		if err := c.swap(ctx, &h, &next); !errors.Is(err, errOvertaken) {
			return h, err
		}
	}
}

// stage writes the new revision's files and manifest, and returns the record that would commit them.
func (p *pusher) stage(ctx context.Context, current *record) (*record, error) {
	before, err := p.list(ctx, p.Repo)
	if err != nil {
		return nil, err
	}
	committed, err := p.committed(ctx, current, before)
	if err != nil {
		return nil, err
	}
	if err := p.sendChanged(ctx, committed); err != nil {
		return nil, err
	}
	if err := p.sendManifest(ctx); err != nil {
		return nil, err
	}
	if err := p.refresh(ctx, p.files); err != nil {
		return nil, err
	}
	next := &record{Repo: p.Repo, Format: format(), Revision: p.report.Revision, Push: p.id, Files: len(p.live)}
	paths := map[string]bool{}
	for _, f := range p.live {
		next.Chunks, next.Tokens, paths[f.path] = next.Chunks+f.chunks, next.Tokens+f.tokens, true
	}
	for _, f := range committed {
		if !paths[f.path] {
			p.report.Deleted++
		}
	}
	for _, f := range before {
		if _, kept := p.live[f.id]; !kept {
			next.Dead = append(next.Dead, f.id)
		}
	}
	p.report.Files, p.report.Chunks = next.Files, next.Chunks
	return next, nil
}

// committed picks the files of the current revision out of those that are present, by their keys.
func (p *pusher) committed(ctx context.Context, current *record, all []present) (map[string]present, error) {
	files := map[string]present{}
	if current.Format != format() {
		return files, nil
	}
	manifests, err := p.manifestsOf(ctx, map[string]*record{p.Repo: current}, false)
	if errors.Is(err, errChanged) || errors.Is(err, errDamaged) { // sending everything mends both
		return files, nil
	} else if err != nil {
		return nil, err
	}
	for _, f := range all {
		if _, ok := manifests[p.Repo].files[f.id]; ok {
			files[f.id[:len(f.id)-pushIDLength]] = f
		}
	}
	return files, nil
}

func (p *pusher) sendManifest(ctx context.Context) error {
	commits, exported, err := history.Export(ctx, p.Root, p.report.Revision, p.redactor.Redact, func(path string) bool { return p.Exclude(path) != "" })
	if err != nil {
		return err
	}
	var all []entry
	activity := commits.Match(nil)
	for _, id := range slices.Sorted(maps.Keys(p.live)) {
		path := p.live[id].path
		all = append(all, entry{id, activity.Of(path)})
	}
	doc := fileDocument{ID: p.id, Repo: p.Repo, Push: p.id, Data: pack(encode(&all, entries)), Text: pack(exported)}
	write := doc.write("the manifest")
	p.report.Bytes += len(write.lines)
	return p.bulk(ctx, []action{write})
}

// withdraw deletes what an overtaken push wrote, which its successor may have been too early to see.
func (p *pusher) withdraw(ctx context.Context) error {
	// A commit whose answer was lost may have counted after all, and then a later revision shares its files.
	h, err := p.hold(ctx, p.Repo)
	if err != nil {
		return err
	}
	manifests, err := p.manifestsOf(ctx, map[string]*record{p.Repo: &h.Record}, false)
	if err != nil || h.Record.Push == p.id {
		return err
	}
	ids := []string{p.id}
	for id := range p.live {
		if m := manifests[p.Repo]; id[len(id)-pushIDLength:] == p.id && (m == nil || m.files[id].id == "") {
			ids = append(ids, id)
		}
	}
	return p.delete(ctx, p.Repo, ids)
}

// sweep deletes the documents that a commit has replaced.
func (c *Cluster) sweep(ctx context.Context, h *held) error {
	if err := c.delete(ctx, h.Record.Repo, h.Record.Dead); err != nil {
		return err
	}
	settled := h.Record
	settled.Dead, settled.Settled = nil, true
	if err := c.swap(ctx, h, &settled); !errors.Is(err, errOvertaken) { // the next push settles it
		return err
	}
	return nil
}
