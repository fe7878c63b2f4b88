package compose

import (
	"fmt"
	"strings"

	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/readers"
	"github.com/leanctx/lean-ctx/retrieval/navigate"
)

// Impact lists the affected files and the tests to run, up to limit of each.
func Impact(r *navigate.Impact, limit int) string {
	if len(r.Changed) == 0 {
		return "nothing has changed since the last commit\n"
	}
	var b strings.Builder
	b.WriteString("changed:\n")
	rows(&b, len(r.Changed), (limit+1)/2, func(i int) string {
		c := r.Changed[i]
		if c.Deleted {
			return readers.Printable(c.Path) + " (deleted)"
		}
		return withNames(readers.Printable(c.Path), "", c.Names)
	})
	b.WriteString(headed(counted(len(r.Files), "affected file"), len(r.Files)))
	rows(&b, len(r.Files), limit, func(i int) string { return affected(r.Files[i], "uses ", r.Files[i].Uses) })
	b.WriteString(headed(counted(len(r.Tests), "test file")+" to run", len(r.Tests)))
	rows(&b, len(r.Tests), limit, func(i int) string {
		test := r.Tests[i]
		test.Line = 0
		return affected(test, "", test.Tests)
	})
	if r.StoppedAt > 0 {
		fmt.Fprintf(&b, "stopped at depth %d: there may be more\n", r.StoppedAt)
	}
	return b.String()
}

func headed(title string, rows int) string {
	if rows == 0 {
		return title + "\n"
	}
	return title + ":\n"
}

func withNames(text, verb string, names []string) string {
	if len(names) == 0 {
		return text
	}
	return text + "  " + verb + someOf(names, namesInRow)
}

func affected(a navigate.Affected, verb string, names []string) string {
	text := readers.Printable(a.Path)
	if a.Line > 0 {
		text += fmt.Sprintf(":%d", a.Line)
	}
	var notes []string
	if a.Depth > 1 {
		notes = append(notes, fmt.Sprint("depth ", a.Depth))
	}
	if !a.Sure {
		notes = append(notes, "possible")
	}
	if text = withNames(text, verb, names); notes != nil {
		text += " (" + strings.Join(notes, ", ") + ")"
	}
	return text
}

// Related lists the files around one, with the names that tie them.
func Related(r *navigate.Related, limit int) string {
	var b strings.Builder
	for _, part := range []struct {
		title string
		links []graph.Link
	}{{"uses", r.Uses}, {"used by", r.UsedBy}, {"tests", r.Tests}} {
		if len(part.links) > 0 {
			b.WriteString(part.title + ":\n")
			rows(&b, len(part.links), (limit+1)/2, func(i int) string { return withNames(readers.Printable(part.links[i].Path), "", part.links[i].Names) })
		}
	}
	if b.Len() == 0 {
		return "no file of this project uses it or is used by it\n"
	}
	return b.String()
}
