package keys

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The parser's tree takes a hundred times the memory of its text.
const maxYAMLBytes = 4 << 20

// parseYAML makes several documents the members of one object, since they are seldom alike.
func parseYAML(text string) *Node {
	if len(text) > maxYAMLBytes {
		return nil
	}
	// The parser counts these as line ends, and nothing else does.
	text = strings.NewReplacer("\r\n", "\n", "\r", " ", "\u0085", " ", "\u2028", " ", "\u2029", " ").Replace(text)
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil
		}
		documents = append(documents, document.Content...)
	}
	r := yamlReader{strings.Split(text, "\n")}
	all := &Node{Kind: Object, First: 1}
	r.members(all, documents, 1, len(r.lines), -1)
	if all.Count == 1 {
		return all.Members[0]
	}
	for _, document := range all.Members {
		document.Key = "---"
	}
	return all
}

type yamlReader struct{ lines []string }

// members reads entries of size nodes each: items, or keys with values. The parser gives no ends, so each ends where the next starts.
func (r yamlReader) members(n *Node, content []*yaml.Node, size, last, depth int) {
	for i := 0; i+size <= len(content); i += size {
		member := &Node{First: content[i].Line, Last: last}
		if size == 2 {
			member.Key = content[i].Value
		}
		if i+size < len(content) {
			member.Last = content[i+size].Line - 1
		}
		member.Last = r.lastWithData(member.First, member.Last)
		r.value(member, content[i+size-1], depth+1)
		n.add(member)
	}
}

func (r yamlReader) value(n *Node, value *yaml.Node, depth int) {
	switch {
	case value.Kind == yaml.AliasNode:
		n.Value = "*" + value.Value
	case value.Kind == yaml.ScalarNode:
		n.Value = value.Value
	case depth > MaxDepth:
		n.Value = "…"
	case value.Kind == yaml.MappingNode:
		n.Kind = Object
		r.members(n, value.Content, 2, n.Last, depth)
	default:
		n.Kind = List
		r.members(n, value.Content, 1, n.Last, depth)
	}
}

func (r yamlReader) lastWithData(first, last int) int {
	for last = min(last, len(r.lines)); last > first; last-- {
		if line := strings.TrimSpace(r.lines[last-1]); line != "" && line[0] != '#' && line != "---" {
			break
		}
	}
	return max(first, last)
}
