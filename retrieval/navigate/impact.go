package navigate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// The depths of an impact.
const (
	DefaultImpactDepth = 5
	MaxImpactDepth     = 20
)

// A level of more definitions than this is not followed: the change then touches much of the project anyway.
const maxLevel = 3000

// Impact is what a change can affect.
type Impact struct {
	Changed []Changed  `json:"changed"`
	Files   []Affected `json:"affected"`
	Tests   []Affected `json:"tests"`
	// StoppedAt is the last depth that was reached, if a deeper one might add more.
	StoppedAt int `json:"stopped_at_depth,omitempty"`
}

// Changed is a file that is changed, with its changed definitions if it is not all of it.
type Changed struct {
	Path    string   `json:"file"`
	Names   []string `json:"symbols,omitempty"`
	Deleted bool     `json:"deleted,omitempty"`
}

// Affected is a file that depends on a change.
type Affected struct {
	Path  string `json:"file"`
	Line  int    `json:"line,omitempty"` // of its first use
	Depth int    `json:"depth"`
	Sure  bool   `json:"sure"`
	// Uses names the changed or affected definitions through which it was first reached.
	Uses []string `json:"uses,omitempty"`
	// Tests names the test cases that are affected.
	Tests []string `json:"tests,omitempty"`
}

// spread follows a change from definition to definition, which reaches far fewer files than following imports would.
type spread struct {
	*Navigator
	changed      []Changed
	seeds        map[graph.Def]bool // the changed definitions
	files, tests map[string]*Affected
	seen         map[graph.Def]graph.Certainty
	next         []step
	runnable     map[*graph.File]bool
	lost         []graph.Edge // to definitions that the change removed
}

func (n *Navigator) newSpread() *spread {
	return &spread{
		Navigator: n, files: map[string]*Affected{}, tests: map[string]*Affected{},
		seeds: map[graph.Def]bool{}, seen: map[graph.Def]graph.Certainty{}, runnable: map[*graph.File]bool{},
	}
}

// ImpactOfPath lists what depends on a file or folder.
func (n *Navigator) ImpactOfPath(target string, depth int) (*Impact, error) {
	s := n.newSpread()
	for path := range n.snapshot.Paths() {
		if isWithin(path, target) {
			s.changed = append(s.changed, Changed{Path: path})
			s.seed(wholeFile(n.graph.File(path)))
		}
	}
	if s.changed == nil {
		return nil, notIndexed(target)
	}
	return s.run(depth), nil
}

func notIndexed(path string) error {
	return fmt.Errorf("%s is not an indexed file; `lean-ctx index status` says what is skipped and why", path)
}

// ImpactOfName lists what depends on a definition, or on a type and its members.
func (n *Navigator) ImpactOfName(q Query, depth int) (*Impact, error) {
	defs, err := n.require(q)
	if err != nil {
		return nil, err
	}
	s := n.newSpread()
	for _, d := range defs {
		s.changed = append(s.changed, Changed{Path: d.File.Path, Names: []string{n.name(d)}})
		s.seed(append(n.graph.Members(d), d))
	}
	return s.run(depth), nil
}

func wholeFile(f *graph.File) []graph.Def {
	defs := []graph.Def{f.Def(-1)}
	for i := range f.Symbols {
		defs = append(defs, f.Def(i))
	}
	return defs
}

func (s *spread) seed(defs []graph.Def) {
	for _, d := range defs {
		if s.toRun(d) {
			s.note(s.tests, graph.Edge{From: d}, 0)
		}
		s.seeds[runner(d)] = true
		s.reach(runner(d), graph.Sure)
	}
}

func (s *spread) reach(d graph.Def, certainty graph.Certainty) {
	if before, ok := s.seen[d]; !ok || certainty < before {
		s.seen[d] = certainty
		s.next = append(s.next, step{d, certainty})
	}
}

// dependents lists the edges to a definition, or the imports of a file.
func dependents(g *graph.Graph, d graph.Def, level int) []graph.Edge {
	if d.Symbol == nil {
		return g.Importers(d.File)
	}
	// Go's types implement an interface without naming it. They may have to change, and their users need not.
	if level == 1 && d.Kind == syntax.Interface && d.File.Language == "go" {
		edges := g.To(d, graph.Sure)
		for _, sub := range g.Subtypes(d) {
			edges = append(edges, graph.Edge{From: sub, To: d, Line: sub.Lines.First, Certainty: graph.ByName})
		}
		return edges
	}
	// A name is evidence only if few files define it.
	if level == 1 && d.Kind.Callable() && g.Spread(d.Name) <= maxAlternatives {
		return g.To(d, graph.ByName)
	}
	return slices.DeleteFunc(g.To(d, graph.Dispatch), func(e graph.Edge) bool { return farFetched(g, e) })
}

func (s *spread) run(depth int) *Impact {
	impact := &Impact{Changed: s.changed}
	for level := 1; level == 1 || len(s.next) > 0; level++ {
		if level > depth || level > 1 && len(s.next) > maxLevel {
			impact.StoppedAt = level - 1
			break
		}
		frontier := s.next
		s.next = nil
		for _, e := range s.lost {
			s.follow(e, level)
		}
		s.lost = nil
		for _, at := range frontier {
			for _, e := range dependents(s.graph, at.Def, level) {
				e.Certainty = max(e.Certainty, at.Certainty)
				s.follow(e, level)
			}
		}
	}
	s.addNamesakes()
	impact.Files, impact.Tests = listed(s.files), listed(s.tests)
	return impact
}

func (s *spread) follow(e graph.Edge, level int) {
	if s.toRun(e.From) {
		s.note(s.tests, e, level)
	} else if !s.seeds[runner(e.From)] {
		s.note(s.files, e, level)
	}
	// Importing a file does not pass its change on, except from a header, whose text becomes the importer's.
	imported := e.To.Symbol == nil
	if !imported && e.Certainty < graph.ByName || imported && document.TraitsOf(e.From.File.Path, nil).Has(document.Declarations) {
		s.reach(runner(e.From), e.Certainty)
	}
}

func (s *spread) note(list map[string]*Affected, e graph.Edge, level int) {
	path, sure := e.From.File.Path, e.Certainty == graph.Sure
	a := list[path]
	if a == nil {
		a = &Affected{Path: path, Depth: level}
		list[path] = a
	}
	if sure && !a.Sure {
		a.Sure, a.Depth, a.Line, a.Uses = true, level, 0, nil
	}
	if level == a.Depth && sure == a.Sure {
		if e.To.Symbol != nil && (a.Uses == nil || e.Line < a.Line) || a.Line == 0 {
			a.Line = e.Line
		}
		a.Uses = appendNew(a.Uses, s.name(e.To))
	}
	if from := runner(e.From); isTestCase(from) {
		a.Tests = appendNew(a.Tests, s.name(from))
	}
}

func appendNew(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func listed(files map[string]*Affected) []Affected {
	all := make([]Affected, 0, len(files))
	for _, a := range files {
		all = append(all, *a)
	}
	slices.SortFunc(all, func(a, b Affected) int {
		if a.Sure && !b.Sure {
			return -1
		} else if b.Sure && !a.Sure {
			return 1
		}
		return cmp.Or(a.Depth-b.Depth, len(b.Tests)-len(a.Tests), cmp.Compare(a.Path, b.Path))
	})
	return all
}
