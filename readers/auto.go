package readers

import (
	"path"
	"strings"

	"github.com/leanctx/lean-ctx/index/syntax"
)

// Sizes, in tokens or lines, at which auto changes its mind.
const (
	smallCodeTokens = 400
	smallDataTokens = 1000
	smallTextTokens = 2000
	signatureLines  = 100
	mapLines        = 500
	// autoTokens bounds what auto gives of a file without structure, such as a log.
	autoTokens = 4000
)

// pick chooses the mode for a caller that does not hold the file.
func pick(f *File, task, defaultTask string) Mode {
	category := f.category()
	switch {
	case isInstructions(f.Path) || !f.over(smallCodeTokens):
		return Full
	case category == syntax.Data && !f.over(smallDataTokens), category == syntax.Prose && !f.over(smallTextTokens):
		return Full
	case task != "" && f.Lines() >= signatureLines:
		return Task
	case names(task+" "+defaultTask, path.Base(f.Path)) && !f.over(4*autoTokens):
		return Full
	case category == syntax.Data, category == syntax.Prose && f.over(2*autoTokens), category == syntax.Code && f.Lines() >= mapLines:
		return Map
	case category == syntax.Code && f.Lines() >= signatureLines:
		return Signatures
	}
	return unstructured(f)
}

// unstructured chooses for a file that map and signatures would say little of.
func unstructured(f *File) Mode {
	if f.over(smallTextTokens) {
		return Aggressive
	}
	return Full
}

// isInstructions reports whether an agent is meant to obey a file, and so needs all of it.
func isInstructions(file string) bool {
	file = "/" + strings.ToLower(file)
	switch path.Base(file) {
	case "agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md", "skill.md",
		"copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules":
		return true
	}
	for _, folder := range []string{"/.claude/", "/.cursor/rules/", "/.clinerules/", "/.github/instructions/", "/.github/prompts/"} {
		if strings.Contains(file, folder) && syntax.ClassOf(syntax.Language(file)) == syntax.Prose {
			return true
		}
	}
	return false
}

// names reports whether a task holds a file's name as a word.
func names(task, name string) bool {
	for word := range strings.FieldsFuncSeq(task, func(r rune) bool { return strings.ContainsRune(" \t\n/\\:,;()[]`'\"", r) }) {
		if strings.TrimRight(word, ".?!") == name {
			return true
		}
	}
	return false
}
