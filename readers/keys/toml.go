package keys

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTOML lists tables as they are written, by their whole dotted names.
func parseTOML(text string) *Node {
	var p unstable.Parser
	p.Reset([]byte(text))
	lines := lineCounter{text: text}
	root := &Node{Kind: Object, First: 1}
	lists := map[string]*Node{}
	open := []*Node{root} // the table that is being read, after those that hold it
	for p.NextExpression() {
		e := p.Expression()
		var parts []string
		n := new(Node)
		for key := e.Key(); key.Next(); {
			parts, n.First = append(parts, string(key.Node().Data)), lines.line(int(key.Node().Raw.Offset))
		}
		n.Key, n.Last = strings.Join(parts, "."), n.First
		switch e.Kind {
		case unstable.KeyValue:
			n.Last = lines.line(max(lines.at, int(e.Raw.Offset+e.Raw.Length)))
			tomlValue(n, e.Value())
			open[len(open)-1].add(n)
		case unstable.Table:
			n.Kind, open = Object, append(open[:1], n)
			root.add(n)
		default:
			if lists[n.Key] == nil {
				lists[n.Key] = &Node{Key: n.Key, Kind: List, First: n.First}
				root.add(lists[n.Key])
			}
			n.Kind, open = Object, append(open[:1], lists[n.Key], n)
			lists[n.Key].add(n)
		}
		for _, holder := range open {
			holder.Last = n.Last
		}
	}
	if p.Error() != nil {
		return nil
	}
	return root
}

func tomlValue(n *Node, value *unstable.Node) {
	switch value.Kind {
	case unstable.Array:
		n.Kind = List
		for item := value.Children(); item.Next(); {
			member := &Node{Value: "…"}
			if item.Node().Kind != unstable.Array {
				tomlValue(member, item.Node())
			}
			n.add(member)
		}
	case unstable.InlineTable:
		n.Value = "{…}"
	default:
		n.Value = string(value.Data)
	}
}
