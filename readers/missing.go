package readers

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/jail"
	"github.com/leanctx/lean-ctx/internal/secrets"
	"github.com/leanctx/lean-ctx/internal/spelling"
)

const (
	maxSuggestions = 3
	// A tree that takes longer than this to list gives no suggestions beyond the file's own folder.
	maxListingTime = time.Second
)

// Missing returns the error for a file that does not exist, with the nearest names in its folder and below root.
// show turns an absolute path into what the user would write.
func Missing(ctx context.Context, root, abs string, show func(abs string) string) error {
	var files []string
	siblings, _ := os.ReadDir(filepath.Dir(abs)) // the folder may be the mistake
	for _, entry := range siblings {
		if entry.Type().IsRegular() {
			files = append(files, filepath.Join(filepath.Dir(abs), entry.Name()))
		}
	}
	files = append(files, filesBelow(ctx, root)...)
	err := fmt.Errorf("%s: %w", Printable(show(abs)), fs.ErrNotExist)
	near := nearest(abs, files)
	if len(near) == 0 {
		return err
	}
	for i := range near {
		near[i] = Printable(show(near[i]))
	}
	return fmt.Errorf("%w; did you mean %s?", err, strings.Join(near, ", "))
}

func filesBelow(ctx context.Context, root string) (files []string) {
	if !jail.CanBeRoot(root) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maxListingTime)
	defer cancel()
	if listing, err := walk.List(ctx, root, walk.Options{NamesOnly: true, SkipDependencies: true}); err == nil {
		for _, file := range listing.Files {
			files = append(files, filepath.Join(root, file.Path))
		}
	}
	return files
}

// nearest returns the files whose names are closest to that of wanted, and of those the ones whose folders are.
func nearest(wanted string, files []string) []string {
	name := strings.ToLower(path.Base(wanted))
	stem, limit := document.Stem(name), min(1+len(name)/6, 3)
	distances := map[string][2]int{}
	var near []string
	for _, file := range files {
		other := strings.ToLower(path.Base(file))
		distance := limit + 1
		if max(len(other)-len(name), len(name)-len(other)) <= limit {
			distance = spelling.Distance(name, other)
		}
		if document.Stem(other) == stem {
			distance = min(distance, 1)
		}
		if _, seen := distances[file]; distance <= limit && !seen && !secrets.IsSecretPath(file) {
			distances[file], near = [2]int{distance, spelling.Distance(path.Dir(wanted), path.Dir(file))}, append(near, file)
		}
	}
	slices.SortFunc(near, func(a, b string) int {
		return cmp.Or(distances[a][0]-distances[b][0], distances[a][1]-distances[b][1], cmp.Compare(a, b))
	})
	return near[:min(len(near), maxSuggestions)]
}
