package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/retrieval/grep"
)

// A grepPrinter prints results in ripgrep's formats. A failed write shows in the next one, or in Flush.
type grepPrinter struct {
	*grepRun
	out      *bufio.Writer
	lastLine int // of the current file, or 0
	printed  bool
	started  time.Time
	file     grepStats
	total    grepStats
}

func newGrepPrinter(g *grepRun, out *bufio.Writer) *grepPrinter {
	return &grepPrinter{grepRun: g, out: out, started: time.Now()}
}

func (p *grepPrinter) print(r grep.Result) error {
	switch {
	case p.json:
		p.printJSON(r)
	case p.count:
		p.printCount(r)
	case p.null:
		fmt.Fprint(p.out, r.Path, "\x00")
	case p.names:
		fmt.Fprintln(p.out, r.Path)
	default:
		p.printLines(r)
	}
	if r.Done {
		p.lastLine, p.file = 0, grepStats{}
	}
	_, err := p.out.Write(nil)
	return err
}

func (p *grepPrinter) printCount(r grep.Result) {
	for _, line := range r.Lines {
		p.file.Matches += len(line.Spans)
	}
	if p.onlyMatching && !r.Binary {
		r.Count = p.file.Matches
	}
	if r.Done {
		fmt.Fprintf(p.out, "%s:%d\n", r.Path, r.Count)
	}
}

func (p *grepPrinter) printLines(r grep.Result) {
	for _, line := range r.Lines {
		if p.printed && p.search.Before+p.search.After > 0 && (p.lastLine == 0 || line.Number > p.lastLine+1) {
			fmt.Fprintln(p.out, "--")
		}
		p.printed, p.lastLine = true, line.Number
		for _, span := range line.Spans {
			p.printLine(r.Path, line, line.Text[span.Start:span.End])
		}
		if line.Spans == nil {
			p.printLine(r.Path, line, bytes.TrimSuffix(line.Text, []byte("\n")))
		}
	}
}

func (p *grepPrinter) printLine(path string, line grep.Line, text []byte) {
	mark := byte('-')
	if line.Selected {
		mark = ':'
	}
	b := append(append(p.out.AvailableBuffer(), path...), mark)
	b = append(strconv.AppendInt(b, int64(line.Number), 10), mark)
	_, _ = p.out.Write(append(append(b, text...), '\n'))
}

func (p *grepPrinter) finish() error {
	if p.json {
		p.total.Elapsed = newGrepDuration(time.Since(p.started))
		p.message("summary", map[string]any{"elapsed_total": p.total.Elapsed, "stats": p.total})
	}
	return p.out.Flush()
}

// grepData is text, or base64 where that would lose bytes.
type grepData struct {
	Text  *string `json:"text,omitempty"`
	Bytes []byte  `json:"bytes,omitempty"`
}

func newGrepData(b []byte) grepData {
	if utf8.Valid(b) {
		return grepData{Text: new(string(b))}
	}
	return grepData{Bytes: b}
}

type grepLine struct {
	Path       grepData       `json:"path"`
	Lines      grepData       `json:"lines"`
	Number     int            `json:"line_number"`
	Offset     int64          `json:"absolute_offset"`
	Submatches []grepSubmatch `json:"submatches"`
}

type grepSubmatch struct {
	Match grepData `json:"match"`
	Start int      `json:"start"`
	End   int      `json:"end"`
}

// grepStats counts only the files that match, as ripgrep's do. Files are not timed one by one.
type grepStats struct {
	Elapsed       grepDuration `json:"elapsed"`
	Searches      int          `json:"searches"`
	WithMatch     int          `json:"searches_with_match"`
	BytesSearched int64        `json:"bytes_searched"`
	BytesPrinted  int          `json:"bytes_printed"`
	MatchedLines  int          `json:"matched_lines"`
	Matches       int          `json:"matches"`
}

type grepDuration struct {
	Secs  int64  `json:"secs"`
	Nanos int64  `json:"nanos"`
	Human string `json:"human"`
}

func newGrepDuration(d time.Duration) grepDuration {
	return grepDuration{int64(d / time.Second), int64(d % time.Second), fmt.Sprintf("%.6fs", d.Seconds())}
}

func (p *grepPrinter) printJSON(r grep.Result) {
	path := newGrepData([]byte(r.Path))
	if p.file.BytesPrinted == 0 {
		p.message("begin", map[string]any{"path": path})
	}
	for _, line := range r.Lines {
		data := grepLine{path, newGrepData(line.Text), line.Number, line.Offset, []grepSubmatch{}}
		for _, s := range line.Spans {
			data.Submatches = append(data.Submatches, grepSubmatch{newGrepData(line.Text[s.Start:s.End]), s.Start, s.End})
		}
		if line.Selected {
			p.file.Matches += len(line.Spans)
			p.message("match", data)
		} else {
			p.message("context", data)
		}
	}
	if r.Done {
		file := grepStats{newGrepDuration(0), 1, 1, r.Searched, p.file.BytesPrinted, r.Count, p.file.Matches}
		p.message("end", map[string]any{"path": path, "binary_offset": nil, "stats": file})
		p.total.Searches++
		p.total.WithMatch++
		p.total.BytesSearched += file.BytesSearched
		p.total.BytesPrinted += file.BytesPrinted
		p.total.MatchedLines += file.MatchedLines
		p.total.Matches += file.Matches
	}
}

func (p *grepPrinter) message(kind string, data any) {
	line := bytes.NewBuffer(p.out.AvailableBuffer())
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct { // plain data, into memory
		Type string `json:"type"`
		Data any    `json:"data"`
	}{kind, data})
	p.file.BytesPrinted += line.Len()
	_, _ = p.out.Write(line.Bytes())
}
