// Package sample makes up projects, and edits them at random, for the tests of the index.
package sample

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Project is a folder of Go, Python and Markdown files whose functions call each other.
type Project struct {
	Root string
	// Marks holds each file's mark: a word that no other file, and no other version of it, has.
	Marks map[string]string

	t      testing.TB
	random *rand.Rand
	serial int
}

// New writes a project into a temporary folder.
func New(t testing.TB, seed uint64, files int) *Project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	Check(t, err)
	p := &Project{Root: root, Marks: map[string]string{}, t: t, random: rand.New(rand.NewPCG(seed, 0))}
	Write(t, root, "go.mod", "module sample\n")
	for range files {
		p.Add()
	}
	return p
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write writes a file below root, with its folders.
func Write(t testing.TB, root, name, text string) {
	t.Helper()
	name = filepath.Join(root, name)
	Check(t, os.MkdirAll(filepath.Dir(name), 0o700))
	Check(t, os.WriteFile(name, []byte(text), 0o600))
}

var words = strings.Fields("retry socket parse header cache token queue buffer flush timeout redirect cookie checksum signal")

// Words returns a few words of the project's vocabulary.
func (p *Project) Words(n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = pick(p, words)
	}
	return strings.Join(picked, " ")
}

func pick[T any](p *Project, from []T) T { return from[p.random.IntN(len(from))] }

// newMark returns consonants alone, which no stemmer changes, and always as many.
func (p *Project) newMark() string {
	p.serial++
	mark := []byte("zq")
	for n := p.serial; len(mark) < 8; n /= 10 {
		mark = append(mark, "bcfhjkmpvw"[n%10])
	}
	return string(mark)
}

func (p *Project) newName(extension string) string {
	p.serial++
	return fmt.Sprintf("%s%s%d%s", pick(p, []string{"", "a/", "a/b/", "a/b/c/", "a.b/", "d/"}), p.Words(1), p.serial, extension)
}

func (p *Project) text(name string) string {
	p.Marks[name] = p.newMark()
	head, unit := "# %s\n", "\n## %s\n\n%s %s\n"
	switch path.Ext(name) {
	case ".go":
		head, unit = "package sample\n\n// %s\nvar _ = 0\n", "\nfunc %s() {\n\t// %s\n\t%s()\n}\n"
	case ".py":
		head, unit = "%s = 0\n", "\ndef %s():\n    # %s\n    %s()\n"
	}
	text := fmt.Sprintf(head, p.Marks[name])
	function := func() string { return fmt.Sprintf("%s_%d", p.Words(1), p.random.IntN(3)) }
	for range 1 + p.random.IntN(5) {
		text += fmt.Sprintf(unit, function(), p.Words(1+p.random.IntN(9)), function())
	}
	return text
}

// Add writes a new file and returns its name.
func (p *Project) Add() string {
	name := p.newName(pick(p, []string{".go", ".go", ".go", ".py", ".md"}))
	Write(p.t, p.Root, name, p.text(name))
	return name
}

// Edit makes one change, in one of the ways that editors, git and scripts do. It returns the marks that it affects.
func (p *Project) Edit() (marks []string) {
	name := pick(p, slices.Sorted(maps.Keys(p.Marks)))
	abs, old := filepath.Join(p.Root, name), p.Marks[name]
	switch way := p.random.IntN(9); {
	case way == 0 && len(p.Marks) > 5:
		Check(p.t, os.Remove(abs))
		delete(p.Marks, name)
		return []string{old}
	case way == 1:
		p.move(name, p.newName(path.Ext(name)))
		return []string{old}
	case way == 2 && path.Dir(name) != ".":
		p.move(path.Dir(name), p.newName(""))
		return []string{old}
	case way == 3:
		return []string{p.Marks[p.Add()]}
	case way == 4: // an editor's safe save
		Write(p.t, p.Root, name+".tmp", p.text(name))
		Check(p.t, os.Rename(abs+".tmp", abs))
	case way == 5: // the same size, inode and mtime
		info, err := os.Stat(abs)
		Check(p.t, err)
		data, err := os.ReadFile(abs)
		Check(p.t, err)
		p.Marks[name] = p.newMark()
		Write(p.t, p.Root, name, strings.Replace(string(data), old, p.Marks[name], 1))
		Check(p.t, os.Chtimes(abs, time.Time{}, info.ModTime()))
	case way == 6:
		Write(p.t, p.Root, name, p.text(name))
		Check(p.t, os.Chtimes(abs, time.Time{}, time.Now().Add(time.Hour)))
	default:
		Write(p.t, p.Root, name, p.text(name))
	}
	return []string{old, p.Marks[name]}
}

// move renames a file or a folder.
func (p *Project) move(from, to string) {
	if strings.HasPrefix(to, from+"/") {
		to = path.Base(to)
	}
	Check(p.t, os.MkdirAll(filepath.Join(p.Root, path.Dir(to)), 0o700))
	Check(p.t, os.Rename(filepath.Join(p.Root, from), filepath.Join(p.Root, to)))
	for name, mark := range maps.Clone(p.Marks) {
		if name == from || strings.HasPrefix(name, from+"/") {
			delete(p.Marks, name)
			p.Marks[to+name[len(from):]] = mark
		}
	}
}

// FileOf returns the file that holds a mark, or "".
func (p *Project) FileOf(mark string) string {
	for name, its := range p.Marks {
		if its == mark {
			return name
		}
	}
	return ""
}
