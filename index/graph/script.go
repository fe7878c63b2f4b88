package graph

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// scriptExport finds what a JavaScript or TypeScript file exports under a name.
func (g *Graph) scriptExport(f *File, name string) value {
	top := f.Def(-1)
	return g.members.get(&g.evaluation, qualified{top, name}, func() value {
		if assigned := keep(f.named("exports"), Def.topLevel); assigned != nil && name == "default" { // module.exports = function () {}
			return valueOf(assigned)
		}
		var whole value
		for export := range f.list(f.Exports) {
			switch export.Name {
			case name:
				return g.eval(top.at(export.X))
			case "default":
				whole = g.eval(top.at(export.X))
			}
		}
		if own := keep(f.named(name), func(d Def) bool { return d.topLevel() && (d.Exported || strings.HasSuffix(f.Path, ".d.ts")) }); own != nil {
			return valueOf(own)
		}
		if name == "default" { // a CommonJS module is its own default
			return fileModule(f)
		}
		if v := g.wildcard(f, name); v.inProject() {
			return v
		}
		if f.Language == "javascript" && whole.inProject() { // module.exports = object
			return g.member(f, whole, name)
		}
		return valueOf(keep(f.named(name), func(d Def) bool { return d.Parent < 0 && d.Kind == syntax.Method && d.Owner == "" })) // module.exports = { name() {} }
	})
}

// scriptFile resolves a module specifier, or returns "".
func (t *tree) scriptFile(from *File, spec string) string {
	if strings.HasPrefix(spec, ".") {
		return t.scriptAt(path.Join(from.dir, spec))
	}
	for dir := range upward(from.dir) {
		config := t.tsconfig(t.firstFile(path.Join(dir, "tsconfig.json"), path.Join(dir, "jsconfig.json")))
		if file := t.firstScript(cmp.Or(config.baseURL, config.pathsDir), substitute(config.paths, spec)); file != "" {
			return file
		}
		if file := t.scriptAt(path.Join(config.baseURL, spec)); config.baseURL != "" && file != "" {
			return file
		}
	}
	return t.inWorkspace(from, spec)
}

func (t *tree) scriptAt(p string) string {
	stem := p
	for _, ext := range []string{".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"} {
		stem = strings.TrimSuffix(stem, ext)
	}
	if ext := path.Ext(p); ext != ".js" && t.Has(p) || ext == ".js" && t.Has(p) && !t.Has(stem+".ts") {
		return p
	}
	for _, base := range []string{stem, path.Join(p, "index")} {
		for _, ext := range []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte"} {
			if t.Has(base + ext) {
				return base + ext
			}
		}
	}
	return ""
}

func (t *tree) firstScript(dir string, targets []string) string {
	for _, target := range targets {
		if file := t.scriptAt(path.Join(dir, target)); file != "" {
			return file
		}
	}
	return ""
}

// substitute applies the most specific of some patterns, each with at most one "*".
func substitute(patterns map[string]any, spec string) (targets []string) {
	if exact, ok := patterns[spec]; ok {
		return leaves(exact)
	}
	longest := -1
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(spec, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); wild && starts && ends && len(prefix) > longest {
			longest, targets = len(prefix), leaves(patterns[pattern])
			for i := range targets {
				targets[i] = strings.ReplaceAll(targets[i], "*", middle)
			}
		}
	}
	return targets
}

// leaves lists the strings in a JSON value, such as the files under an export's conditions.
func leaves(v any) (found []string) {
	switch v := v.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			found = append(found, leaves(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			found = append(found, leaves(v[key])...)
		}
	}
	return found
}

// readJSON leaves out what it cannot read: a broken manifest only resolves fewer imports.
func (t *tree) readJSON(file string, into any) {
	if text, err := t.Text(file); err == nil {
		if text, err = hujson.Standardize(text); err == nil {
			_ = json.Unmarshal(text, into)
		}
	}
}

// tsconfig holds the options that resolve imports, with folders relative to the root.
type tsconfig struct {
	baseURL, pathsDir string
	paths             map[string]any
}

func (t *tree) tsconfig(file string) *tsconfig {
	if config := t.tsconfigs[file]; config != nil {
		return config
	}
	if t.tsconfigs == nil {
		t.tsconfigs = map[string]*tsconfig{}
	}
	config := &tsconfig{}
	t.readTSConfig(file, config, map[string]bool{"": true})
	t.tsconfigs[file] = config
	return config
}

func (t *tree) readTSConfig(file string, config *tsconfig, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	var raw struct {
		Extends, References any
		CompilerOptions     struct {
			BaseURL *string
			Paths   map[string]any
		}
	}
	t.readJSON(file, &raw)
	dir := path.Dir(file)
	// A config that only lists its references, as Vite's does, keeps its options in them.
	for _, base := range append(leaves(raw.References), leaves(raw.Extends)...) {
		t.readTSConfig(t.firstFile(path.Join(dir, base), path.Join(dir, base+".json")), config, seen)
	}
	if options := raw.CompilerOptions; options.BaseURL != nil {
		config.baseURL = path.Join(dir, *options.BaseURL)
	}
	if paths := raw.CompilerOptions.Paths; paths != nil {
		config.paths, config.pathsDir = paths, dir
	}
}

// npmPackage is one of the project's package.json files.
type npmPackage struct {
	dir                               string
	Name, Source, Module, Main, Types string
	Exports                           any
	Imports                           map[string]any
}

// inWorkspace resolves an import of one of the project's own packages, to its source rather than its build.
func (t *tree) inWorkspace(from *File, spec string) string {
	if t.packages == nil {
		t.packages = map[string]*npmPackage{}
		for _, manifest := range t.withBase("package.json") {
			p := &npmPackage{dir: path.Dir(manifest)}
			t.readJSON(manifest, p)
			if t.packages[manifest] = p; p.Name != "" && t.packages[p.Name] == nil {
				t.packages[p.Name] = p
			}
		}
	}
	for dir := range upward(from.dir) {
		if p := t.packages[path.Join(dir, "package.json")]; p != nil && strings.HasPrefix(spec, "#") {
			return t.firstScript(p.dir, sources(substitute(p.Imports, spec)))
		}
	}
	for name := range upward(spec) {
		if p := t.packages[name]; p != nil {
			sub := "." + spec[min(len(name), len(spec)):]
			exports, _ := p.Exports.(map[string]any)
			targets := substitute(exports, sub)
			if sub == "." && targets == nil {
				targets = append(leaves(p.Exports), p.Source, p.Module, p.Main, p.Types)
			}
			return t.firstScript(p.dir, append(sources(targets), path.Join("src", sub), sub))
		}
	}
	return ""
}

// sources puts the likely source before each built file: src/a.js before dist/a.js.
func sources(targets []string) (all []string) {
	for _, target := range targets {
		if _, rest, ok := strings.Cut(path.Clean(target), "/"); ok {
			all = append(all, path.Join("src", rest))
		}
		if target != "" {
			all = append(all, target)
		}
	}
	return all
}
