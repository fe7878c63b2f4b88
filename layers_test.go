package leanctx_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/leanctx/lean-ctx"

// layers lists the folders from the top down, each with its sub-packages. Every other package of internal is a leaf.
var layers = [][]string{
	{"cmd"},
	{"bench"},
	{"internal/mcpserver", "internal/setup"},
	{".", "addon"},
	{"internal/engine"},
	{"internal/tools"},
	{"compose"},
	{"readers"},
	{"retrieval"},
	{"watcher", "internal/edit"},
	{"index"},
	{"internal/shell", "internal/savings"},
	{"internal"},
}

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(dir+"/", folder+"/") })
	})
}

// It reads the files itself, since "go list" sees only those of one system.
func TestImportsPointDown(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		layer := layerOf(filepath.Dir(path))
		if layer < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, spec := range file.Imports {
			if rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				if checked++; layerOf(filepath.Join(".", rest)) < layer {
					t.Errorf("%s imports %s, which is above it", path, spec.Path.Value)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
