package grep

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/index/walk"
)

// Each line has a type's names, then its globs. The names are ripgrep's.
const types = `
asm: *.{asm,s,S}
c: *.[chH] *.[chH].in
clojure: *.clj *.clj[csx]
cmake: *.cmake CMakeLists.txt
config: *.{cfg,conf,config,ini}
cpp: *.{[ChH],[ch]pp,[ch]xx,cc,hh}{,.in} *.inl
cs csharp: *.cs
css: *.{css,scss}
csv: *.csv
dart: *.dart
docker: *Dockerfile*
elixir: *.{ex,exs,eex,heex}
erlang: *.[eh]rl
go: *.go
gradle: *.gradle{,.kts}
graphql: *.graphql{,s}
groovy: *.{groovy,gradle}
h: *.{h,hh,hpp}
haskell: *.{hs,lhs,hsc}
html: *.{htm,html,ejs}
java: *.{java,jsp,jspx,properties}
js javascript: *.{js,jsx,cjs,mjs,vue}
json: *.json composer.lock
jsonl: *.jsonl
julia: *.jl
kotlin: *.{kt,kts}
lua: *.lua
make: {[Mm],GNUm}akefile{,.am,.in} *.{mk,mak}
md markdown: *.{md,mdx,markdown,mdown,mkdn}
nix: *.nix
objc: *.[hm]
ocaml: *.ml *.ml[ily]
perl: *.{pl,PL,pm,t}
php: *.php *.php[3-8] *.phtml
protobuf: *.proto
py python: *.{py,pyi}
r: *.{r,R,Rmd,Rnw}
rst: *.rst
ruby: *.{rb,rbw,gemspec} Gemfile Rakefile config.ru .irbrc
rust: *.rs
sass: *.s[ac]ss
scala: *.{scala,sbt}
sh: *.{,ba,c,tc,k,z}sh *.{ba,c,k,z}shrc {,.}{bash_login,bash_logout,bash_profile,bashrc,profile,zprofile,zshenv,zshrc}
sql: *.{sql,psql}
svelte: *.svelte
swift: *.swift
tf: *.tf
toml: *.toml Cargo.lock
ts typescript: *.{ts,tsx,cts,mts}
txt: *.txt
vue: *.vue
xml: *.{xml,xml.dist,xsd,xsl,xslt,dtd,xhtml}
yaml: *.{yaml,yml}
zig: *.zig
`

// A Selector chooses files as ripgrep's -g, -t and -T do.
type Selector struct {
	globs, types *walk.Globs
}

// NewSelector fails on a malformed glob or an unknown type.
func NewSelector(globs, wanted, unwanted []string) (s *Selector, err error) {
	s = &Selector{}
	if s.globs, err = walk.NewGlobs(globs); err != nil {
		return nil, err
	}
	s.types, err = typeRules(wanted, unwanted)
	return s, err
}

// Override returns walk.Options.Override for a folder whose paths are printed after prefix.
// Globs are relative to the current folder, and prevail over ignore files and types.
func (s *Selector) Override(prefix string) func(rel string, isDir bool) walk.Verdict {
	if cwd, err := os.Getwd(); err == nil {
		prefix = strings.TrimPrefix(prefix, cwd+"/")
	}
	prefix = strings.TrimPrefix(prefix, "./")
	return func(rel string, isDir bool) walk.Verdict {
		verdict := s.globs.Match(prefix+rel, isDir)
		if verdict == walk.Undecided && !isDir && s.types.Match(rel, false) == walk.Exclude {
			return walk.Exclude
		}
		return verdict
	}
}

func typeRules(wanted, unwanted []string) (*walk.Globs, error) {
	var globs []string
	for i, name := range slices.Concat(wanted, unwanted) {
		found, err := typeGlobs(name)
		if err != nil {
			return nil, err
		}
		for _, glob := range found {
			if i >= len(wanted) {
				glob = "!" + glob
			}
			globs = append(globs, glob)
		}
	}
	return walk.NewGlobs(globs)
}

func typeGlobs(wanted string) ([]string, error) {
	var known []string
	for line := range strings.Lines(types) {
		names, globs, _ := strings.Cut(line, ":")
		for name := range strings.FieldsSeq(names) {
			if known = append(known, name); strings.EqualFold(name, wanted) {
				return strings.Fields(globs), nil
			}
		}
	}
	return nil, fmt.Errorf("unknown file type %q: use a glob, or one of %s", wanted, strings.Join(known, ", "))
}
