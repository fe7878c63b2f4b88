package walk

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// isolate gives the test an empty home, and returns an empty folder in it.
func isolate(t *testing.T) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home+"/.config")
	t.Setenv("GIT_CONFIG_GLOBAL", home+"/.gitconfig")
	t.Setenv("GIT_CONFIG_SYSTEM", os.DevNull)
	write(t, home, map[string]string{".gitconfig": "[user]\nname = test\nemail = test@example.com\n"})
	check(t, os.Mkdir(home+"/project", 0o755))
	return home + "/project"
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(root, name)
		check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		check(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func list(t *testing.T, root string, opts Options) (paths []string) {
	t.Helper()
	listing, err := List(t.Context(), root, opts)
	check(t, err)
	for _, f := range listing.Files {
		paths = append(paths, f.Path)
	}
	slices.Sort(paths)
	return paths
}

func gitList(t *testing.T, root string) []string {
	t.Helper()
	paths := strings.FieldsFunc(git(t, root, "ls-files", "-zco", "--exclude-standard"), func(r rune) bool { return r == 0 })
	slices.Sort(paths)
	return paths
}

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func randomRules(r *rand.Rand) string {
	text := pick(r, "", "", "\ufeff")
	for range r.IntN(6) {
		text += pick(r, "", "", "", "!", "!", "/", "!/", "**/", "#")
		for n := r.IntN(5) / 2; n >= 0; n-- {
			text += pick(r, "a", "b", "ab", "A", "d1", "*", "*", "**", "***", "?", "??", "*.go", "a*", "*b*", "*.*", "[ab]", "[!a]*", "[^a-c]?",
				"*[[:digit:]]", "[[:upper:][:punct:]]*", "[]a]", "[a-]", "[a", "[[:nope:]]", `\#x`, `\!y`, `s\ `, "s ", `\[z]`, `a\`, "é*", "{a,b}", "[a/b]")
			if n > 0 {
				text += "/"
			}
		}
		text += pick(r, "", "", "", "/", " ") + pick(r, "\n", "\n", "\r\n")
	}
	return text
}

func TestSameAsGit(t *testing.T) {
	for seed, setup := range [][]string{{"init"}, {"init", "--object-format=sha256"}, {"init"}, {"init"}} {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		root := isolate(t)
		git(t, root, setup...)
		files := map[string]string{"a/b/x.go": ""}
		for range 150 {
			dir := ""
			for range r.IntN(4) {
				dir += pick(r, "a/", "b/", "d1/", ".h/")
			}
			files[dir+pick(r, "ab", "x.go", "a.txt", "A1", "#x", "!y", "s ", "s", "[z]", "é.go", "-", "]", "{a,b}")] = ""
		}
		write(t, root, files)
		git(t, root, "add", "a/b", "*s")
		git(t, root, "add", "--intent-to-add", "*A1")
		if seed == 2 {
			git(t, root, "update-index", "--index-version", "4")
		}
		for range 60 {
			rules := map[string]string{}
			for _, name := range []string{".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude", "../.config/git/ignore"} {
				rules[name] = randomRules(r)
			}
			write(t, root, rules)
			want := gitList(t, root)
			if got := list(t, root, Options{}); !slices.Equal(got, want) {
				t.Fatalf("rules %q\n%s", rules, difference(got, want))
			}

			within := []string{"a/b", "a/b/x.go", "b/ab", "d1", "missing/x", "ab/x"}
			want = slices.DeleteFunc(want, func(p string) bool {
				return !slices.ContainsFunc(within, func(w string) bool { return p == w || strings.HasPrefix(p, w+"/") })
			})
			if got := list(t, root, Options{Within: within}); !slices.Equal(got, want) {
				t.Fatalf("within, rules %q\n%s", rules, difference(got, want))
			}
		}
	}
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	for form, rules := range map[string]string{
		"CR":                    "# built\r*.log\r\r!kept.log\rIcon?\r",
		"CR, with a line added": "# built\r*.log\r!kept.log\nIcon?\n",
		"UTF-16":                "\xff\xfe" + strings.Join(strings.Split("*.log\r\n!kept.log\r\nIcon?", ""), "\x00") + "\x00",
		"macOS's icon":          "*.log\n!kept.log\nIcon\r\r\n",
		"macOS's icon, a class": "*.log\n!kept.log\nIcon[\r]\n",
	} {
		root := isolate(t)
		write(t, root, map[string]string{".gitignore": rules, "a.log": "", "kept.log": "", "Icon\r": "", "Icon": ""})
		if got, want := list(t, root, Options{}), []string{".gitignore", "Icon", "kept.log"}; !slices.Equal(got, want) {
			t.Errorf("%s: %s", form, difference(got, want))
		}
	}
}

func TestSettingsAsGitReadsThem(t *testing.T) {
	root := isolate(t)
	git(t, root, "init")
	write(t, root, map[string]string{"a.log": "", "B.LOG": "", "../my rules": "*.log\n", "../more": "[core]\nexcludesFile = ~/my rules\n"})
	for settings, listed := range map[string]int{
		"[core]\n\texcludesfile = \"~/my rules\" # mine\n":           1,
		"[Core] ExcludesFile=~/my rules\r\nignoreCase\r\n":           0,
		"[core]\n# excludesFile = ~/my rules\n":                      2,
		"[include]\npath = more\n":                                   1,
		"[includeIf \"gitdir:~/project/\"]\npath = more\n":           1,
		"[includeIf \"gitdir:./projec[a-z]/.git\"]\npath = ~/more\n": 1,
		"[includeIf \"gitdir:project/\"]\npath = more\n":             1,
		"[includeIf \"gitdir/i:PROJECT/\"]\npath = more\n":           1,
		"[includeIf \"gitdir:PROJECT/\"]\npath = more\n":             2,
		"[includeIf \"gitdir:~/project\"]\npath = more\n":            2,
	} {
		write(t, root, map[string]string{"../.gitconfig": settings})
		if got, want := list(t, root, Options{}), gitList(t, root); !slices.Equal(got, want) || len(want) != listed {
			t.Errorf("%q: got %q, git lists %q", settings, got, want)
		}
	}
}

func difference(got, want []string) string {
	only := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(p string) bool { return slices.Contains(b, p) })
	}
	return fmt.Sprintf("extra %q\nmissing %q", only(got, want), only(want, got))
}

func FuzzGitIndex(f *testing.F) {
	entry := strings.Repeat("\x00", 62)
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "a.go\x00\x00\x00\x00\x00\x00"))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00a.go\x00" + entry + "\x02py\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, path := range parseIndex(data, 20) {
			if strings.ContainsRune(path, 0) {
				t.Errorf("%q holds a NUL", path)
			}
		}
	})
}

func FuzzRules(f *testing.F) {
	f.Add("!/a/**/[[:alpha:]x-z]?\\*.go/", "a/b/c.go")
	f.Fuzz(func(t *testing.T, line, name string) {
		r, ok := parseRule(trimSpaces(line))
		if base := name[strings.LastIndexByte(name, '/')+1:]; ok && base != "" && r.match(name, base, true) && !r.ends.has(name[len(name)-1]) {
			t.Errorf("%q matches %q, which its last-byte filter refuses", line, name)
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("[core] ignoreCase\n[includeIf \"gitdir/i:w[o]rk/\"]\n\tpath = \"a \\\" b\" ; c\n")
	f.Fuzz(func(t *testing.T, text string) {
		settings, c := parseConfig(text), config{gitDir: "/work/.git"}
		if len(settings) > strings.Count(text, "\n")+1 {
			t.Errorf("%d settings in %q", len(settings), text)
		}
		for _, s := range settings {
			if c.liesIn(s.subsection, "/config") && !strings.HasPrefix(s.subsection, "gitdir") {
				t.Errorf("%q holds", s.subsection)
			}
		}
	})
}
