package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/leanctx/lean-ctx/internal/git/gittest"
	"github.com/leanctx/lean-ctx/internal/sample"
)

var rounds = flag.Int("rounds", 25, "how many edits to query, and five times the processes to kill")

// commandIn prepares a run of the binary in a project, for a user with the given home.
func commandIn(dir, home string, args ...string) *exec.Cmd {
	cmd := exec.Command("lean-ctx", args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	return cmd
}

func outputIn(t *testing.T, dir, home string, args ...string) string {
	out, err := commandIn(dir, home, args...).CombinedOutput()
	if err != nil {
		t.Errorf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestAQuerySeesTheEditBeforeIt(t *testing.T) {
	for door, connect := range map[string]func(t *testing.T, root string) func(query string) string{
		"cli": func(t *testing.T, root string) func(string) string {
			home := t.TempDir()
			return func(query string) string { return outputIn(t, root, home, "search", "-m", "bm25", query) }
		},
		"mcp": func(t *testing.T, root string) func(string) string {
			server := startMCP(t, root)
			server.handshake("test")
			return func(query string) string {
				text, _ := server.call("ctx_semantic_search", map[string]any{"query": query, "mode": "bm25"})
				return text
			}
		},
	} {
		t.Run(door, func(t *testing.T) {
			p := sample.New(t, 1, 30)
			search := connect(t, p.Root)
			search("retry")
			for round := range *rounds {
				for _, mark := range p.Edit() {
					want := "Nothing matches."
					if file := p.FileOf(mark); file != "" {
						want = file + ":"
					}
					if got := search(mark); !strings.Contains("\n"+got, "\n"+want) {
						t.Fatalf("round %d, %s: want %q, got\n%s", round, mark, want, got)
					}
				}
			}
		})
	}
}

func TestKilledAndRivalWriters(t *testing.T) {
	p, home, random := sample.New(t, 2, 200), t.TempDir(), rand.New(rand.NewPCG(2, 2))
	query := []string{"search", "--json", "-k", "20", "retry the socket after a timeout"}
	for round := range *rounds / 5 {
		for range 10 {
			p.Edit()
		}
		start := time.Now()
		want := outputIn(t, p.Root, t.TempDir(), query...)
		build := time.Since(start)

		if round%4 == 0 {
			sample.Check(t, os.RemoveAll(filepath.Join(home, ".cache")))
		}
		victim := commandIn(p.Root, home, "index", []string{"build", "build-full"}[round%2])
		sample.Check(t, victim.Start())
		time.Sleep(time.Duration(random.Int64N(int64(build))))
		_ = victim.Process.Kill() // it may have finished
		_ = victim.Wait()

		var rivals conc.WaitGroup
		for i := range 8 {
			rivals.Go(func() {
				if i == 0 && round%3 == 2 {
					outputIn(t, p.Root, home, "index", "build-full")
				}
				if got := outputIn(t, p.Root, home, query...); got != want {
					t.Errorf("round %d: got\n%s\nwant\n%s", round, got, want)
				}
			})
		}
		rivals.Wait()
	}
}

func TestDamageToEachFileOfAnIndex(t *testing.T) {
	repo, random := gittest.New(t), rand.New(rand.NewPCG(7, 7))
	repo.Commit("Start", "go.mod", "module zoo\n", "pen.go", "package zoo\n\nfunc lockPen() { feed() }\n")
	repo.Commit("Feed the okapi at noon", "feed.go", "package zoo\n\n// feed gives the okapi leaves.\nfunc feed() {}\n")
	time.Sleep(150 * time.Millisecond) // until then the files get no filters
	server := startMCP(t, repo.Dir)
	server.handshake("test")
	answers := func() string {
		served, _ := server.call("ctx_semantic_search", map[string]any{"query": "okapi at noon"})
		matched, _ := server.call("ctx_search", map[string]any{"pattern": "okapi"})
		return served + matched + outputIn(t, repo.Dir, server.home, "search", "--json", "okapi at noon") + outputIn(t, repo.Dir, server.home, "grep", "okapi")
	}
	want := answers()
	for _, pattern := range []string{"*.seg", "*.zap", "manifest", "project", "history", "ngrams"} {
		for round := range max(*rounds/25, 2) {
			outputIn(t, repo.Dir, server.home, "index", "build")
			files, _ := filepath.Glob(filepath.Join(server.home, ".cache/lean-ctx/index/*", pattern))
			if len(files) == 0 {
				t.Fatalf("the index has no %s", pattern)
			}
			data, err := os.ReadFile(files[0])
			sample.Check(t, err)
			if at := random.IntN(len(data) + 1); round%2 == 0 && at < len(data) {
				data[at] ^= 1 << random.IntN(8)
			} else {
				data = data[:at]
			}
			sample.Check(t, os.WriteFile(files[0], data, 0o600))
			if got := answers(); got != want {
				t.Fatalf("%s, round %d: got\n%s\nwant\n%s", pattern, round, got, want)
			}
		}
	}
}

// state lists everything below a folder with its size and time.
func state(t *testing.T, dir string) (all string) {
	sample.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			all += fmt.Sprintln(path, info.Size(), info.ModTime())
		}
		return err
	}))
	return all
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n"

func TestAServerWhoseInputClosesAnswersAndLeaves(t *testing.T) {
	home, project := sample.New(t, 3, 20).Root, sample.New(t, 4, 20).Root
	for _, dir := range []string{home, project} {
		sample.Check(t, os.Mkdir(filepath.Join(dir, ".git"), 0o700))
		before := state(t, dir)
		server := commandIn(dir, home, "mcp")
		server.Stdin = strings.NewReader(initialize)
		if out, err := server.Output(); err != nil || !strings.Contains(string(out), `"serverInfo"`) {
			t.Errorf("%v: %s", err, out)
		}
		if after := state(t, dir); after != before { // in the home folder, an index would show here
			t.Errorf("the server wrote in its folder:\n%s", after)
		}
	}
}

func TestHugeAndDeepFiles(t *testing.T) {
	root, home := sample.New(t, 5, 0).Root, t.TempDir()
	const depth = 50_000
	var bundle strings.Builder
	for i := 0; bundle.Len() < 1_900_000; i++ {
		fmt.Fprintf(&bundle, "function f%d(a){return a+%d};", i, i)
	}
	sample.Write(t, root, "app.js", bundle.String())
	sample.Write(t, root, "huge.go", strings.Repeat("// line\n", 600_000))
	sample.Write(t, root, "image.b64", strings.Repeat(strings.Repeat("QUJD+/09", 8)+"\r\n", 200))
	sample.Write(t, root, "mac.c", strings.Repeat("int x;\r", 2000))
	nested := strings.Repeat("(\n", depth) + "1" + strings.Repeat(")\n", depth)
	sample.Write(t, root, "deep.go", "package deep\n\nvar abyss = "+nested)
	sample.Write(t, root, "deep.py", "abyss = "+nested)
	sample.Write(t, root, "deep.js", "function abyss() "+strings.Repeat("{\n", depth)+strings.Repeat("}\n", depth))
	for i := range 50 {
		sample.Write(t, root, fmt.Sprintf("site/page%d.html", i), strings.Repeat(`<td class="cell">text</td>`, 1000))
	}
	if got := outputIn(t, root, home, "search", "-m", "bm25", "abyss"); strings.Count(got, "deep.") < 3 {
		t.Errorf("the deep files are not found:\n%s", got)
	}
	status := outputIn(t, root, home, "index", "status")
	for _, want := range []string{"app.js: minified", "huge.go: oversized", "image.b64: encoded data", "mac.c: lines end in CR alone", "site/page49.html: minified"} {
		if !strings.Contains(status, "skipped "+want) {
			t.Errorf("no %q in\n%s", want, status)
		}
	}
}

func TestUnreadableFilesAndAReadOnlyHome(t *testing.T) {
	base, err := os.MkdirTemp("", "") // t.TempDir is closed to other users
	sample.Check(t, err)
	defer os.RemoveAll(base)
	binary, _ := exec.LookPath("lean-ctx")
	root := base + "/project"
	sample.Check(t, errors.Join(os.Chmod(base, 0o777), os.Link(binary, base+"/lean-ctx"), os.Mkdir(base+"/home", 0o555), os.Mkdir(root, 0o755),
		os.Mkdir(root+"/shut", 0), os.WriteFile(root+"/locked.txt", []byte("okapi"), 0), os.WriteFile(root+"/open.txt", []byte("okapi"), 0o644)))
	run := func(want string, args ...string) {
		t.Helper()
		cmd := commandIn(root, base+"/home", args...)
		cmd.Path, cmd.Env = base+"/lean-ctx", append(cmd.Env, "TMPDIR="+base)
		if os.Geteuid() == 0 { // root can read anything
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%v: %v, want %q in\n%s", args, err, want, out)
		}
	}
	run("open.txt:1", "call", "ctx_compose", "--json", `{"task": "okapi"}`)
	run("skipped locked.txt: unreadable: permission denied\nskipped shut: unreadable: permission denied\n", "index", "status")
	sample.Check(t, os.Chmod(root+"/locked.txt", 0o644))
	run("locked.txt:1", "search", "okapi")
}
