package tools

import (
	"fmt"
	"strings"

	"github.com/leanctx/lean-ctx/retrieval/deps"
)

// ManifestText gives a heading, and a line for each group of dependencies.
func ManifestText(m deps.Manifest) string {
	text := m.Ecosystem
	if m.Name != "" {
		text += " (" + Printable(m.Name) + ")"
	}
	text += ": " + Printable(m.Path) + "\n"
	var group []string
	for i, d := range m.Dependencies {
		group = append(group, Printable(strings.TrimSpace(d.Name+" "+d.Version)))
		if i+1 == len(m.Dependencies) || m.Dependencies[i+1].Group != d.Group {
			text += fmt.Sprintf("  %s (%d): %s\n", Printable(d.Group), len(group), strings.Join(group, ", "))
			group = nil
		}
	}
	return text
}
