package history

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/internal/git"
)

// Export returns the history of head, and its bytes for another machine. These
// hold no word that redact takes out of a message, and no path that is hidden.
func Export(ctx context.Context, root, head string, redact func(string) string, hidden func(path string) bool) (*History, []byte, error) {
	var commits []commit
	stems := stemmer{}
	err := git.Log(ctx, root, head, window, func(c git.Commit) {
		c.Message = redact(c.Message)
		c.Files = slices.DeleteFunc(c.Files, func(f git.FileChange) bool { return hidden(f.Path) })
		commits = append(commits, summarize(c, stems))
	})
	h := build(head, commits)
	var b block
	h.layout(&b)
	return h, binary.NativeEndian.AppendUint64(b.data, xxh3.HashSeed(b.data, version)), err
}

// Import reads what Export wrote.
func Import(data []byte) (*History, error) {
	end := len(data) - 8
	if end < 0 || binary.NativeEndian.Uint64(data[end:]) != xxh3.HashSeed(data[:end], version) {
		return nil, errors.New("the history is damaged, or in another format")
	}
	h := &History{}
	h.layout(&block{data: data[:end], reading: true})
	h.computeNorms()
	return h, nil
}
