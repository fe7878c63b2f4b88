package readers

import (
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

const (
	// gapTokens is about what a Gap costs.
	gapTokens = 7
	// Longer lines of code are data or a program's output. Prose often has a paragraph on each line.
	maxCodeRunes, maxProseRunes = 400, 2000
)

// Options tune the views that choose among a file's lines.
type Options struct {
	// Aggressiveness, above 0 and up to 1, is the share of the tokens to drop. Zero means the mode's own.
	Aggressiveness float64
	// Protect keeps the lines that hold any of these.
	Protect []string
	// MaxTokens, if set, lowers what is kept of a large file.
	MaxTokens int
}

// selection is a choice among a file's lines. Its slices are indexed by line number.
type selection struct {
	*File
	options  Options
	numbered bool
	runes    int
	costs    []int // in tokens, and 0 for a blank line
	kept     []bool
}

func newSelection(f *File, options Options, numbered bool) *selection {
	s := &selection{File: f, options: options, numbered: numbered, runes: maxCodeRunes, costs: make([]int, f.Lines()+1), kept: make([]bool, f.Lines()+1)}
	if f.category() == syntax.Prose {
		s.runes = maxProseRunes
	}
	for n := 1; n <= f.Lines(); n++ {
		if f.blank(n) {
			continue
		}
		s.costs[n] = tokens.Count(s.format(n))
		for _, word := range options.Protect {
			s.kept[n] = s.kept[n] || word != "" && strings.Contains(f.line(n), word)
		}
	}
	return s
}

// budget is how many tokens to keep, given the mode's own choice.
func (s *selection) budget(own int) int {
	if s.options.Aggressiveness > 0 {
		own = int((1 - s.options.Aggressiveness) * float64(s.Tokens()))
	}
	if s.options.MaxTokens > 0 {
		return min(own, s.options.MaxTokens)
	}
	return own
}

func (s *selection) format(n int) string {
	line := Cut(s.line(n), s.runes) + "\n"
	if s.numbered {
		return strconv.Itoa(n) + " " + line
	}
	return line
}

func (s *selection) keep(first, last int) {
	for n := first; n <= min(last, s.Lines()); n++ {
		s.kept[n] = true
	}
}

// keepSignatures keeps each heading, and the head and the closing bracket of each function and type.
func (s *selection) keepSignatures() {
	for _, symbol := range s.Syntax().Symbols {
		if isValue(&symbol) {
			continue
		}
		s.keep(symbol.Lines.First, symbol.HeadLast)
		if end := strings.Trim(s.line(symbol.Lines.Last), " \t);"); end == "}" || end == "end" {
			s.kept[symbol.Lines.Last] = true
		}
	}
}

// keepWorth adds the lines that are worth the most within a budget. worth is by token, from 0 to 1.
// It finds the lowest price of a token at which the most profitable choice fits.
func (s *selection) keepWorth(worth []float64, budget int) {
	choice := make([]bool, len(s.kept))
	low, high := 1e-6, 1e3 // above 1, a line is kept only to spare a gap
	for range 32 {
		if price := (low + high) / 2; s.choose(choice, worth, price) > budget {
			low = price
		} else {
			high = price
		}
	}
	s.choose(choice, worth, high)
	s.kept = choice
}

// choose fills in the most profitable choice, and returns its cost. A gap's
// marker is paid for too, so lines go in runs. This is Viterbi's algorithm over kept and dropped.
func (s *selection) choose(choice []bool, worth []float64, price float64) (cost int) {
	const impossible = -1e18
	type step struct{ keptAfterKept, droppedAfterKept bool }
	steps := make([]step, len(choice))
	kept, dropped := 0.0, impossible
	for n := 1; n < len(choice); n++ {
		if s.costs[n] == 0 {
			steps[n] = step{keptAfterKept: true}
			continue
		}
		opened := kept - price*gapTokens
		steps[n] = step{kept >= dropped, opened > dropped}
		kept, dropped = max(kept, dropped)+(worth[n]-price)*float64(s.costs[n]), max(opened, dropped)
		if s.kept[n] {
			dropped = impossible
		}
	}
	for n, keep := len(choice)-1, kept >= dropped; n > 0; n-- {
		if choice[n] = keep; keep {
			cost, keep = cost+s.costs[n], steps[n].keptAfterKept
		} else if keep = steps[n].droppedAfterKept; keep {
			cost += gapTokens
		}
	}
	return cost
}

// render writes the kept lines in order, with a Gap for the rest. Without numbers
// it keeps blank lines, which cost next to nothing, so that lines can be counted from a gap.
func (s *selection) render() (text string, shown int) {
	var b strings.Builder
	for n := 1; n <= s.Lines(); n++ {
		switch {
		case s.costs[n] == 0 && s.numbered:
		case s.costs[n] == 0:
			b.WriteByte('\n')
		case s.kept[n]:
			b.WriteString(s.format(n))
			shown++
		default:
			first := n
			for n < s.Lines() && (!s.kept[n+1] || s.costs[n+1] == 0) {
				n++
			}
			b.WriteString(Gap(first, n))
		}
	}
	return b.String(), shown
}

// view puts a header on the rendered lines, and says how to get the others.
func (s *selection) view(note string) string {
	text, _ := s.render()
	if strings.Contains(text, "…") {
		text += "(mode=lines:N-M shows what … hides)\n"
	}
	return s.header() + note + "\n" + text
}

// comments marks the lines that hold nothing but a comment or a doc string.
func (f *File) comments() []bool {
	marked := make([]bool, f.Lines()+1)
	if f.category() == syntax.Prose {
		return marked
	}
	for _, c := range f.Syntax().Comments {
		first, last := f.lineAt(c.Start), f.lineAt(max(c.Start, c.End-1))
		for n := first; n <= last; n++ {
			marked[n] = (n > first || strings.TrimSpace(f.Text[f.starts[n-1]:c.Start]) == "") &&
				(n < last || strings.TrimSpace(f.Text[c.End:f.starts[n]]) == "") || marked[n]
		}
	}
	return marked
}
