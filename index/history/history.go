// Package history ranks a project's files by what its recent commits say about them.
package history

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/leanctx/lean-ctx/internal/git"
)

const (
	// window bounds the cost on any history, however long.
	window = 5000
	// Larger commits are sweeps, whose messages say nothing about any one file.
	maxFiles = 30

	fileName = "history"
)

// History is the index of one commit's ancestors. It is immutable, and a nil History is empty.
// Commits are numbered from the newest, and files and stems in sorted order.
type History struct {
	head         string
	paths        table[byte]
	stems        table[byte]
	postings     table[uint16] // for each stem, the commits whose messages hold it
	commitFiles  table[uint32]
	commitLength []uint32 // in stems
	fileLength   []uint32 // the sum over the file's commits
	fileCommits  []uint32
	fileNewest   []uint32
	norms
}

// Load returns the history of the commit that is checked out at root, keeping
// a copy in dir. It returns previous itself while HEAD stays where it was.
// Where git is missing or will not read the repository, the history is empty.
func Load(ctx context.Context, root, dir string, previous *History) (*History, error) {
	return load(ctx, root, dir, previous, window)
}

func load(ctx context.Context, root, dir string, previous *History, window int) (*History, error) {
	head := git.Head(root)
	if head == "" {
		return nil, nil
	}
	if previous != nil && previous.head == head {
		return previous, nil
	}
	path := filepath.Join(dir, fileName)
	if h := openIndex(path); h != nil && h.head == head {
		return h, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// One process reads the log, and the others take its result.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 4*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	if h := openIndex(path); h != nil && h.head == head {
		return h, nil
	}
	commits, err := readCommits(ctx, root, head, window, openJournal(path))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return &History{head: head}, nil // not saved, so the next process tries again
	}
	h := build(head, commits)
	return h, renameio.WriteFile(path, encode(h, commits), 0o600)
}

// Borrow starts the history in dir, if there is none, from that of another worktree of the same repository.
func Borrow(from, dir string) {
	_ = os.MkdirAll(dir, 0o700)
	_ = os.Link(filepath.Join(from, fileName), filepath.Join(dir, fileName)) // or else the log is read
}

// readCommits returns the window of head, newest first. git lists it afresh,
// which is cheap and right after any rewind or rebase; only the commits that
// are not known yet are diffed.
func readCommits(ctx context.Context, root, head string, window int, known map[string]commit) ([]commit, error) {
	var commits []commit
	stems := stemmer{}
	if len(known) == 0 {
		err := git.Log(ctx, root, head, window, func(c git.Commit) { commits = append(commits, summarize(c, stems)) })
		return commits, err
	}
	ids, err := git.Ancestors(ctx, root, head, window)
	if err != nil {
		return nil, err
	}
	var missing []string
	for _, id := range ids {
		if _, ok := known[id]; !ok {
			missing = append(missing, id)
		}
	}
	err = git.Show(ctx, root, missing, func(c git.Commit) { known[c.ID] = summarize(c, stems) })
	for _, id := range ids {
		commits = append(commits, known[id])
	}
	return commits, err
}
