package compose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers"
)

func TestFillStaysWithinItsBudgetAndNamesEveryFile(t *testing.T) {
	var files []*readers.File
	for _, subject := range []string{"invoice", "lease", "socket"} {
		text := "package p\n"
		for i := range 15 {
			text += fmt.Sprintf("\nfunc %s%d(n int) int {\n%s\treturn n\n}\n", subject, i, strings.Repeat("\tn += n * n\n", 10))
		}
		files = append(files, readers.NewFile(subject+".go", text, nil))
	}
	seen := map[readers.Mode]bool{}
	for budget := 30; budget < 6000; budget += budget / 3 {
		text, parts, err := Fill(files, FillOptions{Budget: budget, Task: "renew the lease"})
		if err != nil || tokens.Count(text) > budget {
			t.Fatalf("budget %d: %d tokens, %v", budget, tokens.Count(text), err)
		}
		for _, f := range files {
			if !strings.Contains(text, f.Name) {
				t.Errorf("budget %d does not name %s", budget, f.Name)
			}
		}
		if len(parts) > 0 {
			if seen[parts[0].View.Mode] = true; parts[0].File.Path != "lease.go" {
				t.Errorf("budget %d starts with %s", budget, parts[0].File.Path)
			}
		}
	}
	if !seen[readers.Task] || !seen[readers.Full] {
		t.Errorf("the best file came only as %v", seen)
	}
	if text, _, err := Fill(files, FillOptions{Budget: 5000, MaxBytes: 2500}); err != nil || len(text) > 2500 {
		t.Errorf("%d bytes, %v", len(text), err)
	}
	if _, _, err := Fill(files, FillOptions{Budget: 3}); err == nil {
		t.Error("a budget of 3 tokens gave an answer")
	}
}
