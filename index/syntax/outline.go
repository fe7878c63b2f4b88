package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An outline is a pattern for the lines that start a definition, in a language
// that needs no more than that. The group that holds the name is named after its Kind.
type outline func() *regexp.Regexp

func newOutline(pattern string) outline {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	assemblyOutline = newOutline(`^TEXT\s+(?:[^\s(]*·)?(?P<function>\w+)`)
	cmakeOutline    = newOutline(`^(?i:function\s*\(\s*(?P<function>\w+)|macro\s*\(\s*(?P<macro>\w+))`)
	hclOutline      = newOutline(`^(?:(?:resource|data)\s+"[^"]+"\s+"(?P<struct>[^"]+)|module\s+"(?P<module>[^"]+)|(?:variable|output)\s+"(?P<variable>[^"]+))`)
	makeOutline     = newOutline(`^(?P<function>\w[\w./%-]*)[\w ./%-]*::?(?:[^=:]|$)`)
	sqlOutline      = newOutline(`^(?i)create\s+(?:\w+\s+){0,3}?(?:(?:table|view|type)\s+(?:if\s+not\s+exists\s+)?(?:\S+\.)?\W?(?P<struct>\w+)|(?:function|procedure|trigger)\s+(?:\S+\.)?\W?(?P<function>\w+))`)
)

func (p *parser) readOutline(pattern *regexp.Regexp) {
	open := false // the last symbol may go on
	for n := 1; n <= p.lineCount(); n++ {
		line := p.line(n)
		var match [][]byte
		if isWord(line[0]) && !covers(p.Comments, p.starts[n-1]) {
			match = pattern.FindSubmatch(line[:min(len(line), maxSignatureBytes)])
		}
		switch last := len(p.Symbols) - 1; {
		case match != nil:
			group := 1 + slices.IndexFunc(match[1:], func(name []byte) bool { return name != nil })
			p.Symbols = append(p.Symbols, Symbol{
				Name: string(match[group]), Kind: kindNamed(pattern.SubexpNames()[group]), Parent: -1, Exported: true,
				Lines: Lines{n, n}, HeadLast: n, Signature: strings.TrimSuffix(p.signature(Span{p.starts[n-1], p.starts[n]}), " ("),
			})
			p.extents, open = append(p.extents, Lines{n, n}), true
		case !open || p.blank(n) || covers(p.Comments, p.starts[n-1]):
		case p.blank(n-1) && !continuesOutline(line):
			open = false
		default:
			p.Symbols[last].Lines.Last, p.extents[last].Last = n, n
		}
	}
}

// continuesOutline reports whether a line after a blank one is still in a body: indented, a label, or its end.
func continuesOutline(line []byte) bool {
	return isSpace(line[0]) || line[0] == '}' || startsWith(line, "end") || startsWith(line, "END") || bytes.HasSuffix(bytes.TrimSpace(line), []byte(":"))
}
