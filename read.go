package leanctx

import (
	"context"
	"fmt"
)

// ReadMode chooses a view of a file. The zero value is the default mode.
type ReadMode string

// The modes. Lines makes one more.
const (
	Auto       ReadMode = "auto"       // chosen by the file's kind and size
	Full       ReadMode = "full"       // the text, or a stub or a delta if the engine has returned it before
	Raw        ReadMode = "raw"        // the text, always
	Map        ReadMode = "map"        // imports, main definitions and users
	Signatures ReadMode = "signatures" // every definition's signature and lines
	Aggressive ReadMode = "aggressive" // without comments and blank lines
	Entropy    ReadMode = "entropy"    // without lines that say little
	Task       ReadMode = "task"       // the parts that matter to the task set with ctx_session
	Reference  ReadMode = "reference"  // a handle that ctx_expand opens
	Diff       ReadMode = "diff"       // the changes since the last read
	Anchored   ReadMode = "anchored"   // lines with the hashes that ctx_patch takes
)

// Lines is the mode that gives a range of lines, counted from 1, both ends included.
func Lines(first, last int) ReadMode { return ReadMode(fmt.Sprintf("lines:%d-%d", first, last)) }

// Read returns a view of a file. The path is absolute, or relative to the root.
func (e *Engine) Read(ctx context.Context, path string, mode ReadMode) (Output, error) {
	return e.Call(ctx, "ctx_read", map[string]any{"path": path, "mode": string(mode)})
}

// Outline lists the definitions in a file or a folder.
func (e *Engine) Outline(ctx context.Context, path string) (string, error) {
	return e.text(ctx, "ctx_outline", map[string]any{"path": path})
}

// Tree lists a folder, or the root if dir is empty.
func (e *Engine) Tree(ctx context.Context, dir string) (string, error) {
	return e.text(ctx, "ctx_tree", map[string]any{"path": dir})
}
