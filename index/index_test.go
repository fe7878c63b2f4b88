package index

import (
	"context"
	"fmt"
	gobuild "go/build"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/index/document"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/sample"
)

// testIndex is an index as one process has it open.
type testIndex struct {
	*Index
	t      *testing.T
	parsed int
}

func open(t *testing.T, root, cache string) *testIndex {
	x := &testIndex{t: t}
	x.Index = Open(root, Folder(cache, root), Options{Shared: true, Progress: func(int, int) { x.parsed++ }})
	t.Cleanup(x.Close)
	return x
}

func (x *testIndex) list(ctx context.Context) (*walk.Listing, error) {
	return walk.List(ctx, x.root, walk.Options{})
}

// content refreshes the index and writes out all that it holds, whatever segments that lies in.
func (x *testIndex) content() (text string, err error) {
	s, err := x.Refresh(x.t.Context(), x.list)
	if err != nil {
		return "", err
	}
	defer s.Release()
	err = s.Use(func() error {
		text, err = dump(s)
		return err
	})
	return text, err
}

func dump(s *Snapshot) (string, error) {
	lines := []string{fmt.Sprint(s.stats.Files, s.stats.Chunks, s.stats.Tokens)}
	terms := map[document.Term]bool{}
	for id, name := range s.Files() {
		d := s.Document(id)
		lines = append(lines, fmt.Sprintf("%s %v %v %x %x", name, d.Chunks, d.Tokens, cast[byte](d.Vectors), s.Syntax(name).Encode(nil)))
		for defined := range s.Syntax(name).DefinedNames() {
			lines = append(lines, fmt.Sprint(defined, s.Defining(defined), s.Using(defined)))
		}
		for _, token := range d.Tokens {
			terms[token.Term()] = true
		}
	}
	for term := range terms {
		postings, err := s.AppendPostings(nil, term)
		if err != nil {
			return "", err
		}
		for _, posting := range postings {
			lines = append(lines, fmt.Sprint(term, s.Path(posting.File), chunkInFile(s, posting), posting.Length, posting.Frequency))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n"), nil
}

func chunkInFile(s *Snapshot, posting Posting) int {
	p, file := s.locate(posting.File)
	return int(posting.Chunk-p.firstChunk) - int(p.files[file].Chunks.Start)
}

func (x *testIndex) mustContent() string {
	x.t.Helper()
	text, err := x.content()
	sample.Check(x.t, err)
	return text
}

func (x *testIndex) mustHold(want string) {
	x.t.Helper()
	if x.mustContent() != want {
		x.t.Fatal("the index differs from a rebuilt one")
	}
}

func (x *testIndex) mustHaveParsed(want int) {
	x.t.Helper()
	if x.mustContent(); x.parsed != want {
		x.t.Fatalf("parsed %d files, want %d", x.parsed, want)
	}
	x.parsed = 0
}

func rebuilt(t *testing.T, root string) string { return open(t, root, t.TempDir()).mustContent() }

func TestPostingsMatchAPlainCount(t *testing.T) {
	p := sample.New(t, 1, 40)
	sample.Write(t, p.Root, "retry/many.txt", strings.Repeat("retry ", 300))
	x := open(t, p.Root, t.TempDir())
	x.mustContent()
	type place struct {
		term  document.Term
		file  FileID
		chunk int
	}
	s, want, got := x.current, map[place]Frequency{}, map[place]Frequency{}
	for id := range s.Files() {
		d := s.Document(id)
		for i := range d.Chunks {
			for _, token := range d.TokensOf(&d.Chunks[i]) {
				if at := (place{token.Term(), id, i}); token.Field() == document.Name {
					want[at] |= inName
				} else if token != document.Separator && want[at].Count() < 63 {
					want[at] += once
				}
			}
		}
		for _, token := range d.PathTokens {
			want[place{token.Term(), id, 0}] |= inPath
		}
	}
	for at := range want {
		postings, err := s.AppendPostings(nil, at.term)
		sample.Check(t, err)
		for _, posting := range postings {
			got[place{at.term, posting.File, chunkInFile(s, posting)}] = posting.Frequency
		}
	}
	if len(want) < 500 || !maps.Equal(got, want) {
		t.Errorf("%d postings differ from the %d of a plain count", len(got), len(want))
	}
}

func TestEditsAndMergesEqualARebuild(t *testing.T) {
	p, cache := sample.New(t, 2, 15), t.TempDir()
	processes := []*testIndex{open(t, p.Root, cache), open(t, p.Root, cache)}
	for round := range 80 {
		p.Edit()
		x := processes[round%3%2]
		s, err := x.Refresh(t.Context(), x.list)
		sample.Check(t, err)
		if s.Release(); len(s.parts) >= urgent.count {
			t.Fatalf("round %d: %d segments", round, len(s.parts))
		}
		if round > 50 && round%10 == 9 {
			if sample.Check(t, x.Tidy(t.Context())); len(x.current.parts) >= idle.count {
				t.Fatalf("round %d: %d segments after tidying", round, len(x.current.parts))
			}
		}
		if round%10 == 9 {
			x.mustHold(rebuilt(t, p.Root))
		}
	}
	if files, _ := filepath.Glob(processes[0].dir + "/*.seg"); len(files) >= idle.count {
		t.Errorf("merged segments stay on disk: %d", len(files))
	}
}

func TestOnlyNewContentIsParsed(t *testing.T) {
	p, cache := sample.New(t, 3, 19), t.TempDir()
	x := open(t, p.Root, cache)
	x.mustHaveParsed(20)
	open(t, p.Root, cache).mustHaveParsed(0)

	sample.Write(t, p.Root, "go.mod", "module branch\n")
	x.mustHaveParsed(1)
	sample.Write(t, p.Root, "go.mod", "module sample\n") // a switch back
	x.mustHaveParsed(0)

	worktree := t.TempDir()
	sample.Check(t, os.CopyFS(worktree, os.DirFS(p.Root)))
	sample.Check(t, os.Remove(filepath.Join(worktree, slices.Min(slices.Collect(maps.Keys(p.Marks))))))
	sample.Write(t, worktree, "go.mod", "module worktree\n")
	second := open(t, worktree, cache)
	second.mustHaveParsed(1)
	second.mustHold(rebuilt(t, worktree))
	x.mustHaveParsed(0)
}

func TestARewriteWithinOneTickIsSeen(t *testing.T) {
	p := sample.New(t, 4, 0)
	x := open(t, p.Root, t.TempDir())
	// The listing is that of a file system whose clock has not moved on.
	listing, err := x.list(t.Context())
	sample.Check(t, err)
	listing.Files[0].Changed = time.Now().Add(time.Minute).UnixNano()
	for _, text := range []string{"module sample\n", "module simple\n"} {
		if text != "module sample\n" {
			sample.Write(t, p.Root, "go.mod", text)
		}
		s, err := x.Refresh(t.Context(), func(context.Context) (*walk.Listing, error) { return new(*listing), nil })
		sample.Check(t, err)
		if !s.Holds("go.mod", []byte(text)) {
			t.Errorf("the index does not hold %q", text)
		}
		s.Release()
	}
}

func TestPrune(t *testing.T) {
	cache := t.TempDir()
	var all []*testIndex
	for seed := range uint64(4) {
		all = append(all, open(t, sample.New(t, seed, 1).Root, cache))
		all[seed].mustContent()
	}
	ours, gone, outdated, running := all[0], all[1], all[2], all[3]
	sample.Check(t, os.RemoveAll(gone.root))
	for _, x := range []*testIndex{outdated, running} {
		sample.Check(t, x.writeLabel(label{format: format() + 1, root: x.root}))
	}
	for _, x := range []*testIndex{ours, outdated} {
		sample.Check(t, os.Chtimes(x.dir, time.Time{}, time.Now().Add(-2*otherFormatLife)))
	}
	open(t, t.TempDir(), cache).Prune()
	for i, want := range []bool{true, false, false, true} {
		if Exists(all[i].dir) != want {
			t.Errorf("index %d: kept is not %v", i, want)
		}
	}
}

func TestAnotherFormatIsRebuilt(t *testing.T) {
	p, cache := sample.New(t, 5, 4), t.TempDir()
	x := open(t, p.Root, cache)
	x.mustContent()
	sample.Check(t, x.replace(manifestName, seal(unseal(readSmall(x.dir, manifestName), format()), format()+1)))
	open(t, p.Root, cache).mustHaveParsed(5)
}

func TestFormatCoversAllThatFillsASegment(t *testing.T) {
	const module = "github.com/leanctx/lean-ctx/"
	for queue := []string{"document"}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		pkg, err := gobuild.ImportDir(dir, 0)
		sample.Check(t, err)
		for _, pattern := range slices.Concat(pkg.GoFiles, pkg.CgoFiles, pkg.CFiles, pkg.SFiles, pkg.EmbedPatterns) {
			// The model has a fingerprint.
			if found, _ := fs.Glob(sources, path.Join(dir, pattern)); len(found) == 0 && pattern != "model.bin" {
				t.Errorf("the format does not cover %s/%s", dir, pattern)
			}
		}
		for _, imported := range pkg.Imports {
			if ours, ok := strings.CutPrefix(imported, module); ok && ours != "internal/textfile" {
				dir, _ := filepath.Rel("index", ours)
				queue = append(queue, dir)
			}
		}
	}
}

func TestEditsOfALargeFileLeaveFewSegments(t *testing.T) {
	root := t.TempDir()
	for i := range 4 {
		sample.Write(t, root, fmt.Sprint("still", i), string(make([]byte, maxSegmentBytes)))
	}
	x := open(t, root, t.TempDir())
	for i := range urgent.sparse + 10 {
		sample.Write(t, root, "large", fmt.Sprint(string(make([]byte, urgent.small)), i))
		x.mustContent()
	}
	if n := len(x.current.parts); n > 20 {
		t.Errorf("%d segments", n)
	}
}
