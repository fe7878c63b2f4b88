package index

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/leanctx/lean-ctx/index/walk"
)

// Status describes an index without changing it.
type Status struct {
	Root     string `json:"root"`
	Folder   string `json:"folder"`
	Files    int    `json:"files"`
	Chunks   int    `json:"chunks"`
	Segments int    `json:"segments"`
	Bytes    int64  `json:"size_bytes"`
	// Pending counts the files that the next query will parse first.
	Pending int       `json:"pending"`
	Skipped []Skipped `json:"skipped"`
	// Watcher and WatcherReason are for the caller to fill in, from watcher.Describe.
	Watcher       string `json:"watcher"`
	WatcherReason string `json:"watcher_reason,omitempty"`
	// Embedder is for the caller too. It is nil unless the settings name an embedding server.
	Embedder *EmbedderStatus `json:"embedder,omitempty"`
}

// EmbedderStatus describes the vectors from an embedding server.
type EmbedderStatus struct {
	Model  string `json:"model"`
	Chunks int    `json:"chunks"`
	// Unused says why searches do without them, if they do.
	Unused string `json:"unused,omitempty"`
}

// Skipped is a file or folder that is left out.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Status compares the stored index with a listing.
func (x *Index) Status(ctx context.Context, listing *walk.Listing) (status *Status, err error) {
	err = x.inTurn(ctx, func() error {
		x.load()
		p, err := x.plan(ctx, listing, nil)
		if err == nil {
			status = x.describe(listing, p)
		}
		return err
	})
	return status, err
}

func (x *Index) describe(listing *walk.Listing, p plan) *Status {
	s := x.current
	status := &Status{Root: x.root, Folder: x.dir, Files: s.stats.Files, Chunks: s.stats.Chunks, Segments: len(s.parts), Pending: len(p.parse), Skipped: []Skipped{}}
	skip := func(path, reason string) {
		if reason != "" {
			status.Skipped = append(status.Skipped, Skipped{path, reason})
		}
	}
	for _, skipped := range listing.Skipped {
		skip(skipped.Path, skipped.Reason)
	}
	for _, f := range listing.Files {
		skip(f.Path, x.excluded(f.Path))
	}
	for i, part := range s.parts {
		for file, row := range part.files {
			if p.entries[i].stamps[file] != dead {
				skip(part.path(file), part.label(row.Skipped))
			}
		}
	}
	slices.SortFunc(status.Skipped, func(a, b Skipped) int { return cmp.Compare(a.Path, b.Path) })
	files, _ := os.ReadDir(x.dir) // no folder, no size
	for _, f := range files {
		if info, err := f.Info(); err == nil {
			status.Bytes += info.Size()
		}
	}
	return status
}
