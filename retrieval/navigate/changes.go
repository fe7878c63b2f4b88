package navigate

import (
	"context"
	"slices"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/graph"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/internal/git"
	"github.com/leanctx/lean-ctx/internal/secrets"
)

// ImpactOfChanges lists what depends on the definitions that differ from git's HEAD, within a file or folder.
func (n *Navigator) ImpactOfChanges(ctx context.Context, within string, depth int) (*Impact, error) {
	changes, err := git.Changed(ctx, n.snapshot.Root())
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(c git.Change) bool { return !isWithin(c.Path, within) || secrets.IsSecretPath(c.Path) })
	old, err := parseHead(ctx, n.snapshot.Root(), changes)
	if err != nil {
		return nil, err
	}
	s, before := n.newSpread(), n.graph.With(old)
	s.changed = []Changed{}
	var lost []graph.Edge
	for _, c := range changes {
		changed := Changed{Path: c.Path, Deleted: c.Status == git.Deleted}
		f := n.graph.File(c.Path)
		if f != nil {
			defs := touched(f, c)
			s.seed(defs)
			for _, d := range defs {
				if c.Status == git.Modified {
					changed.Names = appendNew(changed.Names, n.name(runner(d)))
				}
			}
		}
		// What is gone has no edges now, and its users are the ones that will break.
		if old[c.Path] != nil {
			for _, d := range removed(before.File(c.Path), f) {
				lost = append(lost, dependents(before, d, 1)...)
				if f != nil {
					changed.Names = appendNew(changed.Names, n.name(d))
				}
			}
		}
		s.changed = append(s.changed, changed)
	}
	for _, e := range lost {
		if old[e.From.File.Path] == nil { // the others are changed themselves
			e.From = n.graph.File(e.From.File.Path).Def(e.From.Index())
			s.lost = append(s.lost, e)
		}
	}
	return s.run(depth), nil
}

// parseHead parses the committed text of the changed source files.
func parseHead(ctx context.Context, root string, changes []git.Change) (map[string]*syntax.File, error) {
	var paths, blobs []string
	for _, c := range changes {
		if c.Status != git.Added && syntax.ClassOf(syntax.Language(c.Path)) == syntax.Code {
			paths, blobs = append(paths, c.Path), append(blobs, "HEAD:./"+c.Path)
		}
	}
	parsed := map[string]*syntax.File{}
	if paths == nil {
		return parsed, nil
	}
	return parsed, git.Blobs(ctx, root, blobs, func(i int, data []byte) error {
		if text, skipped := index.Indexable(paths[i], data); skipped == "" {
			parsed[paths[i]] = syntax.Parse(paths[i], text)
		}
		return nil
	})
}

// touched lists the innermost definitions on the changed lines, and the top level if code there changed.
func touched(f *graph.File, c git.Change) (defs []graph.Def) {
	if c.Hunks == nil {
		return wholeFile(f)
	}
	for _, hunk := range c.Hunks {
		lines := hunk.New
		if d := f.DefAt(lines.First); lines.First > lines.Last { // only removed: the definition around the gap
			for d.Symbol != nil && !lines.Touches(d.Lines.First, d.Lines.Last) {
				d = d.Outer()
			}
			if d.Symbol != nil {
				defs = append(defs, d)
			}
		}
		for line := lines.First; line <= lines.Last; line++ {
			if d := f.DefAt(line); d.Symbol != nil {
				defs = append(defs, d)
			}
		}
		if slices.ContainsFunc(f.Refs, func(r syntax.Ref) bool {
			return lines.First <= int(r.Line) && int(r.Line) <= lines.Last && f.SymbolAt(int(r.Line)) < 0
		}) || slices.ContainsFunc(f.Imports, func(imp syntax.Import) bool { return lines.First <= imp.Line && imp.Line <= lines.Last }) {
			defs = append(defs, f.Def(-1))
		}
	}
	return slices.Compact(defs)
}

// removed lists the definitions that a file no longer has. If now is nil, the file itself is gone.
func removed(old, now *graph.File) []graph.Def {
	if now == nil {
		return wholeFile(old)
	}
	kept := map[string]bool{}
	for i := range now.Symbols {
		kept[now.Symbols[i].QualifiedName()] = true
	}
	return slices.DeleteFunc(wholeFile(old)[1:], func(d graph.Def) bool { return d.Local() || kept[d.QualifiedName()] })
}
