package syntax

import (
	"bytes"
	"path"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/elixir"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/lua"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/scala"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Category is the broad sort of text that a language is for.
type Category uint8

// The categories of language.
const (
	Code Category = iota
	Prose
	Data
)

// language is one row of the table below. Without a grammar, the line-based reader finds its definitions.
type language struct {
	name     string
	files    string // extensions with their dot, whole file names, and interpreters after "#!", in lower case
	category Category
	dialect  *dialect
	grammar  func() *sitter.Language
	queries  string // the files in queries/ that find its definitions
	outline  outline

	compile sync.Once
	query   *query
}

var languages = []language{
	{name: "text", files: ".txt .text", category: Prose},
	{name: "go", files: ".go", dialect: &goDialect},
	{name: "python", files: ".py .pyi .pyw .bzl #!python", dialect: &pythonDialect, grammar: python.GetLanguage, queries: "python"},
	{name: "javascript", files: ".js .jsx .mjs .cjs #!node", dialect: &scriptDialect, grammar: javascript.GetLanguage, queries: "script javascript"},
	{name: "typescript", files: ".ts .mts .cts #!deno #!bun", dialect: &scriptDialect, grammar: typescript.GetLanguage, queries: "script typescript"},
	{name: "typescript", files: ".tsx", dialect: &scriptDialect, grammar: tsx.GetLanguage, queries: "script typescript"},
	{name: "rust", files: ".rs", dialect: &rustDialect, grammar: rust.GetLanguage, queries: "rust"},
	{name: "java", files: ".java", dialect: &javaDialect, grammar: java.GetLanguage, queries: "java"},
	{name: "kotlin", files: ".kt .kts", dialect: &kotlinDialect, grammar: kotlin.GetLanguage, queries: "kotlin"},
	{name: "scala", files: ".scala .sc .sbt", dialect: &kotlinDialect, grammar: scala.GetLanguage, queries: "scala"},
	{name: "c", files: ".c .h", dialect: &cDialect, grammar: c.GetLanguage, queries: "c"},
	{name: "cpp", files: ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .ipp .inl .cu .cuh", dialect: &cDialect, grammar: cpp.GetLanguage, queries: "c cpp"},
	{name: "csharp", files: ".cs .csx", dialect: &csharpDialect, grammar: csharp.GetLanguage, queries: "csharp"},
	{name: "ruby", files: ".rb .rake .gemspec .ru rakefile gemfile #!ruby", dialect: &rubyDialect, grammar: ruby.GetLanguage, queries: "ruby"},
	{name: "php", files: ".php .phtml #!php", dialect: &phpDialect, grammar: php.GetLanguage, queries: "php"},
	{name: "swift", files: ".swift", dialect: &swiftDialect, grammar: swift.GetLanguage, queries: "swift"},
	{name: "elixir", files: ".ex .exs #!elixir", dialect: &elixirDialect, grammar: elixir.GetLanguage, queries: "elixir"},
	{name: "lua", files: ".lua .rockspec #!lua #!luajit", dialect: &luaDialect, grammar: lua.GetLanguage, queries: "lua"},
	{name: "shell", files: ".sh .bash .zsh .ksh .bashrc .zshrc .profile #!sh #!bash #!zsh #!dash #!ksh", dialect: &shellDialect, grammar: bash.GetLanguage, queries: "shell"},
	{name: "shell", files: ".bats .fish #!bats #!fish", dialect: &shellDialect},
	{name: "haskell", files: ".hs .hsc .purs", dialect: &haskellDialect},
	{name: "elm", files: ".elm", dialect: &haskellDialect},
	{name: "zig", files: ".zig", dialect: &zigDialect},
	{name: "dart", files: ".dart", dialect: &dartDialect},
	{name: "groovy", files: ".groovy .gradle jenkinsfile", dialect: &dartDialect},
	{name: "objc", files: ".m .mm", dialect: &cDialect},
	{name: "solidity", files: ".sol", dialect: &dartDialect},
	{name: "protobuf", files: ".proto", dialect: &dartDialect},
	{name: "vue", files: ".vue", dialect: &scriptDialect},
	{name: "svelte", files: ".svelte", dialect: &scriptDialect},
	{name: "perl", files: ".pl .pm #!perl", dialect: &plainDialect},
	{name: "r", files: ".r #!rscript", dialect: &plainDialect},
	{name: "julia", files: ".jl", dialect: &plainDialect},
	{name: "nim", files: ".nim", dialect: &plainDialect},
	{name: "cython", files: ".pyx .pxd", dialect: &pythonDialect},
	{name: "crystal", files: ".cr", dialect: &rubyDialect},
	{name: "powershell", files: ".ps1 .psm1", dialect: &shellDialect},
	{name: "ocaml", files: ".ml .mli", dialect: &mlDialect},
	{name: "fsharp", files: ".fs .fsi .fsx", dialect: &mlDialect},
	{name: "erlang", files: ".erl .hrl", dialect: &dialect{family: haskellFamily, comment: "%", quotes: `"`}},
	{name: "lisp", files: ".clj .cljs .cljc .el .lisp .scm .rkt", dialect: &dialect{comment: ";", long: `"`, inWords: "-?!*"}},
	{name: "sql", files: ".sql", dialect: &dialect{comment: "--", open: "/*", close: "*/", quotes: `'`, textOnly: true}, outline: sqlOutline},
	{name: "assembly", files: ".s .asm", dialect: &dialect{comment: "//", open: "/*", close: "*/", quotes: `"`, textOnly: true}, outline: assemblyOutline},
	{name: "make", files: ".mk makefile gnumakefile", dialect: &configDialect, outline: makeOutline},
	{name: "cmake", files: ".cmake cmakelists.txt", dialect: &configDialect, outline: cmakeOutline},
	{name: "markdown", files: ".md .markdown .mdx .mdc", category: Prose},
	{name: "rst", files: ".rst", category: Prose},
	{name: "asciidoc", files: ".adoc .asciidoc", category: Prose},
	{name: "html", files: ".html .htm .xhtml", category: Data},
	{name: "css", files: ".css .scss .sass .less", category: Data},
	{name: "json", files: ".json .jsonc .json5 .jsonl .ipynb", category: Data},
	{name: "yaml", files: ".yaml .yml", category: Data, dialect: &configDialect},
	{name: "toml", files: ".toml", category: Data, dialect: &configDialect},
	{name: "ini", files: ".ini .cfg .conf .properties .editorconfig", category: Data, dialect: &configDialect},
	{name: "xml", files: ".xml .xsd .svg .plist .csproj .props .targets", category: Data},
	{name: "csv", files: ".csv .tsv", category: Data},
	{name: "hcl", files: ".tf .tfvars .hcl", category: Data, dialect: &configDialect, outline: hclOutline},
	{name: "dockerfile", files: ".dockerfile dockerfile containerfile", category: Data, dialect: &configDialect},
	{name: "lock", files: ".lock .sum", category: Data},
}

// languageIndex maps each entry of files, and each name after "=", to its first row.
var languageIndex = sync.OnceValue(func() map[string]*language {
	index := map[string]*language{}
	for i := len(languages) - 1; i >= 0; i-- {
		l := &languages[i]
		for key := range strings.FieldsSeq(l.files + " =" + l.name) {
			index[key] = l
		}
	}
	index["=golang"], index["=c#"] = index["=go"], index["=csharp"]
	return index
})

// Language names the language of a file from its path alone: "text" if unknown.
func Language(path string) string { return languageOf(path).name }

// LanguageNamed returns the language that a user means by a name or an extension.
func LanguageNamed(nameOrExtension string) (string, bool) {
	word := strings.ToLower(strings.TrimLeft(nameOrExtension, "*."))
	for _, prefix := range []string{"=", ".", "#!", ""} {
		if l := languageIndex()[prefix+word]; l != nil {
			return l.name, true
		}
	}
	return "", false
}

// ClassOf tells whether a language is for code, prose or data.
func ClassOf(language string) Category {
	if l := languageIndex()["="+language]; l != nil {
		return l.category
	}
	return Prose
}

func languageOf(file string) *language {
	base := strings.ToLower(path.Base(file))
	for _, key := range []string{strings.TrimLeft(base, "=#"), path.Ext(base)} {
		if l := languageIndex()[key]; l != nil {
			return l
		}
	}
	return &languages[0]
}

// detect refines the language of the path by the text.
func detect(file string, text []byte) *language {
	l := languageOf(file)
	if l.name == "text" && bytes.HasPrefix(text, []byte("#!")) {
		first, _, _ := bytes.Cut(text[2:min(len(text), 200)], []byte("\n"))
		for word := range strings.FieldsSeq(strings.ToLower(string(first))) {
			if l := languageIndex()["#!"+strings.TrimRight(path.Base(word), "0123456789.")]; l != nil {
				return l
			}
		}
	}
	if l.name == "c" && strings.EqualFold(path.Ext(file), ".h") {
		for _, sign := range []string{"\nnamespace ", "\ntemplate <", "\ntemplate<", "\nclass ", " std::"} {
			if bytes.Contains(text, []byte(sign)) {
				return languageIndex()["=cpp"]
			}
		}
	}
	return l
}

// ModuleName is the last part of an import's or a file's path, without any
// extension: what a file and the imports that lead to it have in common.
func ModuleName(importPath string) string {
	switch ext := path.Ext(importPath); {
	case ext == importPath: // Python's ".module"
	case strings.Contains(importPath, "/") && languageIndex()[ext] != nil, ext == ".h", ext == ".hpp":
		importPath = strings.TrimSuffix(importPath, ext)
	}
	return importPath[strings.LastIndexAny(importPath, `/.:\`)+1:]
}
