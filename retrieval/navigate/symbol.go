package navigate

// MaxBodies is the most definitions that come with their text.
const MaxBodies = 5

// Symbol is a definition, with its details if it is one of few.
type Symbol struct {
	Definition
	Text       string       `json:"content,omitempty"`
	Supertypes []Definition `json:"supertypes,omitempty"`
	Subtypes   []Definition `json:"subtypes,omitempty"`
}

// Symbols returns the definitions of a name, or if there are none, those whose names contain it.
func (n *Navigator) Symbols(q Query) ([]Symbol, error) {
	defs := n.find(q)
	if len(defs) == 0 {
		defs = n.containing(q)
	}
	if len(defs) == 0 {
		return nil, n.notFound(q)
	}
	symbols := make([]Symbol, len(defs))
	for i, d := range defs {
		s := &symbols[i]
		if s.Definition = n.definition(d); len(defs) > MaxBodies {
			continue
		}
		if s.Text = n.quote(s.Place); d.Kind.IsType() {
			s.Supertypes, s.Subtypes = n.definitions(bestFirst(n.graph.Supertypes(d))), n.definitions(bestFirst(n.graph.Subtypes(d)))
		}
	}
	return symbols, nil
}
