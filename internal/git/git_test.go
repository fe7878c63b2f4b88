package git

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/internal/git/gittest"
)

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files returns the text of every file under dir whose path does not start with skip.
func files(t *testing.T, dir, skip string) map[string]string {
	texts := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(path, skip) {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		texts[path] = string(data)
		return err
	}))
	return texts
}

func TestHead(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		repo := gittest.New(t, "--object-format="+format)
		withoutGit := func(name, root, want string) {
			t.Run(format+" "+name, func(t *testing.T) {
				t.Setenv("PATH", "")
				equal(t, Head(root), want)
			})
		}
		withoutGit("no repository", t.TempDir(), "")
		withoutGit("unborn", repo.Dir, "")
		first := repo.Commit("one", "sub/deep/a", "1")
		withoutGit("loose", repo.Dir, first)
		repo.Git("pack-refs", "--all")
		withoutGit("packed", repo.Dir, first)
		second := repo.Commit("two")
		withoutGit("loose over packed", repo.Dir, second)
		link := filepath.Join(t.TempDir(), "link")
		check(t, os.Symlink(filepath.Join(repo.Dir, "sub/deep"), link))
		withoutGit("link below the top", link, second)
		worktree := filepath.Join(repo.Dir, "worktree")
		repo.Git("worktree", "add", "-b", "side", worktree, first)
		withoutGit("worktree", filepath.Join(worktree, "sub"), first)
		repo.Git("checkout", "--detach", first)
		withoutGit("detached", repo.Dir, first)

		repo.Git("symbolic-ref", "refs/heads/alias", "refs/heads/main")
		repo.Git("symbolic-ref", "HEAD", "refs/heads/alias")
		equal(t, Head(repo.Dir), second)
	}
}

func TestChanged(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("sub/edited", "1\n2\n3\n4\n5\n")
	repo.Git("add", ".")
	changes, err := Changed(t.Context(), repo.Dir)
	check(t, err)
	equal(t, changes, []Change{{Path: "sub/edited", Status: Added}})

	odd := "caf\u00e9 \"x\"\n"
	repo.Commit("one", "sub/gone", "1\n", "sub/"+odd, "1\n", "sub/a b", "\x00", "sub/same", "1", "sub/unstaged", "1", "outside", "1", ".gitignore", "*.log")
	repo.Write("sub/staged", "1\n2\n")
	repo.Git("add", ".")
	repo.Git("rm", "--cached", "sub/unstaged")
	repo.Write("sub/edited", "diff --git x x\n2\n4\n5\n6\n7\n", "sub/gone", "", "sub/"+odd, "2\n", "sub/a b", "\x00\x01", "sub/new", "1", "sub/x.log", "1", "outside", "2")
	check(t, os.Chtimes(filepath.Join(repo.Dir, "sub/same"), time.Time{}, time.Unix(1, 0)))
	changes, err = Changed(t.Context(), filepath.Join(repo.Dir, "sub"))
	check(t, err)
	equal(t, changes, []Change{
		{"a b", Modified, nil},
		{odd, Modified, []Hunk{{Lines{1, 1}, Lines{1, 1}}}},
		{"edited", Modified, []Hunk{{Lines{1, 1}, Lines{1, 1}}, {Lines{3, 3}, Lines{3, 2}}, {Lines{6, 5}, Lines{5, 6}}}},
		{"gone", Deleted, []Hunk{{Lines{1, 1}, Lines{1, 0}}}},
		{"new", Added, nil},
		{"staged", Added, []Hunk{{Lines{1, 0}, Lines{1, 2}}}},
		{"unstaged", Modified, nil},
	})

	if _, err := Changed(t.Context(), t.TempDir()); err == nil {
		t.Error("no error outside a repository")
	}
}

func TestChangedDuringAConflict(t *testing.T) {
	repo := gittest.New(t)
	base := repo.Commit("base", "a", "1\n2\n")
	theirs := repo.Commit("theirs", "a", "1\ntheirs\n")
	repo.Git("reset", "--hard", base)
	repo.Commit("ours", "a", "1\nours\n")
	repo.Git("read-tree", "-m", base, "HEAD", theirs)
	repo.Write("a", "1\n<<<<<<<\nours\n=======\ntheirs\n>>>>>>>\n")
	changes, err := Changed(t.Context(), repo.Dir)
	check(t, err)
	equal(t, changes, []Change{{"a", Modified, []Hunk{{Lines{2, 1}, Lines{2, 2}}, {Lines{3, 2}, Lines{4, 6}}}}})
}

func TestRunsAndWritesNothingInTheProject(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("one", ".gitattributes", "a filter=one diff=one\nb filter=two", "a", "1\n", "b", "1\n")
	head := repo.Commit("two", "a", "2\n")
	marker := filepath.Join(t.TempDir(), "ran")
	program := "touch " + marker + "; false"
	for _, key := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.one.textconv", "diff.one.command", "filter.one.clean", "filter.one.smudge", "filter.two.process"} {
		repo.Git("config", key, program)
	}
	repo.Git("config", "filter.two.required", "true")
	repo.Write("a", "3\n", "b", "1\n")
	t.Setenv("GIT_DIR", t.TempDir())
	t.Setenv("GIT_EXTERNAL_DIFF", program)
	before := files(t, repo.Dir, "/")

	changes, err := Changed(t.Context(), repo.Dir)
	equal(t, len(changes), 1)
	_, diffErr := Diff(t.Context(), repo.Dir, head)
	check(t, errors.Join(err, diffErr, Log(t.Context(), repo.Dir, head, 9, func(Commit) {}), Checkout(t.Context(), repo.Dir, t.TempDir(), head)))
	equal(t, files(t, repo.Dir, "/"), before)
	if _, err := os.Stat(marker); err == nil {
		t.Fatal("a program from the config ran")
	}
	repo.Git("ls-files")
	if _, err := os.Stat(marker); err != nil {
		t.Fatal("plain git runs nothing either, so this test shows nothing")
	}
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	repo := gittest.New(t)
	head := repo.Commit("one", "a", "1")
	repo.Git("config", "uploadpack.allowFilter", "true")
	clone, checkout := t.TempDir(), t.TempDir()
	repo.Git("clone", "--bare", "--filter=blob:none", "file://"+repo.Dir, clone)
	before := files(t, clone, "/")
	_ = Blobs(t.Context(), clone, []string{head + ":a"}, func(int, []byte) error { // whether git fails depends on its version
		t.Error("the blob was fetched")
		return nil
	})
	check(t, Checkout(t.Context(), clone, checkout, head))
	equal(t, files(t, checkout, ".git/"), map[string]string{})
	equal(t, files(t, clone, "/"), before)
}

func TestLog(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit("one", "sub/a", "1", "sub/b", "2")
	second := repo.Commit("")
	third := repo.Commit(":three\n\nwhy", "sub/a", "", "sub/b", "3", "sub/"+first, "1", "outside", "1")
	var commits []Commit
	check(t, Log(t.Context(), filepath.Join(repo.Dir, "sub"), third, 9, func(c Commit) { commits = append(commits, c) }))
	moved := repo.Git("rev-parse", first+":sub/a")
	want := []FileChange{{"a", Deleted, moved}, {"b", Modified, repo.Git("rev-parse", "HEAD:sub/b")}, {first, Added, moved}}
	equal(t, len(commits), 3)
	equal(t, commits[1:], []Commit{{ID: second}, {ID: first, Message: "one\n"}})
	equal(t, commits[0].Message, ":three\n\nwhy\n")
	got := map[FileChange]bool{}
	for _, file := range commits[0].Files {
		got[file] = true
	}
	equal(t, got, map[FileChange]bool{want[0]: true, want[1]: true, want[2]: true})

	sorted, err := ByDate(t.Context(), repo.Dir, []string{second, third, first})
	check(t, err)
	equal(t, sorted, []string{first, second, third})
}

func TestCheckout(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit("one", "a/b/c", "1", "same", "1\r\n", "edited", "1")
	second := repo.Commit("two", "a", "", "a", "now a file", "edited", "2")
	dir := filepath.Join(repo.Dir, "scratch") // inside another repository, whose HEAD must not count
	for _, commit := range []string{second, first, second} {
		check(t, Checkout(t.Context(), repo.Dir, dir, commit))
		want := map[string]string{"a": "now a file", "same": "1\r\n", "edited": "2"}
		if commit == first {
			want = map[string]string{"a/b/c": "1", "same": "1\r\n", "edited": "1"}
		}
		equal(t, files(t, dir, ".git/"), want)
		equal(t, Head(dir), commit)
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("diff --git \"a\\n\" \"a\\n\"\n@@ -1,0 +2 @@\n")
	f.Add(strings.Repeat("a", 40) + "\nmessage\x00\n:1 1 a b M\x00path\x00")
	f.Fuzz(func(t *testing.T, text string) {
		changes, err := parsePatch(bufio.NewReader(strings.NewReader(text)))
		if err != nil || len(changes) > strings.Count(text, "diff --git ") {
			t.Errorf("%d changes, error %v", len(changes), err)
		}
		_ = parseLog(bufio.NewReader(strings.NewReader(text)), func(c Commit) {
			if !isID(c.ID) {
				t.Errorf("commit %q", c.ID)
			}
		})
	})
}

func BenchmarkHead(b *testing.B) {
	repo := gittest.New(b)
	repo.Commit("one")
	for b.Loop() {
		Head(repo.Dir)
	}
}

func TestCheckoutKeepsIgnoredFilesTracked(t *testing.T) {
	r := gittest.New(t)
	r.Commit("first", "types/store.ts", "a\n")
	commit := r.Commit("second", ".gitignore", "types\n")
	dir := filepath.Join(t.TempDir(), "checkout")
	if err := Checkout(t.Context(), r.Dir, dir, commit); err != nil {
		t.Fatal(err)
	}
	if listed := r.Git("-C", dir, "ls-files", "-co", "--exclude-standard"); !strings.Contains(listed, "types/store.ts") {
		t.Errorf("git lists %q", listed)
	}
}
