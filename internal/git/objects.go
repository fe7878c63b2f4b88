package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Entry is one file of a commit.
type Entry struct {
	Path string
	Blob string
}

// Tree lists the regular files of commit: no links and no submodules.
func Tree(ctx context.Context, root, commit string) ([]Entry, error) {
	records, err := command{dir: root, args: []string{"ls-tree", "-r", "-z", "--end-of-options", commit}}.records(ctx, 0)
	entries := make([]Entry, 0, len(records))
	for _, record := range records {
		// "100644 blob ID\tpath"
		if about, path, _ := strings.Cut(record, "\t"); strings.HasPrefix(about, "100") {
			entries = append(entries, Entry{path, about[strings.LastIndexByte(about, ' ')+1:]})
		}
	}
	return entries, err
}

// Blobs visits the content of each named blob, in order, with its place in
// names. A name is an ID or "commit:./path". Blobs that the repository lacks are passed over.
func Blobs(ctx context.Context, root string, names []string, visit func(i int, data []byte) error) error {
	for _, name := range names {
		if strings.Contains(name, "\n") {
			return fmt.Errorf("%q: read a path that holds a line break by its blob's ID", name)
		}
	}
	return command{dir: root, args: []string{"cat-file", "--batch=%(objectsize)", "--buffer"}, stdin: names}.stream(ctx, func(r *bufio.Reader) error {
		for i := range names {
			header, err := r.ReadString('\n')
			if err != nil {
				return err
			}
			size, err := strconv.Atoi(header[:len(header)-1])
			if err != nil { // "NAME missing"
				continue
			}
			data := make([]byte, size+1)
			if _, err := io.ReadFull(r, data); err != nil {
				return err
			}
			if err := visit(i, data[:size]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Sizes returns the size of each blob without reading it, or -1 if the repository lacks it.
func Sizes(ctx context.Context, root string, ids []string) ([]int, error) {
	lines, err := command{dir: root, args: []string{"cat-file", "--batch-check=%(objectsize)", "--buffer"}, stdin: ids}.records(ctx, '\n')
	sizes := make([]int, len(lines))
	for i, line := range lines {
		if size, err := strconv.Atoi(line); err == nil {
			sizes[i] = size
		} else {
			sizes[i] = -1
		}
	}
	return sizes, err
}
