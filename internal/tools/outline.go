package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/leanctx/lean-ctx/index"
	"github.com/leanctx/lean-ctx/index/syntax"
	"github.com/leanctx/lean-ctx/index/walk"
	"github.com/leanctx/lean-ctx/internal/savings"
	"github.com/leanctx/lean-ctx/readers"
)

func outlineTool() *Tool {
	return &Tool{
		Name:        "ctx_outline",
		Description: "List the definitions of a file or folder, with signatures and lines.",
		Params: []Param{
			{Name: "path", Type: String, Required: true},
			{Name: "kind", Type: String, Description: "fn, class, struct, ..."},
			{Name: "match", Type: String, Description: "Part of a name"},
			{Name: "format", Type: String, Enum: []string{"text", "json"}, Hidden: true},
		},
		Profile: Standard,
		Run: func(ctx context.Context, env *Env, args Args) (Output, error) {
			filter := readers.Filter{Kind: args.String("kind"), Match: args.String("match")}
			o, err := Outline(ctx, env, env.Files(), args.String("path"), filter)
			if err != nil {
				return Output{}, err
			}
			text := o.String()
			if args.String("format") == "json" {
				encoded, _ := json.Marshal(o.Data()) // plain data
				text = string(encoded)
			}
			if env.MaxBytes > 0 {
				text, err = env.reader().Clip(text, env.MaxBytes)
			}
			return Output{Text: text, Sources: o.Sources(text)}, err
		},
	}
}

const maxOutlineFiles = 600

// Outlines are the definitions of a file, or of a folder's source files.
type Outlines struct {
	Version   int               `json:"version"`
	Root      string            `json:"root"` // empty for one file
	Truncated bool              `json:"truncated"`
	Files     []readers.Outline `json:"files"`

	notes    string
	file     *readers.File // unless it is a folder
	filtered bool
}

// Outline lists the definitions at a path.
func Outline(ctx context.Context, env *Env, files Files, path string, filter readers.Filter) (*Outlines, error) {
	if err := filter.Check(); err != nil {
		return nil, err
	}
	if abs, err := files.resolve(path); err == nil {
		if info, err := os.Stat(abs); err == nil && info.IsDir() {
			return outlineFolder(ctx, env, files, abs, filter)
		}
	}
	f, err := files.Open(ctx, path)
	if err == nil {
		err = f.CheckSize()
	}
	if err != nil {
		return nil, err
	}
	o := &Outlines{file: f, filtered: filter != readers.Filter{}}
	return o, env.Project.Stored(func(snapshot *index.Snapshot) error {
		o.Files = []readers.Outline{readers.OutlineOf(f, filter, snapshot)}
		return nil
	})
}

func outlineFolder(ctx context.Context, env *Env, files Files, dir string, filter readers.Filter) (*Outlines, error) {
	listing, err := walk.List(ctx, dir, walk.Options{NamesOnly: true, SkipDependencies: true})
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range listing.Files {
		if syntax.ClassOf(syntax.Language(file.Path)) == syntax.Code && !env.Jail.IsSecret(filepath.Join(dir, file.Path)) {
			paths = append(paths, filepath.Join(dir, file.Path))
		}
	}
	slices.Sort(paths)
	o := &Outlines{Version: 1, Root: files.show(dir), Truncated: len(paths) > maxOutlineFiles}
	if o.Truncated {
		o.notes = fmt.Sprintf("+%d more files, from %s on: outline a smaller folder\n", len(paths)-maxOutlineFiles, files.show(paths[maxOutlineFiles]))
		paths = paths[:maxOutlineFiles]
	}
	var failed error
	err = env.Project.Stored(func(snapshot *index.Snapshot) error {
		o.Files, failed = iter.MapErr(paths, func(path *string) (outline readers.Outline, err error) {
			defer index.Guard(&err)()
			if ctx.Err() != nil {
				return outline, nil
			}
			f, err := files.Open(ctx, *path)
			if err == nil {
				err = f.CheckSize()
			}
			if err != nil {
				return outline, err
			}
			return readers.OutlineOf(f, filter, snapshot), nil
		})
		return ctx.Err()
	})
	if failed != nil {
		o.notes += failed.Error() + "\n"
	}
	o.Files = append([]readers.Outline{}, slices.DeleteFunc(o.Files, func(file readers.Outline) bool { return len(file.Symbols) == 0 })...)
	return o, err
}

// Sources says what the text of an outline stands for. Only a file's whole outline takes the place of reading it.
func (o *Outlines) Sources(shown string) []savings.Source {
	switch {
	case o.file == nil:
		return nil
	case o.filtered || o.Empty():
		return []savings.Source{SourceOf(o.file, shown, savings.Part)}
	}
	return []savings.Source{SourceOf(o.file, shown, savings.Compressed)}
}

// Data is what to encode as JSON.
func (o *Outlines) Data() any {
	if o.Root == "" {
		return o.Files[0]
	}
	return o
}

// Empty reports whether there is no definition.
func (o *Outlines) Empty() bool { return len(o.Files) == 0 || len(o.Files[0].Symbols) == 0 }

func (o *Outlines) String() string {
	var b strings.Builder
	for _, file := range o.Files {
		b.WriteString(file.Text)
	}
	if o.Empty() {
		b.WriteString("no definitions match\n")
	}
	return b.String() + o.notes
}
