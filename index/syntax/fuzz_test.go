package syntax

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// FuzzParse covers the scanner, the line-based reader and the search for references, without Parse's safety net.
func FuzzParse(f *testing.F) {
	eachCase(f, func(source txtar.File, _ *[]byte) { f.Add(source.Name, source.Data) })
	f.Fuzz(func(t *testing.T, path string, text []byte) {
		checkFile(t, parse(detect(path, text), text), text)
	})
}

func FuzzDecode(f *testing.F) {
	eachCase(f, func(source txtar.File, _ *[]byte) { f.Add(Parse(source.Name, source.Data).Encode(nil)) })
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Decode(data)
		if err != nil {
			return
		}
		_ = slices.Collect(file.UsedNames()) // panics if an index is out of range
		if _, err := Decode(file.Encode(nil)); err != nil {
			t.Errorf("a decoded file does not encode: %v", err)
		}
	})
}

// Files are indexed while they are half written.
func TestHalfEditedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	eachCase(t, func(source txtar.File, _ *[]byte) {
		for range 25 {
			at := func() int { return random.IntN(len(source.Data)) }
			from := at()
			text := slices.Concat(source.Data[:at()], source.Data[from:min(from+at(), len(source.Data))])
			if !t.Run(source.Name, func(t *testing.T) { checkFile(t, parse(detect(source.Name, text), text), text) }) {
				t.Fatalf("%q", text)
			}
		}
	})
}

func extremeFiles() map[string]string {
	const depth = 50_000
	nest := func(open, close string) string { return strings.Repeat(open, depth) + strings.Repeat(close, depth) }
	return map[string]string{
		"line.js":        strings.Repeat("function f(a){return g(a)+1};", 65_000),
		"parens.py":      "x = " + nest("(", ")"),
		"blocks.c":       "void f() " + nest("{\n", "}\n"),
		"nested.js":      nest("function f() {\n", "}\n"),
		"nested.go":      "package a\nvar x = " + nest("(", ")"),
		"nested.rs":      nest("mod a {\n", "}\n"),
		"nested.rb":      nest("def f\n", "end\n"),
		"assigned.js":    strings.Repeat("a =\n", depth) + "0",
		"nested.ex":      nest("if a do\n", "end\n"),
		"nested.lua":     nest("function f()\n", "end\n"),
		"nested.sh":      nest("if a; then\n", "fi\n"),
		"unclosed.cpp":   strings.Repeat("class a : b\n", depth),
		"modifiers.java": strings.Repeat("public\n", depth),
		"path.rs":        strings.Repeat("a::\n", depth),
		"headings.md":    strings.Repeat("# a\n", depth),
		"holes.ts":       nest("`${", "}`"),
		"generics.kt":    "val x: " + nest("List<", ">"),
		"chain.php":      "<?php $a" + strings.Repeat("->b()", depth),
	}
}

func TestExtremeFilesTakeLittleMemory(t *testing.T) {
	for name, text := range extremeFiles() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f := parse(languageOf(name), []byte(text))
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 150 || len(f.Chunks) == 0 {
			t.Errorf("%s: %d MB allocated, %d chunks", name, used, len(f.Chunks))
		}
	}
}

func BenchmarkExtremeFiles(b *testing.B) {
	for name, text := range extremeFiles() {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse(name, []byte(text))
			}
		})
	}
}
