package retrieval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/walk"
)

// Filter narrows a search. It applies before any cut, so a narrow search still fills its page.
type Filter struct {
	// Within is a folder or file, slash-separated and relative to the root.
	Within string
	// Languages are names or extensions, such as "python" or "py".
	Languages []string
	// Glob is matched as by ripgrep's -g: without a slash it matches a name in any folder, and ! negates it.
	Glob string
	// NoTests leaves test files out.
	NoTests bool

	globs *walk.Globs
}

// checked returns the filter with its languages by their proper names.
func (f Filter) checked() (Filter, error) {
	if f.Glob = strings.TrimPrefix(f.Glob, "./"); f.Glob != "" {
		var err error
		if f.globs, err = walk.NewGlobs([]string{f.Glob}); err != nil {
			return f, err
		}
	}
	given := strings.FieldsFunc(strings.Join(f.Languages, ","), func(r rune) bool { return r == ',' || r == ' ' })
	f.Languages = nil
	for _, name := range given {
		language, ok := syntax.LanguageNamed(name)
		if !ok {
			return f, fmt.Errorf("unknown language %q: give a name such as python, or an extension such as py", name)
		}
		f.Languages = append(f.Languages, language)
	}
	return f, nil
}

func (f *Filter) admits(d *document.Document) bool {
	below := d.Path
	if f.Within != "" && f.Within != "." && f.Within != d.Path {
		var ok bool
		if below, ok = strings.CutPrefix(d.Path, f.Within+"/"); !ok {
			return false
		}
	}
	return (len(f.Languages) == 0 || slices.Contains(f.Languages, d.Language)) &&
		(!f.NoTests || !d.Traits.Has(document.Test)) &&
		(f.globs == nil || f.globs.Selects(d.Path) || f.Glob[0] != '!' && f.globs.Selects(below))
}
