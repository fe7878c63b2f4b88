package syntax

import (
	"bytes"
	"slices"
	"strings"
)

// readProse makes a section of each heading, and a comment of everything but fenced code.
func (p *parser) readProse() {
	var open, levels []int // the sections that hold the current line
	var styles []string    // reStructuredText ranks underlines by first use
	var fence []byte
	proseStart := 0
	closeFrom := func(level, line int) {
		for n := len(open) - 1; n >= 0 && levels[n] >= level; n-- {
			s := &p.Symbols[open[n]]
			s.Lines = p.trim(Lines{s.Lines.First, line - 1})
			p.extents[open[n]], open, levels = s.Lines, open[:n], levels[:n]
		}
	}
	for n := p.afterFrontMatter(); n <= p.lineCount() && p.lang.name != "text"; n++ {
		line := bytes.TrimSpace(p.line(n))
		if fence != nil {
			if bytes.HasPrefix(line, fence) && isRule(line) {
				fence, proseStart = nil, p.starts[n]
			}
			continue
		}
		if p.lang.name == "markdown" && (startsWith(line, "```") && bytes.IndexByte(bytes.TrimLeft(line, "`"), '`') < 0 || startsWith(line, "~~~")) {
			fence = line[:len(line)-len(bytes.TrimLeft(line, string(line[:1])))]
			p.addProse(Span{proseStart, p.starts[n-1]})
			continue
		}
		title, level, lines := p.heading(n, &styles)
		if title == "" {
			continue
		}
		closeFrom(level, lines.First)
		s := Symbol{Name: title, Kind: Section, Parent: -1, Lines: lines, HeadLast: lines.Last, Signature: strings.Repeat("#", level) + " " + title, Exported: true}
		if len(open) > 0 {
			s.Parent = open[len(open)-1]
		}
		open, levels = append(open, len(p.Symbols)), append(levels, level)
		p.Symbols, p.extents = append(p.Symbols, s), append(p.extents, lines)
		n = lines.Last
	}
	closeFrom(0, p.lineCount()+1)
	if fence == nil {
		p.addProse(Span{proseStart, len(p.text)})
	}
}

func (p *parser) addProse(s Span) {
	if s.Start < s.End {
		p.Comments = append(p.Comments, s)
	}
}

func (p *parser) afterFrontMatter() int {
	for n := 1; n <= p.lineCount(); n++ {
		if isMark := string(bytes.TrimSpace(p.line(n))) == "---"; isMark && n > 1 {
			return n + 1
		} else if !isMark && n == 1 {
			break
		}
	}
	return 1
}

// heading returns the heading that starts on line n, if there is one.
func (p *parser) heading(n int, styles *[]string) (title string, level int, lines Lines) {
	line := func(n int) []byte {
		if n < 1 || n > p.lineCount() {
			return nil
		}
		return bytes.TrimRight(p.line(n), " \t\r\n")
	}
	text, mark := line(n), "#"
	if p.lang.name == "asciidoc" {
		mark = "="
	}
	if rest := bytes.TrimLeft(text, mark); p.lang.name != "rst" && len(rest) < len(text) && len(text)-len(rest) <= 6 && (startsWith(rest, " ") || startsWith(rest, "\t")) {
		if closed := bytes.TrimRight(rest, mark); isSpace(closed[len(closed)-1]) {
			return headingText(closed), len(text) - len(rest), Lines{n, n}
		}
		return headingText(rest), len(text) - len(rest), Lines{n, n}
	}
	lines, style := Lines{n, n + 1}, ""
	if p.lang.name == "rst" && isRule(text) && bytes.Equal(text, line(n+2)) {
		text, lines.Last, style = bytes.TrimSpace(line(n+1)), n+2, "overlined"
	}
	under := line(lines.Last)
	if len(text) == 0 || isSpace(text[0]) || isRule(text) || !isRule(under) || len(line(n-1)) > 0 {
		return "", 0, lines
	}
	if p.lang.name != "rst" {
		if level = strings.IndexByte("=-", under[0]) + 1; level == 0 || p.lang.name != "markdown" {
			return "", 0, lines
		}
		return headingText(text), level, lines
	}
	if style += string(under[:1]); !slices.Contains(*styles, style) {
		*styles = append(*styles, style)
	}
	return headingText(text), slices.Index(*styles, style) + 1, lines
}

func headingText(text []byte) string {
	return strings.ToValidUTF8(string(bytes.TrimSpace(text[:min(len(text), maxSignatureBytes)])), "")
}

// isRule reports whether line is one punctuation mark, three times or more.
func isRule(line []byte) bool {
	return len(line) >= 3 && strings.IndexByte("=-~^\"'`#*+_", line[0]) >= 0 && bytes.Count(line, line[:1]) == len(line)
}
