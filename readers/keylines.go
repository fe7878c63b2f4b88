package readers

import (
	"fmt"
	"strings"

	"github.com/leanctx/lean-ctx/readers/keys"
)

const (
	maxTopKeys    = 60
	maxInnerKeys  = 20
	maxNamedKeys  = 5
	maxValueRunes = 32
)

// keyLines lists a tree of keys down to a depth. Of a list it opens the first item only.
func keyLines(root *keys.Node, depth int) string {
	var b strings.Builder
	if root.Kind == keys.Object {
		writeMembers(&b, root, "", depth, maxTopKeys)
	} else {
		writeNode(&b, root, "", depth+1)
	}
	return b.String()
}

func writeNode(b *strings.Builder, n *keys.Node, margin string, depth int) {
	text, inner := n.Key, n
	if n.Kind == keys.List {
		text += fmt.Sprintf("[%d]", n.Count)
		if len(n.Members) > 0 {
			inner = n.Members[0]
		}
	}
	if inner == n && n.Kind == keys.Object {
		text += fmt.Sprintf(" {%d}", n.Count)
	} else if inner != n && inner.Kind == keys.Scalar {
		text += ": " + preview(inner.Value) + strings.Repeat(", …", min(n.Count-1, 1))
	}
	fmt.Fprintf(b, "%s%s %s", margin, Cut(Printable(text), maxNameRunes), span(n.First, n.Last))
	switch {
	case inner.Kind != keys.Object || inner.Count == 0:
		b.WriteByte('\n')
	case depth > 1:
		b.WriteByte('\n')
		writeMembers(b, inner, margin+"  ", depth-1, maxInnerKeys)
	default:
		var names []string
		for _, member := range inner.Members[:min(len(inner.Members), maxNamedKeys)] {
			names = append(names, Cut(Printable(member.Key), maxValueRunes))
		}
		b.WriteString(" " + strings.Join(names, ", ") + strings.Repeat(", …", min(inner.Count-len(names), 1)) + "\n")
	}
}

// writeMembers gives a line to each object and list, and one to each run of plain values.
func writeMembers(b *strings.Builder, n *keys.Node, margin string, depth, limit int) {
	members := n.Members[:min(len(n.Members), limit)]
	for i := 0; i < len(members); i++ {
		if members[i].Kind != keys.Scalar {
			writeNode(b, members[i], margin, depth)
			continue
		}
		first, values := members[i], []string(nil)
		for ; i < len(members) && members[i].Kind == keys.Scalar; i++ {
			values = append(values, Cut(Printable(members[i].Key), maxNameRunes)+": "+preview(members[i].Value))
		}
		i--
		fmt.Fprintf(b, "%s%s %s\n", margin, strings.Join(values, ", "), span(first.First, members[i].Last))
	}
	if rest := n.Count - len(members); rest > 0 && len(members) > 0 {
		fmt.Fprintf(b, "%s+%d more keys %s\n", margin, rest, span(members[len(members)-1].Last, n.Last))
	}
}

func preview(value string) string {
	return strings.Join(strings.Fields(Cut(value, maxValueRunes)), " ")
}
