package readers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
)

// Filter chooses the symbols of an outline.
type Filter struct {
	// Kind is a word of the notation, such as "fn", or "method". Empty and "all" take every kind.
	Kind string
	// Match is part of the qualified name, in any letter case.
	Match string
}

// Check fails for an unknown kind.
func (f Filter) Check() error {
	known := []string{"all", "method"}
	for kind := syntax.Function; kind <= syntax.Section; kind++ {
		if f.takes(kind) {
			return nil
		}
		known = append(known, KindName(kind))
	}
	return fmt.Errorf("unknown kind %q: use %s", f.Kind, strings.Join(slices.Compact(known), ", "))
}

func (f Filter) takes(kind syntax.Kind) bool {
	switch want := strings.ToLower(f.Kind); want {
	case "", "all", KindName(kind), kind.String():
		return true
	default:
		return want == "trait" && kind == syntax.Interface
	}
}

func (f Filter) admits(s *syntax.Symbol) bool {
	return f.takes(s.Kind) && strings.Contains(strings.ToLower(s.QualifiedName()), strings.ToLower(f.Match))
}

// Outline is the definitions of one file.
type Outline struct {
	Path     string `json:"path"`
	Language string `json:"language"`
	// Backend is "grammar", or "lines" where some of the file did not parse.
	Backend string          `json:"backend"`
	Symbols []OutlineSymbol `json:"symbols"`
	// Text is the same in the notation of signatures.
	Text string `json:"-"`
}

// OutlineSymbol is one definition.
type OutlineSymbol struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Owner      string `json:"owner,omitempty"`
	Exported   bool   `json:"exported"`
	Async      bool   `json:"is_async"`
	Start      int    `json:"start_line"`
	End        int    `json:"end_line"`
	Params     string `json:"params"`
	ReturnType string `json:"return_type"`
}

// OutlineOf lists the definitions that a filter admits. The snapshot may be nil.
func OutlineOf(f *File, filter Filter, snapshot *index.Snapshot) Outline {
	parsed := f.Symbols(snapshot)
	o := Outline{Path: f.Name, Language: parsed.Language, Backend: "grammar", Symbols: []OutlineSymbol{}}
	if len(parsed.Unparsed) > 0 {
		o.Backend = "lines"
	}
	admitted := make([]bool, len(parsed.Symbols))
	for i := range parsed.Symbols {
		s := &parsed.Symbols[i]
		if admitted[i] = filter.admits(s); admitted[i] {
			params, result := s.Parts()
			o.Symbols = append(o.Symbols, OutlineSymbol{KindName(s.Kind), s.Name, s.Owner, s.Exported, s.Kind.Callable() && s.Async(), s.Lines.First, s.Lines.Last, params, result})
		}
	}
	o.Text = f.header() + "\n" + layout{detailed: true}.write(parsed.Symbols, admitted) + unparsed(parsed)
	return o
}
