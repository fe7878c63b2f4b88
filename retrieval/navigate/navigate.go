// Package navigate answers questions about the symbol graph: where a name is
// defined, what calls it and what it calls, and what a change would affect.
package navigate

import (
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/retrieval"
)

// Navigator serves one query on one snapshot. All the text that it returns is redacted.
type Navigator struct {
	snapshot *index.Snapshot
	graph    *graph.Graph
	redact   retrieval.Redact
	texts    map[string][]byte
}

// New returns a navigator, which is valid until the snapshot's release.
func New(snapshot *index.Snapshot, redact retrieval.Redact) *Navigator {
	return &Navigator{snapshot: snapshot, graph: graph.Of(snapshot), redact: redact, texts: map[string][]byte{}}
}

// Definition names a definition and its place.
type Definition struct {
	retrieval.Place
	Name string `json:"name"`
	Kind string `json:"kind"`
}

func (n *Navigator) definition(d graph.Def) Definition {
	return Definition{retrieval.Place{Path: d.File.Path, Start: d.Lines.First, End: d.Lines.Last}, n.name(d), d.Kind.String()}
}

func (n *Navigator) definitions(defs []graph.Def) (all []Definition) {
	for _, d := range defs {
		all = append(all, n.definition(d))
	}
	return all
}

// name is empty for a file's top level.
func (n *Navigator) name(d graph.Def) string {
	switch {
	case d.Symbol == nil:
		return ""
	case d.Kind == syntax.Test: // free text
		return n.redact([]byte(d.Name), 0, len(d.Name))
	}
	return d.QualifiedName()
}

// quote is empty if the file has changed since the query began. The engine then asks again.
func (n *Navigator) quote(p retrieval.Place) string {
	text, ok := n.texts[p.Path]
	if !ok {
		text, _ = n.snapshot.Text(p.Path)
		n.texts[p.Path] = text
	}
	return retrieval.Quote(text, p, n.redact)
}

// Line returns one line of a file, without its indentation.
func (n *Navigator) Line(path string, line int) string {
	return strings.TrimSpace(n.quote(retrieval.Place{Path: path, Start: line, End: line}))
}

// inTest reports whether a definition is a test or serves tests, also beside the code that it tests.
func inTest(d graph.Def) bool {
	for ; d.Symbol != nil; d = d.Outer() {
		if d.Kind == syntax.Test || d.Kind == syntax.Module && strings.TrimSuffix(d.Name, "s") == "test" {
			return true
		}
	}
	return d.File.IsTest()
}

// isWithin reports whether a path is a file or lies in a folder. "." and "" hold everything.
func isWithin(path, within string) bool {
	return within == "" || within == "." || path == within || strings.HasPrefix(path, within+"/")
}
