package syntax

import (
	"bytes"
	"slices"
	"sort"
	"strings"
)

// Parse reads one file's UTF-8 text. It never fails: what a grammar cannot
// read goes to the line-based reader, and every line that says something lands in a chunk.
func Parse(path string, text []byte) (f *File) {
	lang := detect(path, text)
	defer func() {
		if recover() != nil { // a fault of ours on one odd file must not stop a whole index
			p := newParser(lang, text)
			p.Unparsed = []Lines{{1, p.lineCount()}}
			p.chunk()
			f = p.File
		}
	}()
	return parse(lang, text)
}

func parse(lang *language, text []byte) *File {
	p := newParser(lang, text)
	switch {
	case len(text) == 0:
	case p.lang.category == Prose:
		p.readProse()
	case p.lang.dialect != nil:
		p.scan()
		if !p.lang.dialect.textOnly {
			p.reserve()
		}
		switch {
		case p.lang.name == "go":
			p.readGo()
		case p.lang.outline != nil:
			p.readOutline(p.lang.outline())
		case !p.lang.dialect.textOnly:
			p.readCode(0)
		}
	}
	p.chunk()
	return p.File
}

// readCode finds the definitions, imports and references from offset on. The
// grammar reads the declarations; bodies, which are most of the text and would
// cost it ten times as much, are read from their tokens.
func (p *parser) readCode(offset int) {
	c := p.tokenized(offset)
	defer c.release()
	found := c.readDefinitions()
	c.readImports()
	c.readRefs(c.define(found))
}

// parser builds one File.
type parser struct {
	*File
	lang    *language
	text    []byte
	starts  []int   // the offset of each line, then of the text's end
	extents []Lines // for each symbol, its lines with its decorators, or its whole group
	exprIDs map[Expr]ExprID
	usedIn  []int // for each expression, the last definition to record a use of it
}

func newParser(lang *language, text []byte) *parser {
	starts := make([]int, 1, bytes.Count(text, []byte("\n"))+2)
	for at := 0; at < len(text); {
		at = after(text, at, "\n")
		starts = append(starts, at)
	}
	return &parser{File: &File{Language: lang.name, Exprs: []Expr{{}}}, lang: lang, text: text, starts: starts, usedIn: []int{0}}
}

// reserve makes room for what most code of this length holds: growing it took a tenth of the time.
func (p *parser) reserve() {
	n := min(p.lineCount()/2, 4096)
	p.exprIDs, p.Exprs, p.usedIn = make(map[Expr]ExprID, n), slices.Grow(p.Exprs, n), slices.Grow(p.usedIn, n)
	p.Refs = make([]Ref, 0, n)
}

func (p *parser) lineCount() int { return len(p.starts) - 1 }

func (p *parser) line(n int) []byte { return p.text[p.starts[n-1]:p.starts[n]] }

func (p *parser) lineAt(offset int) int {
	return min(sort.SearchInts(p.starts, offset+1), p.lineCount())
}

func (p *parser) linesOf(s Span) Lines {
	return Lines{p.lineAt(s.Start), p.lineAt(max(s.Start, s.End-1))}
}

func (l Lines) count() int { return l.Last - l.First + 1 }

// expr returns the ID of x, which equal expressions share.
func (p *parser) expr(x Expr) ExprID {
	id, ok := p.exprIDs[x]
	if !ok {
		id = ExprID(len(p.Exprs))
		p.exprIDs[x] = id
		p.Exprs = append(p.Exprs, x)
		p.usedIn = append(p.usedIn, 0)
	}
	return id
}

// derive applies op to x. Nothing is known of what comes from an unknown value.
func (p *parser) derive(op Op, x ExprID) ExprID {
	if x == 0 {
		return 0
	}
	return p.expr(Expr{Op: op, X: x})
}

// refer records a mention of x on a line, within the definition that has the given number, from 1.
func (p *parser) refer(x ExprID, line, definition int, call bool) {
	if call || p.usedIn[x] != definition {
		p.usedIn[x] = definition
		p.Refs = append(p.Refs, Ref{Expr: x, Line: int32(line), Call: call})
	}
}

const maxSignatureBytes = 600

// signature puts the text of s on one line, without its comments.
func (p *parser) signature(s Span) string {
	var buffer [maxSignatureBytes + 1]byte
	out := buffer[:0]
	comments := spansFrom(p.Comments, s.Start)
	space := false
	for i := s.Start; i < s.End; i++ {
		switch c := p.text[i]; {
		case len(comments) > 0 && i >= comments[0].Start:
			i, comments, space = comments[0].End-1, comments[1:], true
		case isSpace(c):
			space = len(out) > 0
		case len(out) >= maxSignatureBytes:
			return strings.ToValidUTF8(string(out), "") + "…"
		default:
			if space && c == ')' {
				out = bytes.TrimSuffix(out, []byte(","))
			} else if space && len(out) > 0 && out[len(out)-1] != '(' {
				out = append(out, ' ')
			}
			out, space = append(out, c), false
		}
	}
	return string(bytes.TrimRight(out, ` {:;=,\`))
}

// spansFrom returns the sorted spans that end after offset.
func spansFrom(spans []Span, offset int) []Span {
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].End > offset }):]
}

func covers(spans []Span, offset int) bool {
	spans = spansFrom(spans, offset)
	return len(spans) > 0 && spans[0].Start <= offset
}
