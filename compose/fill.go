package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/tokens"
	"github.com/leanctx/lean-ctx/readers"
)

// FillOptions shape a fill.
type FillOptions struct {
	Budget   int
	MaxBytes int    // 0 for no limit
	Task     string // without one, the files keep their order
	// Note ends the answer, and is paid for first.
	Note string
}

// Part is one file of a fill.
type Part struct {
	File *readers.File
	View readers.View
}

// Fill fits files into a budget. Each first gets its shortest view, and then,
// from the most relevant down, the richest that still fits. Those left out are named.
func Fill(files []*readers.File, options FillOptions) (string, []Part, error) {
	files, err := byRelevance(files, options.Task)
	if err != nil {
		return "", nil, err
	}
	// Tokens can join differently across views, so the whole is counted again, and made again with less room if it is over.
	for room := options.Budget; room > 0; {
		text, parts, err := fillWithin(files, room, options)
		if err != nil {
			return "", nil, err
		}
		over := tokens.Count(text) - options.Budget
		if over <= 0 {
			return text, parts, nil
		}
		if len(parts) == 0 {
			break
		}
		room -= max(over, room/50)
	}
	return "", nil, fmt.Errorf("a budget of %d tokens is too small for any answer", options.Budget)
}

func byRelevance(files []*readers.File, task string) ([]*readers.File, error) {
	if task == "" {
		return files, nil
	}
	hits, err := readers.Rank(files, task)
	first := make(map[string]int) // the place of each file's best hit, counted from the end
	for i, hit := range slices.Backward(hits) {
		first[hit.Path] = len(hits) - i
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *readers.File) int { return first[b.Path] - first[a.Path] }), err
}

// filler is the view that each file has so far.
type filler struct {
	views                 []readers.View
	tokensLeft, bytesLeft int
}

// try gives a file another view, if that fits in place of the one that it has.
func (f *filler) try(i int, view readers.View) bool {
	more := len(view.Text) - len(f.views[i].Text)
	if more > f.bytesLeft || more > 16*f.tokensLeft {
		return false
	}
	cost := tokens.Count(view.Text) - tokens.Count(f.views[i].Text)
	if cost > f.tokensLeft {
		return false
	}
	f.views[i], f.tokensLeft, f.bytesLeft = view, f.tokensLeft-cost, f.bytesLeft-more
	return true
}

func fillWithin(files []*readers.File, room int, options FillOptions) (text string, parts []Part, err error) {
	const skippedBytes = 600
	f := filler{make([]readers.View, len(files)), room - tokens.Count(options.Note), cmp.Or(options.MaxBytes, math.MaxInt) - len(options.Note) - skippedBytes}
	for i, file := range files {
		shortest := readers.View{Text: readers.MapOf(file, nil), Mode: readers.Map, Form: readers.Compressed}
		if len(file.Text) <= 2*len(shortest.Text) && f.try(i, file.Headed()) {
			continue
		}
		f.try(i, shortest)
	}
	var skipped []string
	for i, file := range files {
		if f.views[i].Text == "" {
			skipped = append(skipped, file.Name)
			continue
		}
		if err := f.enrich(i, file, options.Task); err != nil {
			return "", nil, err
		}
		text, parts = text+f.views[i].Text, append(parts, Part{file, f.views[i]})
	}
	if len(skipped) > 0 {
		text += "… no room for " + strings.Join(skipped[:min(len(skipped), 5)], ", ") + more(len(skipped)-5, ", ") + "\n"
	}
	return text + options.Note, parts, nil
}

// A task view with less room than this shows less than a map.
const minTaskTokens = 200

func (f *filler) enrich(i int, file *readers.File, task string) error {
	if f.try(i, file.Headed()) {
		return nil
	}
	if room := min(f.tokensLeft, f.bytesLeft/5) + tokens.Count(f.views[i].Text); task != "" && room >= minTaskTokens {
		const framing = 60
		text, err := readers.TaskOf(file, task, readers.Options{MaxTokens: room - framing})
		if err != nil || f.try(i, readers.View{Text: text, Mode: readers.Task, Form: readers.Compressed}) {
			return err
		}
	}
	if text := readers.SignaturesOf(file, nil); len(text) > len(f.views[i].Text) {
		f.try(i, readers.View{Text: text, Mode: readers.Signatures, Form: readers.Compressed})
	}
	return nil
}
