package syntax

import (
	"bytes"
	"path"
	"strings"
	"sync"
)

// Category is the broad sort of text that a language is for.
type Category uint8

// The categories of language.
const (
	Code Category = iota
	Prose
	Data
)

// language is one row of the table below.
type language struct {
	name     string
	files    string // extensions with their dot, whole file names, and interpreters after "#!", in lower case
	category Category
	lexicon  *lexicon
}

var languages = []language{
	{name: "text", files: ".txt .text", category: Prose},
	{name: "go", files: ".go", lexicon: &goLexicon},
	{name: "python", files: ".py .pyi .pyw .bzl #!python", lexicon: &pythonLexicon},
	{name: "javascript", files: ".js .jsx .mjs .cjs #!node", lexicon: &scriptLexicon},
	{name: "typescript", files: ".ts .mts .cts #!deno #!bun", lexicon: &scriptLexicon},
	{name: "typescript", files: ".tsx", lexicon: &scriptLexicon},
	{name: "rust", files: ".rs", lexicon: &cLexicon},
	{name: "java", files: ".java", lexicon: &cLexicon},
	{name: "kotlin", files: ".kt .kts", lexicon: &cLexicon},
	{name: "scala", files: ".scala .sc .sbt", lexicon: &cLexicon},
	{name: "c", files: ".c .h", lexicon: &cLexicon},
	{name: "cpp", files: ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .ipp .inl .cu .cuh", lexicon: &cLexicon},
	{name: "csharp", files: ".cs .csx", lexicon: &cLexicon},
	{name: "ruby", files: ".rb .rake .gemspec .ru rakefile gemfile #!ruby", lexicon: &hashLexicon},
	{name: "php", files: ".php .phtml #!php", lexicon: &scriptLexicon},
	{name: "swift", files: ".swift", lexicon: &cLexicon},
	{name: "elixir", files: ".ex .exs #!elixir", lexicon: &pythonLexicon},
	{name: "lua", files: ".lua .rockspec #!lua #!luajit", lexicon: &luaLexicon},
	{name: "shell", files: ".sh .bash .zsh .ksh .bashrc .zshrc .profile #!sh #!bash #!zsh #!dash #!ksh", lexicon: &hashLexicon},
	{name: "shell", files: ".bats .fish #!bats #!fish", lexicon: &hashLexicon},
	{name: "haskell", files: ".hs .hsc .purs", lexicon: &haskellLexicon},
	{name: "elm", files: ".elm", lexicon: &haskellLexicon},
	{name: "zig", files: ".zig", lexicon: &zigLexicon},
	{name: "dart", files: ".dart", lexicon: &scriptLexicon},
	{name: "groovy", files: ".groovy .gradle jenkinsfile", lexicon: &scriptLexicon},
	{name: "objc", files: ".m .mm", lexicon: &cLexicon},
	{name: "solidity", files: ".sol", lexicon: &cLexicon},
	{name: "protobuf", files: ".proto", lexicon: &cLexicon},
	{name: "vue", files: ".vue", lexicon: &scriptLexicon},
	{name: "svelte", files: ".svelte", lexicon: &scriptLexicon},
	{name: "perl", files: ".pl .pm #!perl", lexicon: &hashLexicon},
	{name: "r", files: ".r #!rscript", lexicon: &hashLexicon},
	{name: "julia", files: ".jl", lexicon: &pythonLexicon},
	{name: "nim", files: ".nim", lexicon: &pythonLexicon},
	{name: "cython", files: ".pyx .pxd", lexicon: &pythonLexicon},
	{name: "crystal", files: ".cr", lexicon: &hashLexicon},
	{name: "powershell", files: ".ps1 .psm1", lexicon: &hashLexicon},
	{name: "ocaml", files: ".ml .mli", lexicon: &mlLexicon},
	{name: "fsharp", files: ".fs .fsi .fsx", lexicon: &mlLexicon},
	{name: "erlang", files: ".erl .hrl", lexicon: &lexicon{line: "%", quotes: `"`}},
	{name: "lisp", files: ".clj .cljs .cljc .el .lisp .scm .rkt", lexicon: &lexicon{line: ";", long: `"`}},
	{name: "sql", files: ".sql", lexicon: &lexicon{line: "--", open: "/*", close: "*/", quotes: `'`}},
	{name: "assembly", files: ".s .asm", lexicon: &cLexicon},
	{name: "make", files: ".mk makefile gnumakefile", lexicon: &hashLexicon},
	{name: "cmake", files: ".cmake cmakelists.txt", lexicon: &hashLexicon},
	{name: "markdown", files: ".md .markdown .mdx .mdc", category: Prose},
	{name: "rst", files: ".rst", category: Prose},
	{name: "asciidoc", files: ".adoc .asciidoc", category: Prose},
	{name: "html", files: ".html .htm .xhtml", category: Data},
	{name: "css", files: ".css .scss .sass .less", category: Data},
	{name: "json", files: ".json .jsonc .json5 .jsonl .ipynb", category: Data},
	{name: "yaml", files: ".yaml .yml", category: Data, lexicon: &hashLexicon},
	{name: "toml", files: ".toml", category: Data, lexicon: &pythonLexicon},
	{name: "ini", files: ".ini .cfg .conf .properties .editorconfig", category: Data, lexicon: &hashLexicon},
	{name: "xml", files: ".xml .xsd .svg .plist .csproj .props .targets", category: Data},
	{name: "csv", files: ".csv .tsv", category: Data},
	{name: "hcl", files: ".tf .tfvars .hcl", category: Data, lexicon: &hashLexicon},
	{name: "dockerfile", files: ".dockerfile dockerfile containerfile", category: Data, lexicon: &hashLexicon},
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
