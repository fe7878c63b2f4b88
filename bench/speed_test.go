package bench

import (
	"slices"
	"testing"

	"github.com/leanctx/lean-ctx/internal/tools"
)

func TestEveryToolIsTimed(t *testing.T) {
	for _, tool := range tools.All() {
		if !slices.ContainsFunc(jobs(subject{}, ""), func(j job) bool { return j.tool == tool.Name }) {
			t.Errorf("bench speed has no job for %s", tool.Name)
		}
	}
}
