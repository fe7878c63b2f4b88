package graph

import (
	"go/ast"
	"go/parser"
	"slices"
	"strings"
)

// signature holds a Go method's types, each as the words in it without their packages.
type signature struct {
	parameters, results [][]string
	loose               bool // generic
}

func (g *Graph) signature(method Def) signature {
	return g.signatures.get(&g.evaluation, method, func() signature {
		receiver, rest, _ := strings.Cut(" "+method.Signature, " "+method.Name+"(")
		source := "func(" + rest
		parsed, err := parser.ParseExpr(source)
		f, ok := parsed.(*ast.FuncType)
		if !ok || err != nil {
			return signature{}
		}
		if method.Parent >= 0 {
			receiver = method.Outer().Signature
		}
		return signature{typeWords(source, f.Params), typeWords(source, f.Results), strings.Contains(receiver, "[")}
	})
}

var typeMarks = strings.NewReplacer("...", " … ", "*", " * ", "[", " [ ", "]", " ] ", ",", " ")

func typeWords(source string, fields *ast.FieldList) (all [][]string) {
	for i := 0; fields != nil && i < len(fields.List); i++ {
		field := fields.List[i]
		text := strings.ReplaceAll(source[field.Type.Pos()-1:field.Type.End()-1], "interface{}", "any")
		words := strings.Fields(typeMarks.Replace(text))
		for i, word := range words {
			words[i] = lastSegment(word)
		}
		if strings.Contains(text, "(") { // a function's parameter names would differ
			words = []string{"func"}
		}
		all = append(all, slices.Repeat([][]string{words}, max(1, len(field.Names)))...)
	}
	return all
}

// fits reports whether a Go method has the signature of an interface's, as far as the types' names tell.
func (g *Graph) fits(method, wanted Def) bool {
	if !wanted.Exported && method.File.dir != wanted.File.dir {
		return false
	}
	a, b := g.signature(method), g.signature(wanted)
	alike := func(x, y []string) bool {
		return a.loose || b.loose || slices.Equal(x, y) || slices.ContainsFunc(slices.Concat(x, y), g.isAlias)
	}
	return slices.EqualFunc(a.parameters, b.parameters, alike) && slices.EqualFunc(a.results, b.results, alike)
}

// mayPromote reports whether a type from outside the project may supply an interface's method, as in "net.Conn.Close".
func mayPromote(member string, wanted Def) bool {
	if member == "" { // of the language's own types, only error has a method
		return wanted.Name == "Error"
	}
	if strings.HasPrefix(member, "sync.") {
		return strings.HasSuffix(strings.ToLower(wanted.Name), "lock")
	}
	return wanted.Exported
}

func (g *Graph) isAlias(name string) bool {
	return slices.ContainsFunc(g.named(name, goFamily), func(d Def) bool { return strings.HasPrefix(d.Signature, "type "+name+" = ") })
}

// standardMethods returns the methods of the standard library's interface in a name such as "io.Closer.Close".
func standardMethods(name string) []string {
	typ := name[:max(0, strings.LastIndexByte(name, '.'))]
	switch typ {
	case "io.Reader", "io.Writer", "io.Closer", "io.Seeker", "io.ReadWriter", "io.ReadCloser", "io.WriteCloser", "io.ReadSeeker", "io.ReadWriteCloser", "io.ReadSeekCloser":
		return slices.DeleteFunc([]string{"Read", "Write", "Seek", "Close"}, func(method string) bool { return !strings.Contains(typ, method) })
	case "fmt.Stringer":
		return []string{"String"}
	case "net/http.Handler":
		return []string{"ServeHTTP"}
	case "net/http.RoundTripper":
		return []string{"RoundTrip"}
	case "net/http.ResponseWriter":
		return []string{"Header", "Write", "WriteHeader"}
	case "net.Conn":
		return []string{"Read", "Write", "Close", "LocalAddr", "SetDeadline"}
	case "net.Listener":
		return []string{"Accept", "Close", "Addr"}
	}
	return nil
}

// standardShapes counts the parameters and results of the commonest of those methods.
var standardShapes = map[string][2]int{"Read": {1, 2}, "Write": {1, 2}, "Seek": {2, 2}, "Close": {0, 1}, "String": {0, 1}, "ServeHTTP": {2, 0}}

func (g *Graph) implementsStandard(method Def, called string) bool {
	wanted, owner := standardMethods(called), g.self(method)
	return wanted != nil && !slices.ContainsFunc(wanted, func(name string) bool {
		has := g.member(method.File, owner, name)
		if has.form != defined || has.held {
			return true
		}
		s := g.signature(has.defs[0])
		shape, checked := standardShapes[name]
		return checked && shape != [2]int{len(s.parameters), len(s.results)}
	})
}
