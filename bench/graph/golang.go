package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/graph"
)

type line struct {
	file   string
	number int
}

// function is named by folder and Type.Method, as a user would ask for it.
type function struct{ dir, name string }

type call struct {
	line
	function
}

// goTruth is what go/types knows of the files that build here, tests included.
type goTruth struct {
	root    string
	files   map[string]bool
	static  map[call]bool
	dynamic map[line][]dynamicCall
	// methods holds the method set of each function's receiver. Test variants of a package
	// have types of their own, so these are compared as text.
	methods map[function]map[string]bool
}

type dynamicCall struct {
	name   string
	wanted map[string]bool
}

func loadGo(root string) (*goTruth, error) {
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax, Dir: root, Tests: true,
		ParseFile: func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
			file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
			if err == nil && !strings.HasPrefix(name, root+"/") { // only the declarations of dependencies matter
				for _, decl := range file.Decls {
					if f, ok := decl.(*ast.FuncDecl); ok {
						f.Body = nil
					}
				}
			}
			return file, err
		},
	}, "./...")
	t := &goTruth{root, map[string]bool{}, map[call]bool{}, map[line][]dynamicCall{}, map[function]map[string]bool{}}
	for _, p := range loaded {
		if len(p.Errors) > 0 && !strings.HasSuffix(p.ID, ".test") { // the generated mains have lost their bodies
			return nil, fmt.Errorf("%s does not build: %w", p.ID, p.Errors[0])
		}
		for _, file := range p.Syntax {
			if at, ok := t.line(p, file.Pos()); ok {
				t.files[at.file] = true
				ast.Inspect(file, func(n ast.Node) bool { t.visit(p, n); return true })
			}
		}
	}
	return t, err
}

func (t *goTruth) line(p *packages.Package, pos token.Pos) (line, bool) {
	at := p.Fset.PositionFor(pos, false)
	file, ok := strings.CutPrefix(filepath.ToSlash(at.Filename), t.root+"/")
	return line{file, at.Line}, ok
}

func (t *goTruth) function(p *packages.Package, f *types.Func) (function, bool) {
	at, ok := t.line(p, f.Pos())
	name := f.Name()
	if named := receiver(f); named != nil {
		name = named.Obj().Name() + "." + name
	}
	return function{path.Dir(at.file), name}, ok
}

func receiver(f *types.Func) *types.Named {
	if f.Signature().Recv() == nil {
		return nil
	}
	typ := types.Unalias(f.Signature().Recv().Type())
	if pointer, ok := typ.(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	named, _ := types.Unalias(typ).(*types.Named)
	return named
}

func (t *goTruth) visit(p *packages.Package, n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if f, ok := p.TypesInfo.Defs[n.Name].(*types.Func); ok && receiver(f) != nil {
			key, _ := t.function(p, f)
			t.methods[key] = methodSet(types.NewPointer(receiver(f)))
		}
	case *ast.CallExpr:
		f, ok := typeutil.Callee(p.TypesInfo, n).(*types.Func)
		if !ok {
			return
		}
		pos := n.Fun.Pos()
		ast.Inspect(n.Fun, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && id.Name == f.Name() {
				pos = id.Pos()
			}
			return true
		})
		at, _ := t.line(p, pos)
		if recv := f.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
			t.dynamic[at] = append(t.dynamic[at], dynamicCall{f.Name(), methodSet(recv.Type())})
		} else if callee, ok := t.function(p, f); ok {
			t.static[call{at, callee}] = true
		}
	}
}

func methodSet(typ types.Type) map[string]bool {
	set := map[string]bool{}
	for selection := range types.NewMethodSet(typ).Methods() {
		text, signature := selection.Obj().Name(), selection.Type().(*types.Signature)
		for _, list := range []*types.Tuple{signature.Params(), signature.Results()} {
			text += ";"
			for v := range list.Variables() {
				text += strings.ReplaceAll(types.Unalias(v.Type()).String(), "interface{}", "any") + ","
			}
		}
		set[text] = true
	}
	return set
}

// throughInterface reports whether the line calls the method through an interface that its type implements.
func (t *goTruth) throughInterface(c call, name string) bool {
	for _, d := range t.dynamic[c.line] {
		implements := d.name == name
		for method := range d.wanted {
			implements = implements && t.methods[c.function][method]
		}
		if implements {
			return true
		}
	}
	return false
}

// compareGo asks for the callers of every function and method.
func compareGo(s *index.Snapshot) error {
	t, err := loadGo(s.Root())
	if err != nil {
		return err
	}
	g, ours := graph.Of(s), map[call]graph.Edge{}
	for file := range t.files {
		f := g.File(file)
		for i := 0; f != nil && i < len(f.Symbols); i++ {
			if d := f.Def(i); d.Kind.Callable() && d.Parent < 0 {
				for _, e := range g.To(d, graph.ByName) {
					c := call{line{e.From.File.Path, e.Line}, function{path.Dir(file), d.QualifiedName()}}
					if before, ok := ours[c]; e.Call && t.files[c.file] && (!ok || e.Certainty < before.Certainty) {
						ours[c] = e
					}
				}
			}
		}
	}
	sure, all := tally{truth: len(t.static)}, tally{truth: len(t.static)}
	for c, e := range ours {
		counted := []*tally{&all}
		if e.Certainty == graph.Sure {
			counted = append(counted, &sure)
		} else if !t.static[c] && t.throughInterface(c, e.To.Name) {
			continue
		}
		for _, count := range counted {
			if t.static[c] {
				count.right, count.found = count.right+1, count.found+1
			} else {
				count.wrong++
			}
		}
		if !t.static[c] {
			explain([...]string{"wrong", "wrong-dispatch", "wrong-name"}[e.Certainty], c.file, c.number, c.name)
		}
	}
	for c := range t.static {
		if e, ok := ours[c]; !ok {
			explain("missing", c.file, c.number, c.name)
		} else if e.Certainty != graph.Sure {
			explain("unsure", c.file, c.number, c.name)
		}
	}
	sure.print(s.Root(), "sure")
	all.print(s.Root(), "with possible")
	return nil
}
