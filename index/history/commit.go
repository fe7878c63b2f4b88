package history

import (
	"path"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/terms"
	"github.com/leanctx/lean-ctx/internal/git"
)

// The start of a message says what changed; the rest is detail, logs and squashed commits.
const maxMessageBytes = 400

// commit is what the index needs of one commit. It follows from that commit alone, so it is read once.
type commit struct {
	id      string
	stems   []string // sorted and distinct
	files   []string // added or modified; none if there were too many
	deleted []string
	renames []string // pairs of the old path and the new
}

func summarize(c git.Commit, stems stemmer) commit {
	summary := commit{id: c.ID}
	var deleted, added []git.FileChange
	for _, file := range c.Files {
		switch file.Status {
		case git.Deleted:
			deleted = append(deleted, file)
		case git.Added:
			added = append(added, file)
		default:
			summary.files = append(summary.files, file.Path)
		}
	}
	// Neither test reads a blob. The second catches moves that also change a package line or an import.
	for _, key := range []func(git.FileChange) string{
		func(f git.FileChange) string { return f.Blob },
		func(f git.FileChange) string { return path.Base(f.Path) },
	} {
		deleted, added = summary.pairRenames(deleted, added, key)
	}
	for _, file := range deleted {
		summary.deleted = append(summary.deleted, file.Path)
	}
	for _, file := range added {
		summary.files = append(summary.files, file.Path)
	}
	for pair := range slices.Chunk(summary.renames, 2) {
		summary.files = append(summary.files, pair[1])
	}
	if len(summary.files)+len(summary.deleted) > maxFiles {
		summary.files = nil
	}
	if len(summary.files) > 0 {
		summary.stems = stems.of(c.Message)
	}
	return summary
}

// pairRenames records each deleted and added file that alone share a key, and returns the others.
func (c *commit) pairRenames(deleted, added []git.FileChange, key func(git.FileChange) string) (_, _ []git.FileChange) {
	if len(deleted) == 0 || len(added) == 0 {
		return deleted, added
	}
	from, to := map[string][]string{}, map[string][]string{}
	for _, file := range deleted {
		from[key(file)] = append(from[key(file)], file.Path)
	}
	for _, file := range added {
		to[key(file)] = append(to[key(file)], file.Path)
	}
	paired := func(file git.FileChange) bool { return len(from[key(file)]) == 1 && len(to[key(file)]) == 1 }
	for _, file := range deleted {
		if paired(file) {
			c.renames = append(c.renames, file.Path, to[key(file)][0])
		}
	}
	return slices.DeleteFunc(deleted, paired), slices.DeleteFunc(added, paired)
}

// stemmer remembers the terms of each word, as messages repeat theirs.
type stemmer map[string][]terms.Term

func (s stemmer) of(message string) []string {
	var stems []string
	left := maxMessageBytes
	for line := range strings.Lines(message) {
		if len(stems) > 0 && isTrailer(line) {
			continue
		}
		for start, end := terms.NextIdentifier(line, 0); start < end && start < left; start, end = terms.NextIdentifier(line, end) {
			word := line[start:end]
			split, ok := s[word]
			if !ok {
				split = terms.AppendIdentifier(nil, word)
				s[word] = split
			}
			for _, term := range split {
				stems = append(stems, term.Stem)
			}
		}
		left -= len(line)
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// isTrailer recognises lines such as "Signed-off-by: ...", which name people and links.
func isTrailer(line string) bool {
	key, _, ok := strings.Cut(line, ": ")
	return ok && strings.Contains(key, "-") && !strings.Contains(key, " ")
}
