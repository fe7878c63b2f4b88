package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanctx/lean-ctx/internal/savings"
)

func runExpand(_ context.Context, env *Env, args Args) (Output, error) {
	id := args.String("id")
	if !strings.Contains(id, ":") {
		id = "ref:" + id
	}
	text, err := env.Handles.Open(id)
	if err != nil {
		return Output{}, err
	}
	for _, name := range []string{"start_line", "end_line", "head", "tail", "offset"} {
		if args.Int(name) < 0 {
			return Output{}, fmt.Errorf("%s must not be negative", name)
		}
	}
	lines := slices.Collect(strings.Lines(text))
	first, last := max(args.Int("start_line"), 1), min(cmp.Or(args.Int("end_line"), len(lines)), len(lines))
	if first > last {
		return Output{}, fmt.Errorf("no lines in that range; %s has %d", id, len(lines))
	}
	head, tail, search := args.Int("head"), args.Int("tail"), strings.ToLower(args.String("search"))
	var out strings.Builder
	for n := first; n <= last; n++ {
		switch line := lines[n-1]; {
		case head+tail > 0 && n >= first+head && n <= last-tail:
			fmt.Fprintf(&out, "[lines %d-%d omitted]\n", n, last-tail)
			n = last - tail
		case search == "":
			out.WriteString(line)
		case strings.Contains(strings.ToLower(line), search):
			fmt.Fprintf(&out, "%d: %s", n, line)
		}
	}
	if out.Len() == 0 {
		return Output{Text: fmt.Sprintf("No match in lines %d-%d.", first, last)}, nil
	}
	source := savings.Source{Kind: savings.FromHandle, Key: id, Shown: pageFrom(out.String(), args.Int("offset"), env.MaxBytes), Form: savings.Part}
	if source.Shown == text {
		source.Form = savings.Whole
	}
	return Output{Text: source.Shown, Sources: []savings.Source{source}}, nil
}

// pageFrom returns what fits of text after offset. It counts bytes, so that even one huge line can be read to its end.
func pageFrom(text string, offset, maxBytes int) string {
	text = text[min(offset, len(text)):]
	if maxBytes == 0 || len(text) <= maxBytes {
		return strings.ToValidUTF8(text, "")
	}
	end := maxBytes - 100 // room for the note
	if i := strings.LastIndexByte(text[:end], '\n'); i >= 0 {
		end = i + 1
	}
	for !utf8.RuneStart(text[end]) {
		end--
	}
	page := strings.TrimSuffix(strings.ToValidUTF8(text[:end], ""), "\n")
	return fmt.Sprintf("%s\n[%d more bytes: repeat with offset=%d]", page, len(text)-end, offset+end)
}
