package syntax

// scopes tracks what the local variables in view hold.
type scopes struct {
	values   map[string]ExprID
	shadowed []binding // what each bind replaced, oldest first
}

type binding struct {
	name  string
	value ExprID
	bound bool
}

// open starts a scope, and returns the mark that closes it.
func (s *scopes) open() int { return len(s.shadowed) }

func (s *scopes) close(mark int) {
	for i := len(s.shadowed) - 1; i >= mark; i-- {
		if b := s.shadowed[i]; b.bound {
			s.values[b.name] = b.value
		} else {
			delete(s.values, b.name)
		}
	}
	s.shadowed = s.shadowed[:min(mark, len(s.shadowed))]
}

func (s *scopes) bind(name string, value ExprID) {
	if s.values == nil {
		s.values = map[string]ExprID{}
	}
	old, bound := s.values[name]
	s.shadowed = append(s.shadowed, binding{name, old, bound})
	s.values[name] = value
}
