package index

import (
	files "embed"
	"io"
	"io/fs"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/leanctx/lean-ctx/index/embed"
	"github.com/leanctx/lean-ctx/internal/textfile"
)

// sources is the code that decides what a segment holds. A test checks that none is missing.
//
//go:embed builder.go columns.go format.go invert.go manifest.go names.go postings.go source.go
//go:embed document/*.go embed/*.go embed/*.s syntax/*.go syntax/[^t]* terms/*.go
var sources files.FS

// libraries are parts of the names of the modules that parse, stem and store.
var libraries = []string{"blevesearch/", "tree-sitter", "golang.org/x/text"}

// format is the version of an index's files. Nobody has to remember to raise it:
// it is a hash of all that they follow from, other than the project.
var format = sync.OnceValue(func() uint64 {
	hash := xxh3.NewSeed(embed.Builtin().Fingerprint())
	_, _ = hash.WriteString(runtime.Version() + runtime.GOARCH + textfile.Source) // go/parser, Unicode tables, byte order
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			for _, library := range libraries {
				if strings.Contains(module.Path, library) {
					_, _ = hash.WriteString(module.Path + module.Version)
				}
			}
		}
	}
	buffer := make([]byte, 8<<10)
	_ = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			f, _ := sources.Open(name) // embedded files cannot fail
			_, _ = io.CopyBuffer(hash, f, buffer)
		}
		return nil
	})
	return hash.Sum64()
})
