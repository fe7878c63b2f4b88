package graph

// evaluation tracks the lookups in progress.
type evaluation struct {
	depth int
	round int // counts outermost lookups
	cuts  int // counts lookups that met themselves or went too deep
}

// Real chains of calls, aliases and supertypes are a few dozen long.
const maxDepth = 500

// table remembers the results of one kind of lookup.
type table[K comparable, V any] map[K]entry[V]

type entry[V any] struct {
	value V
	final bool
	round int
}

// get returns what compute gives for key, or the zero V where that depends on itself.
// A result that rests on such a cut is kept for this round only, since it depends
// on where the cycle was entered, and an answer must not depend on earlier queries.
func (t *table[K, V]) get(e *evaluation, key K, compute func() V) V {
	known := (*t)[key]
	if known.final {
		return known.value
	}
	if known.round == e.round {
		e.cuts++
		return known.value
	}
	if e.depth >= maxDepth {
		e.cuts++
		return *new(V)
	}
	if *t == nil {
		*t = table[K, V]{}
	}
	(*t)[key] = entry[V]{round: e.round}
	cuts := e.cuts
	e.depth++
	result := compute()
	(*t)[key] = entry[V]{result, e.cuts == cuts, e.round}
	if e.depth--; e.depth == 0 {
		e.round++
	}
	return result
}
