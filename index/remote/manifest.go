package remote

import (
	"context"
	"sync"

	"github.com/leanctx/lean-ctx/index/history"
)

// entry is one file of a revision, with the signals that change although the file does not.
type entry struct {
	id       string
	activity history.Signals // for no query
}

func entries(c *codec, all *[]entry) {
	list(c, all, func(c *codec, e *entry) {
		text(c, &e.id)
		fixed(c, &e.activity)
	})
}

// manifest describes one revision. Its document holds the entries in "data" and the history in "text".
type manifest struct {
	files   map[string]entry
	history *history.History // nil unless it was asked for
	bytes   int              // roughly, in memory
}

func decodeManifest(d stored) (*manifest, error) {
	data, err := Unpack(d.Fields.Data[0])
	if err != nil {
		return nil, err
	}
	all, err := decode(data, entries)
	m := &manifest{files: make(map[string]entry, len(all)), bytes: 3 * len(data)}
	for _, e := range all {
		m.files[e.id] = e
	}
	if err != nil || len(d.Fields.Text) == 0 {
		return m, err
	}
	if data, err = Unpack(d.Fields.Text[0]); err == nil {
		m.bytes += len(data)
		m.history, err = history.Import(data)
	}
	return m, err
}

const maxCachedBytes = 64 << 20

// manifestCache spares a server from reading manifests again. They never change.
type manifestCache struct {
	mu    sync.Mutex
	known map[Ref]*manifest
	bytes int
}

func (c *manifestCache) get(ref Ref) *manifest {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.known[ref]
}

func (c *manifestCache) put(ref Ref, m *manifest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += m.bytes; c.known == nil || c.bytes > maxCachedBytes {
		c.known, c.bytes = map[Ref]*manifest{}, m.bytes
	}
	c.known[ref] = m
}

// manifestsOf returns the current manifests of records, by repository.
func (c *Cluster) manifestsOf(ctx context.Context, records map[string]*record, withHistory bool) (map[string]*manifest, error) {
	all := map[string]*manifest{}
	var missing []Ref
	for name, r := range records {
		if m := c.manifests.get(r.manifest()); m != nil && (m.history != nil || !withHistory) {
			all[name] = m
		} else if r.Push != "" {
			missing = append(missing, r.manifest())
		}
	}
	fields := []string{"data"}
	if withHistory {
		fields = append(fields, "text")
	}
	docs, err := c.get(ctx, missing, fields...)
	if err != nil {
		return nil, err
	}
	for i, ref := range missing {
		if all[ref.Repo], err = decodeManifest(docs[i]); err != nil {
			return nil, err
		}
		c.manifests.put(ref, all[ref.Repo])
	}
	return all, nil
}
