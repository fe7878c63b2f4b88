package syntax

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
)

// A query captures each definition under the name of its Kind, with its @name
// or, in C, its @declarator. Where @keyword is captured, that word decides the
// kind, and the match counts only if it is one that defines something.
//
//go:embed queries
var queryFiles embed.FS

// Past these limits the line-based reader does the whole file.
const (
	maxSkeletonBytes = 512 << 10
	maxParseMicros   = 5e6
	maxTreeDepth     = 1000
)

type query struct {
	*sitter.Query
	captures []string
}

func (l *language) compiledQuery() *query {
	l.compile.Do(func() {
		source := []byte("(ERROR) @error\n")
		for name := range strings.FieldsSeq(l.queries) {
			text, _ := queryFiles.ReadFile("queries/" + name + ".scm") // a test reads each language
			source = append(source, text...)
		}
		compiled, err := sitter.NewQuery(source, l.grammar())
		if err != nil {
			panic(fmt.Sprintf("the queries of %s: %v", l.name, err))
		}
		l.query = &query{Query: compiled}
		for id := range compiled.CaptureCount() {
			l.query.captures = append(l.query.captures, compiled.CaptureNameForId(id))
		}
	})
	return l.query
}

// readGrammar returns the definitions that the grammar finds, and whether it read the whole file.
func (c *code) readGrammar() (found []definition, complete bool) {
	if c.lang.grammar == nil || len(c.tokens) == 0 {
		return nil, false
	}
	s := c.skeleton()
	tree := c.parseTree(s.text)
	if tree == nil {
		c.Unparsed = []Lines{{1, c.lineCount()}}
		return nil, false
	}
	defer tree.Close()
	q, cursor := c.lang.compiledQuery(), sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.Exec(q.Query, tree.RootNode())
	complete = !tree.RootNode().HasError()
	for match, ok := cursor.NextMatch(); ok; match, ok = cursor.NextMatch() {
		d := definition{name: -1}
		keyword := ""
		for _, capture := range match.Captures {
			first := c.tokenAt(s.fileOffset(capture.Node.StartByte()))
			end := s.fileOffset(capture.Node.EndByte())
			last := c.tokenAt(end)
			if c.kind(last) == 0 || int(c.tokens[last].start) >= end {
				last--
			}
			if first > last {
				continue
			}
			switch name := q.captures[capture.Index]; name {
			case "error":
				c.markUnparsed(Lines{int(c.tokens[first].line), int(c.tokens[last].line)})
			case "name":
				c.nameFrom(&d, first, last)
			case "declarator":
				c.declarator(&d, first, last)
			case "keyword":
				keyword = c.word(first)
			default:
				d.kind, d.first, d.last = kindNamed(name), first, last
				d.doubtful = !complete && capture.Node.HasError()
			}
		}
		if keyword != "" {
			d.kind = keywordKind(keyword)
		}
		if d.doubtful && d.kind.Callable() && c.family == cFamily && !c.is(c.afterAngles(d.name+1), "(") && c.operatorEnd(d.name) == 0 {
			continue // a namespace or class after an unknown macro
		}
		if d.kind != Block && d.first <= d.name && d.name <= d.last {
			found = append(found, d)
		}
	}
	return found, complete
}

// A parser's finalizer frees it when the pool lets go. SetLanguage resets it.
var parsers = sync.Pool{New: func() any { return sitter.NewParser() }}

func (c *code) parseTree(text []byte) *sitter.Tree {
	if len(text) > maxSkeletonBytes || c.deepest > maxNesting || len(c.tokens) > 500*(c.lineCount()+10) {
		return nil
	}
	parser := parsers.Get().(*sitter.Parser)
	defer parsers.Put(parser)
	parser.SetLanguage(c.lang.grammar())
	parser.SetOperationLimit(maxParseMicros)
	tree, _ := parser.ParseCtx(context.Background(), nil, text) // the only error is the limit
	if tree != nil && isTooDeep(tree, len(text)) {
		tree.Close()
		return nil
	}
	return tree
}

// isTooDeep probes the tree every few kilobytes. A query's time grows with the square of the depth.
func isTooDeep(tree *sitter.Tree, size int) bool {
	const step = 2 << 10
	for offset := step; offset < size; offset += step {
		cursor, depth := sitter.NewTreeCursor(tree.RootNode()), 0
		for depth <= maxTreeDepth && cursor.GoToFirstChildForByte(uint32(offset)) >= 0 {
			depth++
		}
		cursor.Close()
		if depth > maxTreeDepth {
			return true
		}
	}
	return false
}

func (c *code) markUnparsed(lines Lines) {
	if n := len(c.Unparsed) - 1; n >= 0 && lines.First <= c.Unparsed[n].Last+1 {
		c.Unparsed[n].Last = max(c.Unparsed[n].Last, lines.Last)
		return
	}
	c.Unparsed = append(c.Unparsed, lines)
}

// declarator finds the name in a C declarator, such as "*f(int)", "(*f)(int)" or "x[] = {1}".
func (c *code) declarator(d *definition, first, last int) {
	i := first
	for i < last && (c.kind(i) != word && c.kind(i) != '~' || c.word(i) == "const" || c.kind(i+1) == '*') {
		i++
	}
	end := i
	for end < last && !c.is(end+1, "([=){") {
		end++
	}
	if operator := c.operatorEnd(c.pathEnd(i)); operator > 0 {
		end = operator
	}
	c.nameFrom(d, i, end)
	if d.kind == Variable && c.kind(end+1) == '(' {
		d.kind = Function
	}
}

// operatorEnd returns the last token of the name that starts at i if that is "operator", or else 0.
func (c *code) operatorEnd(i int) int {
	if c.word(i) != "operator" {
		return 0
	}
	for end := i + 1; end < i+20; end++ {
		if c.kind(end+1) == '(' {
			return end
		}
	}
	return 0
}
