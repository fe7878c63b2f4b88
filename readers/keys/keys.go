// Package keys reads the structure of JSON, YAML and TOML: which keys there are, and on which lines.
package keys

import "strings"

const (
	// MaxDepth is how many levels of a document are read.
	MaxDepth = 6
	// maxMembers is how many members of an object are kept. A list keeps its first.
	maxMembers = 100
)

// Kind is what a value is.
type Kind uint8

// The kinds of value.
const (
	Scalar Kind = iota
	Object
	List
)

// Node is one value, with its key if it has one.
type Node struct {
	Key         string
	Kind        Kind
	Value       string // of a scalar
	First, Last int    // lines
	// Count is the number of members, of which Members holds the first.
	Count   int
	Members []*Node
}

func (n *Node) add(member *Node) {
	if n.Count++; n.Count == 1 || n.Kind == Object && n.Count <= maxMembers {
		n.Members = append(n.Members, member)
	}
	n.Last = max(n.Last, member.Last)
}

// Parse returns the structure of a text, or nil if it is not valid in one of the three languages or holds no key or list.
func Parse(language, text string) (root *Node) {
	switch language {
	case "json":
		root = parseJSON(text)
	case "yaml":
		root = parseYAML(text)
	case "toml":
		root = parseTOML(text)
	case "lock":
		if root = parseJSON(text); root == nil {
			root = parseTOML(text)
		}
	}
	if root == nil || root.Count == 0 {
		return nil
	}
	return root
}

// lineCounter numbers offsets, which must not decrease.
type lineCounter struct {
	text       string
	at, passed int
}

func (c *lineCounter) line(offset int) int {
	c.passed += strings.Count(c.text[c.at:offset], "\n")
	c.at = offset
	return c.passed + 1
}
