package index

import (
	"context"
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/leanctx/lean-ctx/internal/sample"
)

var damages = flag.Int("damages", 3, "how many bytes to flip in each file of an index")

// fullDisk makes the nth operation on an index's files fail, and all after it. A failed write leaves half its bytes.
type fullDisk struct {
	io.WriteCloser
	left *atomic.Int32
}

func fill(x *testIndex, n int32) (left *atomic.Int32) {
	left = new(atomic.Int32)
	left.Store(n)
	x.create = func(name string) (io.WriteCloser, error) {
		if left.Add(-1) < 0 {
			return nil, syscall.ENOSPC
		}
		f, err := createFile(name)
		return fullDisk{f, left}, err
	}
	return left
}

func (d fullDisk) Write(data []byte) (int, error) {
	if d.left.Add(-1) < 0 {
		n, _ := d.WriteCloser.Write(data[:len(data)/2])
		return n, syscall.ENOSPC
	}
	return d.WriteCloser.Write(data)
}

func (d fullDisk) Close() error {
	if err := d.WriteCloser.Close(); d.left.Add(-1) >= 0 {
		return err
	}
	return syscall.ENOSPC
}

func TestEachWriteFails(t *testing.T) {
	// With more segments than this, tidying merges them.
	for name, segments := range map[string]int{"cold": 0, "update and merge": idle.count} {
		t.Run(name, func(t *testing.T) {
			p := sample.New(t, 6, 2)
			before := open(t, p.Root, t.TempDir())
			for range segments {
				before.mustContent()
				p.Add()
			}
			want := rebuilt(t, p.Root)
			for n := int32(0); ; n++ {
				cache := t.TempDir()
				x := open(t, p.Root, cache)
				if segments > 0 {
					sample.Check(t, os.CopyFS(x.dir, os.DirFS(before.dir)))
				}
				left := fill(x, n)
				got, err := x.content()
				if err == nil && got != want {
					t.Fatalf("write %d: a wrong answer", n)
				}
				if err = errors.Join(err, x.Tidy(t.Context())); err != nil && !errors.Is(err, syscall.ENOSPC) {
					t.Fatalf("write %d: the error hides its cause: %v", n, err)
				}
				if left.Load() >= 0 {
					if n < 30 || len(x.current.parts) != 1 {
						t.Fatalf("%d writes made %d segments", n, len(x.current.parts))
					}
					return
				}
				// Whether this process or another comes next, it needs no repair.
				if x.create = createFile; n%2 == 0 {
					x = open(t, p.Root, cache)
				}
				x.mustHold(want)
			}
		})
	}
}

func TestDamagedFiles(t *testing.T) {
	p, cache := sample.New(t, 7, 4), t.TempDir()
	want, random := rebuilt(t, p.Root), rand.New(rand.NewPCG(7, 7))
	flip := func(name string) error {
		f, err := os.OpenFile(name, os.O_RDWR, 0)
		sample.Check(t, err)
		defer f.Close()
		data, _ := io.ReadAll(f)
		at := random.IntN(len(data))
		_, err = f.WriteAt([]byte{data[at] ^ 1<<random.IntN(8)}, int64(at))
		return err
	}
	cut := func(name string) error {
		info, err := os.Stat(name)
		sample.Check(t, err)
		return os.Truncate(name, info.Size()/2)
	}
	empty := func(name string) error { return os.Truncate(name, 0) }
	clearCache := func(name string) error { return os.RemoveAll(filepath.Dir(name)) }
	harms := append(slices.Repeat([]func(string) error{flip}, *damages), cut, empty, os.Remove, clearCache)

	server := open(t, p.Root, cache)
	for _, pattern := range []string{"*.seg", "*.zap", manifestName, labelName} {
		for _, harm := range harms {
			for _, next := range []*testIndex{server, open(t, p.Root, cache)} {
				sample.Check(t, server.Clear(t.Context()))
				server.mustHold(want)
				files, _ := filepath.Glob(filepath.Join(server.dir, pattern))
				time.Sleep(10 * time.Millisecond) // a tick of the file system's clock
				sample.Check(t, harm(files[0]))
				next.mustHold(want)
			}
		}
	}
}

func TestDamageAfterAProof(t *testing.T) {
	p, cache := sample.New(t, 8, 4), t.TempDir()
	x := open(t, p.Root, cache)
	want := x.mustContent()
	for deadline := time.Now().Add(5 * time.Second); len(readSmall(x.dir, verifiedName)) == 0 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond) // until the segment's stamp has settled
		open(t, p.Root, cache).mustHold(want)
	}
	if len(readSmall(x.dir, verifiedName)) == 0 {
		t.Skip("this system has no boot ID")
	}
	file := x.current.parts[0].onDisk[0]
	info, err := os.Stat(file.Path)
	sample.Check(t, err)
	sample.Check(t, os.WriteFile(file.Path, append(slices.Clone(x.current.parts[0].mapped[:file.Size/2]), make([]byte, file.Size/2)...), 0o600))
	sample.Check(t, os.Chtimes(file.Path, time.Time{}, info.ModTime()))
	open(t, p.Root, cache).mustHaveParsed(5)
}

func TestDamageDuringAQuery(t *testing.T) {
	p := sample.New(t, 9, 20)
	x := open(t, p.Root, t.TempDir())
	want := x.mustContent()
	for i := range extensions {
		for _, harm := range []func(name string, size int64) error{
			func(name string, _ int64) error { return os.Truncate(name, 0) },
			func(name string, size int64) error { return os.WriteFile(name, make([]byte, size), 0o600) },
		} {
			s := x.current.retain()
			err := s.Use(func() error {
				time.Sleep(10 * time.Millisecond)
				file := s.parts[0].onDisk[i]
				sample.Check(t, harm(file.Path, file.Size))
				_, err := dump(s)
				return err
			})
			if s.Release(); !errors.Is(err, ErrFault) {
				t.Fatalf("%s: %v", extensions[i], err)
			}
			x.mustHold(want)
		}
	}
}

func TestACancelledBuildKeepsItsFinishedSegments(t *testing.T) {
	p, cache := sample.New(t, 10, 0), t.TempDir()
	const files = 40
	for i := range files - 1 {
		sample.Write(t, p.Root, string(rune('A'+i))+".bin", string(make([]byte, maxSegmentBytes/8)))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	x := open(t, p.Root, cache)
	x.options.Progress = func(done, _ int) {
		if done == files-1 {
			cancel()
		}
	}
	if s, err := x.Refresh(ctx, x.list); err == nil {
		s.Release() // the last file was already under way
	}
	next := open(t, p.Root, cache)
	if next.mustHold(rebuilt(t, p.Root)); next.parsed > files/2 {
		t.Errorf("parsed %d files again", next.parsed)
	}
}
