package remote

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/pool"
	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/git"
)

const (
	// This much source makes a bulk request of about 2 MB.
	batchBytes = 512 << 10
	maxSenders = 4
)

// key is a hash of all that a file's document follows from.
func (p *pusher) key(e git.Entry) string {
	return fmt.Sprintf("%016x", xxh3.HashString(fmt.Sprintf("%q %q %q %q %q %q", format(), p.Repo, e.Path, e.Blob, p.Secrets.Custom, p.Secrets.Exclude)))
}

func (p *pusher) skip(path, reason string) {
	p.report.Skipped = append(p.report.Skipped, index.Skipped{Path: path, Reason: reason})
}

// changed lists the files to read, and keeps the others that are committed already.
func (p *pusher) changed(ctx context.Context, committed map[string]present) ([]git.Entry, error) {
	tree, err := git.Tree(ctx, p.Root, p.report.Revision)
	if err != nil {
		return nil, err
	}
	tree = slices.DeleteFunc(tree, func(e git.Entry) bool {
		if reason := p.Exclude(e.Path); reason != "" {
			p.skip(e.Path, reason)
		} else if walk.InDependencies(e.Path) {
			p.skip(e.Path, walk.Dependencies)
		} else if f, ok := committed[p.key(e)]; ok && !p.Full {
			p.live[f.id] = f
		} else {
			return false
		}
		return true
	})
	sizes, err := git.Sizes(ctx, p.Root, blobs(tree))
	if err != nil {
		return nil, err
	}
	var changed []git.Entry
	for i, size := range sizes {
		switch {
		case size < 0:
			return nil, fmt.Errorf("this clone lacks the content of %s: push from a full checkout", tree[i].Path)
		case size > index.MaxSourceBytes:
			p.skip(tree[i].Path, "oversized: over 4 MiB")
		default:
			changed = append(changed, tree[i])
		}
	}
	return changed, nil
}

func blobs(files []git.Entry) []string {
	ids := make([]string, len(files))
	for i, e := range files {
		ids[i] = e.Blob
	}
	return ids
}

// blob is a file with its content.
type blob struct {
	git.Entry
	data []byte
}

// sendChanged reads the changed files from git, while workers analyse and send them in batches.
func (p *pusher) sendChanged(ctx context.Context, committed map[string]present) error {
	changed, err := p.changed(ctx, committed)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := &sender{pusher: p, total: len(changed)}
	s.analyzers.New = func() any { return document.NewAnalyzer(embed.Builtin()) }
	workers := pool.New().WithMaxGoroutines(min(runtime.GOMAXPROCS(0)+1, maxSenders))
	var batch []blob
	size := 0
	err = git.Blobs(ctx, p.Root, blobs(changed), func(i int, data []byte) error {
		batch, size = append(batch, blob{changed[i], data}), size+len(data)+1024
		if full := batch; size >= batchBytes || i == len(changed)-1 {
			batch, size = nil, 0
			workers.Go(func() {
				if err := s.send(ctx, full); err != nil {
					cancel(err)
				}
			})
		}
		return ctx.Err()
	})
	workers.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil && s.done < s.total:
		return fmt.Errorf("git gave %d of %d files", s.done, s.total)
	}
	slices.SortFunc(p.report.Skipped, func(a, b index.Skipped) int { return strings.Compare(a.Path, b.Path) })
	return err
}

type sender struct {
	*pusher
	analyzers   sync.Pool
	mu          sync.Mutex // guards done, and the pusher's report and files
	done, total int
}

func (s *sender) send(ctx context.Context, batch []blob) error {
	analyzer := s.analyzers.Get().(*document.Analyzer)
	defer s.analyzers.Put(analyzer)
	var actions []action
	for _, b := range batch {
		text, skipped := index.Indexable(b.Path, b.data)
		if skipped != "" {
			s.mu.Lock()
			s.skip(b.Path, skipped)
			s.mu.Unlock()
			continue
		}
		// Terms and vectors come from the redacted text too: a hashed term would confirm a guess.
		doc := fileDocument{ID: s.key(b.Entry) + s.id, Repo: s.Repo, Push: s.id, Path: b.Path}
		doc.describe(analyzer, []byte(s.redactor.Redact(string(text))))
		write := doc.write(b.Path)
		actions = append(actions, write)
		s.mu.Lock()
		s.live[doc.ID] = present{doc.ID, doc.Path, doc.ChunkCount, doc.TokenCount}
		s.report.Sent++
		s.report.Bytes += len(write.lines)
		s.mu.Unlock()
	}
	if err := s.bulk(ctx, actions); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for range batch {
		if s.done++; s.Progress != nil {
			s.Progress(s.done, s.total)
		}
	}
	return nil
}
