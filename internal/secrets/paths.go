package secrets

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// IsSecretPath reports whether a slash-separated path names a file that exists
// to hold credentials, or anything in a folder that does. Letter case is ignored.
func IsSecretPath(name string) bool {
	name = strings.ToLower(name)
	base := path.Base(name)
	for element := range strings.SplitSeq(name, "/") {
		switch element {
		case ".ssh", ".aws", ".gnupg":
			return true
		case ".git", ".kube", ".docker": // a remote's URL can hold a token
			if base == "config" || base == "config.worktree" || base == "config.json" {
				return true
			}
		}
	}
	switch base {
	case ".env", ".npmrc", ".netrc", "_netrc", ".pypirc", ".htpasswd", ".pgpass", ".git-credentials",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", "authorized_keys", "known_hosts",
		"credentials.json", ".credentials.json", "secrets.json", "secrets.yaml", "secrets.yml":
		return true
	}
	switch path.Ext(base) {
	case ".pem", ".key", ".p12", ".pfx", ".kdbx", ".ppk", ".jks", ".keystore", ".tfstate":
		return true
	case ".env": // prod.env, as Docker Compose's users name them
		return !slices.ContainsFunc([]string{"example", "sample", "template", "default"}, func(word string) bool { return strings.Contains(base, word) })
	case ".example", ".sample", ".template", ".dist", ".defaults":
		return false
	}
	return strings.HasPrefix(base, ".env.")
}

// Globs are the user's own secret paths, as the lines of a .gitignore. One that starts with // is absolute.
type Globs []string

// Match reports whether a path is secret by its name or by a glob. It is relative to root, or else absolute.
func (g Globs) Match(root, name string) bool {
	return IsSecretPath(name) || slices.ContainsFunc(g, func(glob string) bool {
		subject := name
		switch glob = strings.TrimSuffix(glob, "/"); {
		case strings.HasPrefix(glob, "//"):
			if glob = glob[1:]; !path.IsAbs(name) {
				subject = path.Join(root, name)
			}
		case strings.Contains(glob, "/"):
			glob = strings.TrimPrefix(path.Clean(glob), "/")
		default:
			glob = "**/" + glob
		}
		glob, subject = strings.ToLower(glob), strings.ToLower(subject)
		return doublestar.MatchUnvalidated(glob, subject) || doublestar.MatchUnvalidated(glob+"/**", subject)
	})
}
