package walk

import (
	"os"
	"path"
	"slices"
)

// A scope holds the ignore rules in force in one folder. As in ripgrep, .ignore
// files come before all of git's, and git's stop at a nested repository.
type scope struct {
	dotIgnore   *ruleSet
	git         *ruleSet    // .gitignore files, deepest first; then info/exclude; then the global file
	repo        *repository // nil outside one
	trackedOnly bool        // below a folder that git ignores
}

// A mark is a name in a folder that changes how the folder is treated.
type mark uint8

const (
	hasGit mark = 1 << iota
	hasGitignore
	hasDotIgnore
	hasEnvironment
)

func marksOf(entries []entry, nameAt int) (marks mark) {
	for _, e := range entries {
		switch name := e.path[nameAt:]; {
		case name == ".git":
			marks |= hasGit
		case name == ".gitignore" && e.kind == kindFile: // git does not follow a link here
			marks |= hasGitignore
		case name == ".ignore":
			marks |= hasDotIgnore
		case name == "pyvenv.cfg" || name == "conda-meta":
			marks |= hasEnvironment
		}
	}
	return marks
}

// enter adds the rules that dir itself brings.
func (s scope) enter(dir string, marks mark) scope {
	if marks&hasGit != 0 {
		s.repo = openRepository(dir)
		s.git, s.trackedOnly = s.repo.baseRules(), false
	}
	if marks&hasGitignore != 0 {
		s.git = s.git.push(dir+".gitignore", dir, s.repo != nil && s.repo.ignoreCase)
	}
	if marks&hasDotIgnore != 0 {
		s.dotIgnore = s.dotIgnore.push(dir+".ignore", dir, false)
	}
	return s
}

// scopeAbove gathers the rules that root inherits, and names the files that were looked for.
func scopeAbove(root string) (s scope, sources []string) {
	var parents []string // nearest first
	for dir := root; dir != "/"; {
		dir = withSlash(path.Dir(dir[:len(dir)-1]))
		parents = append(parents, dir)
	}
	// gitFrom counts the parents whose .gitignore applies. Outside a repository that is
	// those below the home folder, where one often says "*" for a repository of dotfiles.
	gitFrom, inRepository := 0, exists(root+".git")
	if !inRepository {
		gitFrom = slices.IndexFunc(parents, func(dir string) bool { return exists(dir + ".git") }) + 1
		inRepository = gitFrom > 0
	}
	if !inRepository {
		home, _ := os.UserHomeDir()
		if gitFrom = slices.Index(parents, withSlash(home)); gitFrom < 0 {
			gitFrom = len(parents)
		}
		config := readConfig("", "")
		s.git = s.git.push(config.excludesFile, root, false)
		sources = append(config.sources, config.excludesFile)
	}
	for i, dir := range slices.Backward(parents) {
		marks := hasDotIgnore
		sources = append(sources, dir+".ignore")
		if i < gitFrom {
			marks |= hasGitignore
			sources = append(sources, dir+".gitignore")
		}
		if inRepository && i == gitFrom-1 {
			marks |= hasGit
		}
		s = s.enter(dir, marks)
	}
	return s, sources
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// RuleFiles names the files, present or not, that a walk of root depends on and
// does not list: the parents' ignore files, git's excludes, settings and index.
func RuleFiles(root string) []string {
	root, err := realPath(root)
	if err != nil {
		return nil
	}
	root = withSlash(root)
	s, files := scopeAbove(root)
	if exists(root + ".git") {
		s.repo = openRepository(root)
	}
	if s.repo != nil {
		files = append(files, s.repo.sources...)
		files = append(files, s.repo.excludesFile, s.repo.infoExclude(), s.repo.indexFile())
	}
	return slices.DeleteFunc(files, func(name string) bool { return name == "" })
}

// IsRuleFile reports whether a change to this path can change the verdict on the rest of its folder.
func IsRuleFile(rel string) bool {
	return marksOf([]entry{{path: path.Base(rel)}}, 0) != 0
}
