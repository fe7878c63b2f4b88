package syntax

import (
	"errors"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
)

// Errors returns the sorted lines on which the whole text, bodies included,
// has a syntax error. It is nil for a language with no parser, and past the
// parser's limits. Grammars also fail on some valid code, so a caller should
// compare the results before and after a change.
func Errors(path string, text []byte) (lines []int) {
	p := newParser(detect(path, text), text)
	switch {
	case len(text) == 0:
	case p.lang.name == "go":
		_, err := goparser.ParseFile(token.NewFileSet(), "", text, goparser.SkipObjectResolution)
		list, _ := errors.AsType[scanner.ErrorList](err)
		for _, e := range list {
			lines = append(lines, p.lineAt(e.Pos.Offset)) // e.Pos.Line would obey //line comments
		}
	case p.lang.grammar != nil:
		p.scan()
		c := p.tokenized(0)
		defer c.release()
		if tree := c.parseTree(text); tree != nil {
			defer tree.Close()
			lines = p.errorLines(nil, tree.RootNode())
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// errorLines appends the lines of the errors under node.
func (p *parser) errorLines(lines []int, node *sitter.Node) []int {
	if !node.HasError() {
		return lines
	}
	before := len(lines)
	cursor := sitter.NewTreeCursor(node)
	defer cursor.Close()
	for ok := cursor.GoToFirstChild(); ok; ok = cursor.GoToNextSibling() {
		lines = p.errorLines(lines, cursor.CurrentNode())
	}
	if len(lines) == before || node.IsError() {
		lines = append(lines, p.lineAt(int(node.StartByte())))
	}
	return lines
}
