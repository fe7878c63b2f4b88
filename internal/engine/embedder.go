package engine

import (
	"context"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/embedder"
	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/tools"
	"github.com/leanctx/lean-ctx/retrieval"
)

// While its server is down, the background indexer tries it again this often.
const embedderRetry = 30 * time.Second

// embedding is a project's use of an embedding server, under one set of settings.
type embedding struct {
	// open needs the project to be open.
	open     func() (*embedder.Embedder, error)
	redactor *secrets.Redactor
	settings config.Embedder
	secrets  config.SecretDetection

	// The background fill waits for wake, until stop.
	filling sync.Once
	wake    chan struct{}
	stopped context.Context
	stop    context.CancelFunc
}

// outgoing returns the rules for text that leaves the machine, where redaction cannot be switched off.
func outgoing(detection config.SecretDetection) secrets.Options {
	return secrets.Options{Custom: detection.CustomPatterns, Exclude: detection.ExcludePatterns}
}

// setEmbedder applies the settings. A fill under other settings ends, since its text may not be sent any more.
func (p *project) setEmbedder(settings *config.Settings) {
	old := p.embedding.Load()
	if old != nil && old.settings == settings.Embedder && reflect.DeepEqual(old.secrets, settings.SecretDetection) {
		return
	}
	var next *embedding
	if s := settings.Embedder; s.Provider != "" {
		next = &embedding{settings: s, secrets: settings.SecretDetection, wake: make(chan struct{}, 1)}
		next.redactor, _ = secrets.New(outgoing(settings.SecretDetection)) // the engine has checked these patterns
		next.stopped, next.stop = context.WithCancel(p.stopped)
		next.open = sync.OnceValues(func() (*embedder.Embedder, error) {
			key := strings.TrimSpace(os.Getenv("LEAN_CTX_EMBEDDER_KEY"))
			return embedder.Open(embedder.Server{Provider: s.Provider, URL: s.URL, Model: s.Model, Key: key}, p.folder)
		})
	}
	if p.embedding.Store(next); old != nil {
		old.stop()
	}
}

func (p *project) Source(ctx context.Context, local retrieval.Local, request retrieval.Request) (retrieval.Source, error) {
	use := p.embedding.Load()
	if use == nil {
		return local, nil
	}
	e, err := use.open()
	if err != nil {
		return nil, err
	}
	use.filling.Do(func() { p.startFilling(use) })
	return local.With(ctx, e, request, use.redactor.Redact), nil
}

// fill gets the vectors that the index lacks.
func (p *project) fill(ctx context.Context, use *embedding, progress func(done, total int)) error {
	e, err := use.open()
	if err != nil {
		return err
	}
	quote := func(text []byte, lines document.Lines) string {
		return retrieval.Quote(text, retrieval.Place{Start: int(lines.First), End: int(lines.Last)}, use.redactor.RedactRange)
	}
	local, err := p.refresh(ctx)
	if err != nil {
		return err
	}
	return guarded(local.Snapshot, func() error { return e.Fill(ctx, local.Snapshot, quote, progress) })
}

// fillSoon has the background indexer fill, beside its other work: a first fill can take an hour.
func (p *project) fillSoon() {
	if use := p.embedding.Load(); use != nil {
		use.filling.Do(func() { p.startFilling(use) })
		select {
		case use.wake <- struct{}{}:
		default:
		}
	}
}

func (p *project) startFilling(use *embedding) {
	if !p.options.Watch {
		return
	}
	p.background.Go(func() {
		for {
			var retry <-chan time.Time
			if err := contained(func() error { return p.fill(use.stopped, use, nil) }); err != nil { // index status tells why
				retry = time.After(embedderRetry)
			}
			select {
			case <-use.stopped.Done():
				return
			case <-use.wake:
			case <-retry:
			}
		}
	})
}

// FillEmbedder gets the missing vectors from the embedding server, if the settings name one.
func (e *Engine) FillEmbedder(ctx context.Context) error {
	return e.Use(ctx, func(ctx context.Context, env *tools.Env) error {
		p := env.Project.(*project)
		use := p.embedding.Load()
		if use == nil {
			return nil
		}
		if _, err := p.open(); err != nil {
			return err
		}
		return p.fill(ctx, use, e.options.Progress)
	})
}

func (p *project) embedderStatus(ctx context.Context) (status *index.EmbedderStatus, err error) {
	use := p.embedding.Load()
	if use == nil {
		return nil, nil
	}
	e, err := use.open()
	if err != nil {
		return nil, err
	}
	err = p.Stored(func(s *index.Snapshot) error {
		status = e.Status(ctx, s)
		return nil
	})
	return status, err
}
