package compress

import (
	"fmt"
	"slices"
	"strings"
)

// Level says how much is left out. No level drops what is needed to act on a result.
type Level int

// The levels, from none to most.
const (
	Off Level = iota
	Lite
	Standard
	Max
)

var levelNames = []string{"off", "lite", "standard", "max"}

// ParseLevel reads a level's name, in any letter case.
func ParseLevel(name string) (Level, error) {
	i := slices.Index(levelNames, strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return Lite, fmt.Errorf("unknown compression level %q: use %s", name, strings.Join(levelNames, ", "))
	}
	return Level(i), nil
}

func (l Level) String() string { return levelNames[l] }
