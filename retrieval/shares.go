package retrieval

import (
	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/retrieval/rank"
)

// roleShares says how much of each signal's places a role gets.
func roleShares(wants rank.Wants) [document.Roles]float32 {
	return [document.Roles]float32{
		document.SourceRole: 1 - wants.Test/2,
		document.TestRole:   0.1 + 0.8*wants.Test,
		document.ProseRole:  0.1 + 0.4*max(wants.Docs, wants.Advice),
		document.OtherRole:  0.12,
	}
}
