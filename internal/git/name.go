package git

import (
	"context"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// Name returns what a team would call the repository at root: the path of its origin, as in
// "owner/name", or else its folder's name. A root below the top level adds its place there.
func Name(ctx context.Context, root string) (string, error) {
	prefix, err := Prefix(ctx, root)
	if err != nil {
		return "", err
	}
	name := filepath.Base(strings.TrimSuffix(root+"/", prefix))
	origin, _ := line(ctx, root, "config", "--get", "remote.origin.url") // there may be none
	if u, err := url.Parse(origin); err == nil && u.Host != "" {
		name = u.Path
	} else if _, below, ok := strings.Cut(origin, ":"); ok && !strings.Contains(origin, "://") { // user@host:owner/name
		name = below
	}
	return path.Join(strings.TrimSuffix(strings.Trim(name, "/"), ".git"), prefix), nil
}
