package readers

import "github.com/leanctx/lean-ctx/index"

func usedBy(*File, *index.Snapshot) string { return "" }

func (r *Reader) autoContext(*File, Mode) string { return "" }
