package syntax

import (
	"cmp"
	"strings"
)

// readImports reads the import statements, and hides their tokens from the search for references.
func (c *code) readImports() {
	for i := 0; i < len(c.tokens); i++ {
		if !c.is(i, "w#.") {
			continue
		}
		if path := c.importCall(i); path > 0 {
			c.addImport(path, Import{Path: c.unquoted(path), Alias: "_"})
		} else if c.imports != nil && c.startsStatement(i) {
			for end := min(c.imports(c, i), len(c.tokens)); i < end; i++ {
				if c.is(i, "w.") {
					c.tokens[i].kind = ';'
				}
				if i+1 == end {
					break
				}
			}
		}
	}
}

func (c *code) addImport(at int, imp Import) {
	if imp.Path != "" {
		imp.Line = int(c.tokens[min(at, len(c.tokens)-1)].line)
		c.Imports = append(c.Imports, imp)
	}
}

// importCall returns the string token of require("x") or import("x") at token i, or 0.
func (c *code) importCall(i int) int {
	if c.kind(i) == '@' {
		i++
	}
	if c.family != scriptFamily && c.family != luaFamily && c.family != zigFamily || c.word(i) != "require" && c.word(i) != "import" {
		return 0
	}
	switch {
	case c.kind(i+1) == '(' && c.kind(i+2) == literal && c.kind(i+3) == ')':
		return i + 2
	case c.kind(i+1) == literal && c.family == luaFamily:
		return i + 1
	}
	return 0
}

// Each reader below returns the token after the import that starts at i, or 0 if none does.

// fileImport reads the imports that name a file and bring in all of it.
func (c *code) fileImport(i int) int {
	keyword, at := c.word(i), i+1
	if c.isDirective(i) {
		keyword, at = c.word(i+1), i+2
	} else if c.slice(i, i) == "." && c.family == shellFamily {
		keyword = "source"
	}
	switch keyword {
	case "include", "import", "require", "require_relative", "source", "load":
	default:
		return 0
	}
	last := c.restOfLine(i)
	path := cmp.Or(c.unquoted(at), c.unquoted(at+1))
	if c.kind(at) == '<' || c.family == shellFamily && c.kind(at) != '=' {
		path = strings.Trim(c.slice(at, last), `<>"'`)
	}
	if path == "" || len(path) > 300 {
		return 0
	}
	if keyword == "require_relative" {
		path = "./" + path
	}
	c.addImport(i, Import{Path: path, Name: Everything})
	return last + 1
}

func (c *code) pythonImport(i int) int {
	keyword, module := c.word(i), ""
	if keyword != "import" && keyword != "from" {
		return 0
	}
	last := c.restOfLine(i)
	if keyword == "from" {
		first := i + 1
		for i < last && c.word(i) != "import" {
			i++
		}
		if module = c.slice(first, i-1); c.word(i) != "import" {
			return 0
		}
	}
	for i++; i <= last && c.kind(i) != ';'; i++ {
		if !c.is(i, "w*") {
			continue
		}
		imp := Import{Path: c.slice(i, c.pathEnd(i))}
		if module != "" {
			imp = Import{Path: module, Name: imp.Path}
		}
		if i = c.pathEnd(i); c.word(i+1) == "as" {
			i += 2
			imp.Alias = c.word(i)
		}
		c.addImport(i, imp)
	}
	return i
}

// scriptImport reads JavaScript's import and export lists.
func (c *code) scriptImport(i int) int {
	keyword, first := c.word(i), i+1
	if c.word(first) == "type" && c.word(first+1) != "from" {
		first++
	}
	switch {
	case keyword == "export" && c.word(i+1) == "default":
		name := c.afterModifiers(i + 2)
		if keywordKind(c.word(name)) != Block {
			name++
		}
		c.export("default", c.word(name))
		return 0
	case keyword == "module" && c.word(i+2) == "exports" && c.kind(i+3) == '=' && c.importCall(i+4) == 0:
		name := c.afterModifiers(i + 4)
		if keywordKind(c.word(name)) != Block {
			name++
		}
		c.export("default", c.word(name))
		return 0
	case keyword == "import" && c.kind(first) == literal:
		c.addImport(i, Import{Path: c.unquoted(first), Alias: "_"})
		return first + 1
	case keyword != "import" && keyword != "export", !c.is(first, "{*") && (keyword == "export" || c.kind(first) != word):
		return 0
	}
	end := c.next(first)
	for c.is(end, ",*") || c.is(end, "{w") && (c.is(end-1, ",*") && c.word(end) != "from" || c.word(end-1) == "as") {
		end = c.next(end)
	}
	path := ""
	if c.word(end) == "from" {
		path = c.unquoted(end + 1)
	}
	inList := false
	for j := first; j < end; j++ {
		inList = inList || c.kind(j) == '{'
		if !c.is(j, "w*") || c.word(j) == "type" && c.kind(j+1) == word && c.word(j+1) != "as" && inList {
			continue
		}
		imp := Import{Path: path, Name: c.slice(j, j)}
		if c.word(j+1) == "as" {
			j += 2
			imp.Alias = c.word(j)
		}
		switch {
		case path == "":
			c.export(cmp.Or(imp.Alias, imp.Name), imp.Name)
		case imp.Name == Everything && imp.Alias != "":
			imp.Name = ""
		case !inList && imp.Name != Everything:
			imp.Name, imp.Alias = "default", imp.Name
		}
		if name := cmp.Or(imp.Alias, imp.Name); keyword == "export" && path != "" && name != Everything {
			c.export(name, name)
		}
		c.addImport(j, imp)
	}
	if path == "" {
		return end
	}
	return end + 2
}

func (c *code) export(as, name string) {
	if name != "" {
		c.Exports = c.expr(Expr{Op: Field, Name: as, X: c.expr(Expr{Op: Name, Name: name}), Y: c.Exports})
	}
}

// pathImport reads the imports that are qualified names, such as "use a::{b, c as d}"
// and "import a.b.*", and the declaration of the file's own package.
func (c *code) pathImport(i int) int {
	i = c.afterModifiers(i)
	keyword, first := c.word(i), i+1
	for w := c.word(first); (w == "static" || w == "qualified" || w == "function" || w == "const") && c.kind(first+1) == word; w = c.word(first) {
		first++
	}
	if c.kind(first) == member {
		first++
	}
	if c.kind(first) != word || c.startsLine(first) {
		return 0
	}
	last := c.pathEnd(first)
	switch family := c.family; {
	case keyword == "package" && c.word(first) != "object" && family != swiftFamily, keyword == "namespace", keyword == "module" && family == haskellFamily:
		if c.Package == "" {
			c.Package = c.slice(first, last)
		} else if keyword == "package" { // Scala's chained clauses
			c.Package += "." + c.slice(first, last)
		}
		return last + 1
	case keyword == "mod" && c.kind(last+1) == ';':
		c.addImport(i, Import{Path: "self::" + c.word(first)})
		return last + 1
	case keyword == "using" && family == csharpFamily && c.kind(last+1) == '=':
		end := c.pathEnd(last + 2)
		c.addImport(i, Import{Path: c.slice(last+2, end), Alias: c.word(first)})
		return end + 1
	case keyword == "using" && family == csharpFamily && c.kind(last+1) == ';', keyword == "import" && (family == swiftFamily || family == elixirFamily), keyword == "use" && family == elixirFamily,
		keyword == "import" && family == haskellFamily && c.word(first-1) != "qualified" && c.word(last+1) != "qualified":
		c.addImport(i, Import{Path: c.slice(first, last), Name: Everything})
		return c.restOfLine(i) + 1
	case keyword == "import", keyword == "alias" && family == elixirFamily, keyword == "use" && (family == rustFamily || family == phpFamily && c.indent(i) == 0):
		return c.importTree(first, "", 0)
	}
	return 0
}

// importTree reads one path with the alternatives in its braces, and returns the token after it.
func (c *code) importTree(i int, prefix string, depth int) int {
	last := c.pathEnd(i)
	imp := Import{Path: prefix + c.slice(i, last)}
	end := last + 1
	switch parent := strings.TrimRight(imp.Path[:len(imp.Path)-len(c.slice(last, last))], `.:\`); {
	case c.kind(end) == member && c.kind(end+1) == '{' && depth < 10:
		for j := end + 2; j < c.next(end+1)-1; j++ {
			if c.is(j, "w*") {
				j = c.importTree(j, imp.Path+c.slice(end, end), depth+1)
			}
		}
		return c.next(end + 1)
	case c.kind(end) == member && c.kind(end+1) == '*':
		imp.Name, end = Everything, end+2
	case c.kind(last) == '*' || c.word(last) == "_":
		imp = Import{Path: parent, Name: Everything}
	case c.word(last) == "self":
		imp.Path = parent
	}
	if c.word(end) == "qualified" || c.kind(end) == ',' && c.word(end+1) == "as" {
		end++
	}
	if c.word(end) == "as" || c.kind(end) == fatArrow {
		if end++; c.kind(end) == ':' {
			end++
		}
		imp.Alias = c.word(end)
		end++
	}
	c.addImport(i, imp)
	return end
}
