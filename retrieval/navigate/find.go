package navigate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/spelling"
)

// ErrNotFound is matched by the error for a name that nothing defines.
var ErrNotFound = errors.New("no definition")

// Query selects definitions.
type Query struct {
	// Name is Close, File.Close, os.File.Close, (*File).Close, File::close, path:line, path#name or path::name.
	Name   string
	Within string // a file or folder
	Kind   string // one of Kinds
}

// Kinds lists what Query.Kind may be.
var Kinds = []string{"fn", "method", "class", "struct", "interface", "trait", "enum", "type", "const", "var", "module"}

func (q Query) hasKind(kind syntax.Kind) bool {
	switch q.Kind {
	case "":
		return true
	case "fn":
		return kind.Callable()
	case "type":
		return kind.IsType()
	case "interface", "trait":
		return kind == syntax.Interface || kind == syntax.Trait
	}
	return strings.HasPrefix(kind.String(), q.Kind)
}

// Check refuses a query that could match nothing, before any index is built.
func (q Query) Check() error {
	if len(splitName(q.Name)) == 0 {
		return errors.New("the name is empty: give one such as Verify or Store.Get")
	}
	if q.Kind != "" && !slices.Contains(Kinds, q.Kind) {
		return fmt.Errorf("unknown kind %q; use %s", q.Kind, strings.Join(Kinds, ", "))
	}
	return nil
}

func splitName(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool { return strings.ContainsRune(`.:#\/()*& `, r) })
}

// find returns the definitions that a query names exactly, best first.
func (n *Navigator) find(q Query) []graph.Def {
	name := strings.TrimSpace(q.Name)
	defs := n.graph.Named(name) // names such as a::b in a shell script
	if defs == nil {
		var placed bool
		if defs, placed = n.atPlace(name); !placed {
			defs = n.qualified(splitName(name))
		}
	}
	defs = slices.DeleteFunc(defs, func(d graph.Def) bool { return !isWithin(d.File.Path, q.Within) || !q.hasKind(d.Kind) })
	// An impl block or a constructor only repeats the name of its type.
	if slices.ContainsFunc(defs, func(d graph.Def) bool { return d.Kind.IsType() }) {
		defs = slices.DeleteFunc(defs, func(d graph.Def) bool { return d.Kind == syntax.Impl || d.IsConstructor() })
	}
	return bestFirst(defs)
}

func bestFirst(defs []graph.Def) []graph.Def {
	worths := make(map[graph.Def]int, len(defs))
	for _, d := range defs {
		worths[d] = worth(d)
	}
	slices.SortStableFunc(defs, func(a, b graph.Def) int { return worths[b] - worths[a] })
	return defs
}

// worth puts the project's own public code before its private code, tests and vendored copies.
func worth(d graph.Def) int {
	aside := document.TraitsOf(d.File.Path, nil).Has(document.Fixture | document.Vendored | document.Example)
	return score(!aside && !inTest(d), !d.Local(), !d.Bodyless, d.Exported)
}

// score lets each merit outweigh all that follow it.
func score(merits ...bool) (points int) {
	for _, good := range merits {
		if points *= 2; good {
			points++
		}
	}
	return points
}

// atPlace reads path:line, path:name, path::name and path#name@Lline.
func (n *Navigator) atPlace(text string) (defs []graph.Def, ok bool) {
	end := strings.IndexAny(text, ":#")
	if end < 0 {
		return nil, false
	}
	f := n.graph.File(path.Clean(text[:end]))
	if f == nil {
		return nil, false
	}
	name, line, _ := strings.Cut(strings.TrimLeft(text[end:], ":#"), "@L")
	first, _, _ := strings.Cut(cmp.Or(line, name), "-")
	number, err := strconv.Atoi(first)
	if line == "" && err == nil {
		if d := f.DefAt(n.pastComment(f, number)); d.Symbol != nil {
			defs = append(defs, d)
		}
		return defs, true
	}
	defs = slices.DeleteFunc(n.qualified(splitName(name)), func(d graph.Def) bool { return d.File != f })
	return narrowed(defs, func(d graph.Def) bool { return d.Lines.First == number }), true
}

// pastComment moves a line of a definition's comment, which a search's hit may start at, to the definition.
func (n *Navigator) pastComment(f *graph.File, line int) int {
	id, _ := n.snapshot.Lookup(f.Path)
	doc := n.snapshot.Document(id)
	at := slices.IndexFunc(doc.Chunks, func(c document.Chunk) bool { return c.Lines.Contains(line) })
	if at < 0 || doc.Chunks[at].Flags&document.Continued != 0 {
		return line
	}
	for _, s := range f.Symbols {
		if s.Lines.First >= int(doc.Chunks[at].Lines.First) && s.QualifiedName() == string(doc.NameOf(&doc.Chunks[at])) {
			return max(line, s.Lines.First)
		}
	}
	return line
}

// narrowed keeps the wanted definitions, if there are any.
func narrowed(defs []graph.Def, wanted func(graph.Def) bool) []graph.Def {
	if !slices.ContainsFunc(defs, wanted) {
		return defs
	}
	return slices.DeleteFunc(defs, func(d graph.Def) bool { return !wanted(d) })
}

// qualified finds a name after its owners, package or folders, or as a member that its owner inherits.
func (n *Navigator) qualified(parts []string) []graph.Def {
	if len(parts) == 0 {
		return nil
	}
	name, qualifiers := parts[len(parts)-1], parts[:len(parts)-1]
	if len(qualifiers) == 0 {
		return n.graph.Named(name)
	}
	defs := slices.DeleteFunc(n.graph.Named(name), func(d graph.Def) bool { return !isQualified(d, qualifiers) })
	if len(defs) > 0 {
		// In os.Open, the function is meant rather than a method in that package.
		defs = narrowed(defs, func(d graph.Def) bool { return d.Owner == qualifiers[len(qualifiers)-1] })
		return narrowed(defs, func(d graph.Def) bool { return d.Owner == "" })
	}
	if len(qualifiers) < 4 {
		for _, owner := range n.qualified(qualifiers) {
			defs = append(defs, n.graph.Member(owner, name)...)
		}
	}
	slices.SortFunc(defs, graph.Def.Compare)
	return slices.Compact(defs)
}

func isQualified(d graph.Def, qualifiers []string) bool {
	for len(qualifiers) > 0 && d.Symbol != nil {
		outer := d.Outer()
		if last := qualifiers[len(qualifiers)-1]; d.Owner == last || outer.Symbol != nil && outer.Name == last {
			qualifiers = qualifiers[:len(qualifiers)-1]
		}
		d = outer
	}
	rest := "." + strings.Join(qualifiers, ".")
	return len(qualifiers) == 0 || slices.ContainsFunc([]string{d.File.Package, path.Dir(d.File.Path), strings.TrimSuffix(d.File.Path, path.Ext(d.File.Path))}, func(space string) bool {
		return strings.HasSuffix("."+strings.Join(splitName(space), "."), rest)
	})
}

// containing finds the definitions whose names hold the query's in any letter case, shortest first.
func (n *Navigator) containing(q Query) (defs []graph.Def) {
	wanted := strings.ToLower(strings.Join(splitName(q.Name), "."))
	for id, file := range n.snapshot.Files() {
		doc := n.snapshot.Document(id)
		if !isWithin(file, q.Within) || doc.Traits.Has(document.Prose) || !bytes.Contains(bytes.ToLower(doc.Names), []byte(wanted)) {
			continue
		}
		f := n.graph.File(file)
		for i := range f.Symbols {
			d := f.Def(i)
			name := d.Name
			if strings.Contains(wanted, ".") {
				name = d.QualifiedName()
			}
			if d.Kind != syntax.Test && d.Kind != syntax.Impl && q.hasKind(d.Kind) && strings.Contains(strings.ToLower(name), wanted) {
				defs = append(defs, d)
			}
		}
	}
	slices.SortFunc(defs, func(a, b graph.Def) int { return cmp.Or(len(a.Name)-len(b.Name), a.Compare(b)) })
	tests := slices.DeleteFunc(slices.Clone(defs), func(d graph.Def) bool { return !inTest(d) })
	return append(slices.DeleteFunc(defs, inTest), tests...)
}

// require is find with an error that suggests other names.
func (n *Navigator) require(q Query) ([]graph.Def, error) {
	if defs := n.find(q); len(defs) > 0 {
		return defs, nil
	}
	return nil, n.notFound(q)
}

// resembling finds the definitions whose names hold a name, or else are a slip away from it.
func (n *Navigator) resembling(name string) []graph.Def {
	const shortest, slip = 6, 2
	runes := []rune(strings.ToLower(name))
	if defs := n.containing(Query{Name: name}); len(defs) > 0 || len(runes) < shortest {
		return defs
	}
	// A slip leaves one half of the name as it was.
	halves := slices.Concat(n.containing(Query{Name: string(runes[:len(runes)/2])}), n.containing(Query{Name: string(runes[len(runes)/2:])}))
	return slices.DeleteFunc(halves, func(d graph.Def) bool { return spelling.Distance(string(runes), strings.ToLower(d.Name)) > slip })
}

func (n *Navigator) notFound(q Query) error {
	parts := splitName(q.Name)
	var names []string
	last := parts[len(parts)-1]
	if _, err := strconv.Atoi(last); err == nil {
		return fmt.Errorf("%w at %s; `outline` lists a file's definitions", ErrNotFound, q.Name)
	}
	for _, d := range n.resembling(last) {
		if name := d.QualifiedName(); len(names) < 5 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	text := fmt.Sprintf("%q", q.Name)
	if q.Kind != "" {
		text += " of kind " + q.Kind
	}
	if !isWithin("", q.Within) {
		text += " in " + q.Within
	}
	if names == nil {
		return fmt.Errorf("%w of %s; search for it by meaning or by text", ErrNotFound, text)
	}
	return fmt.Errorf("%w of %s; the project has %s", ErrNotFound, text, strings.Join(names, ", "))
}
