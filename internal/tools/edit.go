package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/edit"
	"github.com/leanctx/lean-ctx/readers"
)

// patchOps lists the fields that each op of ctx_patch needs.
var patchOps = map[string]struct {
	kind   edit.Kind
	fields []string
}{
	"set_line":       {edit.ReplaceLines, []string{"line", "hash", "new_text"}},
	"replace_lines":  {edit.ReplaceLines, []string{"start_line", "start_hash", "end_line", "end_hash", "new_text"}},
	"insert_after":   {edit.InsertAfter, []string{"line", "hash", "new_text"}},
	"delete":         {edit.ReplaceLines, []string{"line", "hash"}},
	"replace_unique": {edit.ReplaceUnique, []string{"old_text", "new_text"}},
	"replace_symbol": {edit.ReplaceSymbol, []string{"name", "new_text"}},
	"replace_all":    {edit.ReplaceAll, []string{"find", "replace"}},
	"create":         {edit.Create, []string{"new_text"}},
}

func opParams() []Param {
	params := []Param{{Name: "path", Type: String}, {Name: "op", Type: String, Enum: slices.Sorted(maps.Keys(patchOps))}}
	for _, name := range []string{"line", "start_line", "end_line"} {
		params = append(params, Param{Name: name, Type: Integer})
	}
	for _, name := range []string{"hash", "start_hash", "end_hash", "old_text", "new_text", "name", "find", "replace"} {
		params = append(params, Param{Name: name, Type: String})
	}
	return params
}

func editTools() []*Tool {
	batch := []Param{{Name: "dry_run", Type: Boolean}, {Name: "validate_syntax", Type: Boolean, Hidden: true}}
	return []*Tool{{
		Name:        "ctx_patch",
		Description: "Edit files, all or nothing. Line ops take the line:hash of ctx_read's anchored mode; replace_unique takes old_text, replace_symbol a name.",
		Params:      slices.Concat(opParams(), []Param{{Name: "ops", Type: Objects, Description: "Several ops"}}, batch),
		Gate:        Write,
		Profile:     Standard,
		Run:         runPatch,
	}, {
		Name:        "ctx_edit",
		Description: "Replace old_string, which must be unique unless replace_all is set, or create a file.",
		Params: append([]Param{
			{Name: "path", Type: String, Required: true},
			{Name: "old_string", Type: String},
			{Name: "new_string", Type: String, Required: true},
			{Name: "replace_all", Type: Boolean},
			{Name: "create", Type: Boolean},
		}, batch...),
		Gate:    Write,
		Profile: Power,
		Run:     runEdit,
	}}
}

func runPatch(ctx context.Context, env *Env, args Args) (Output, error) {
	if args.Has("op") == args.Has("ops") {
		return Output{}, errors.New("give either op, with its fields, or ops")
	}
	if args.Has("op") {
		op, err := patchOp(args)
		if err != nil {
			return Output{}, err
		}
		return applyEdits(ctx, env, args, op)
	}
	var ops []edit.Op
	for i, raw := range args.Objects("ops") {
		fields, err := CheckArgs("an op", opParams(), raw)
		var op edit.Op
		if err == nil {
			op, err = patchOp(fields)
		}
		if err != nil {
			return Output{}, fmt.Errorf("op %d: %w", i+1, err)
		}
		op.Name = cmp.Or(op.Name, args.String("path"))
		ops = append(ops, op)
	}
	return applyEdits(ctx, env, args, ops...)
}

func patchOp(args Args) (edit.Op, error) {
	name := args.String("op")
	form, ok := patchOps[name]
	switch {
	case !ok:
		return edit.Op{}, errors.New(`"op" is missing`)
	case name == "delete" && args.Has("start_line"):
		form.fields = []string{"start_line", "start_hash", "end_line", "end_hash"}
	case name == "insert_after" && args.Int("line") == 0:
		form.fields = []string{"line", "new_text"}
	}
	given := make(Args) // without the fields of other ops, which some clients fill in
	for _, field := range form.fields {
		if !args.Has(field) {
			return edit.Op{}, fmt.Errorf("%s needs %s, and %q is missing", name, strings.Join(form.fields, ", "), field)
		}
		given[field] = args[field]
	}
	line := edit.Anchor{Line: given.Int("line"), Hash: given.String("hash")}
	op := edit.Op{
		Kind: form.kind,
		Name: args.String("path"),
		From: cmp.Or(line, edit.Anchor{Line: given.Int("start_line"), Hash: given.String("start_hash")}),
		To:   cmp.Or(line, edit.Anchor{Line: given.Int("end_line"), Hash: given.String("end_hash")}),
		Old:  cmp.Or(given.String("old_text"), given.String("name"), given.String("find")),
		New:  cmp.Or(given.String("new_text"), given.String("replace")),
	}
	if name == "set_line" {
		op.New = cmp.Or(op.New, "\n") // a blank line, not none
	}
	return op, nil
}

func runEdit(ctx context.Context, env *Env, args Args) (Output, error) {
	op := edit.Op{Kind: edit.ReplaceUnique, Name: args.String("path"), Old: args.String("old_string"), New: args.String("new_string")}
	if args.Bool("create") {
		op.Kind = edit.Create
	} else if args.Bool("replace_all") {
		op.Kind = edit.ReplaceAll
	}
	return applyEdits(ctx, env, args, op)
}

// The agent knows what it wrote, so only a dry run shows much of the diff.
const (
	confirmedLines = 12
	dryRunLines    = 400
)

// ErrConflict is matched by the error of an edit whose file is no longer as it was read.
var ErrConflict = edit.ErrConflict

func applyEdits(ctx context.Context, env *Env, args Args, ops ...edit.Op) (out Output, err error) {
	for i := range ops {
		if ops[i].Name == "" {
			return out, errors.New(`"path" is missing`)
		}
		if ops[i].Path, err = env.Jail.Resolve(ops[i].Name); err != nil {
			return out, err
		}
		ops[i].Name = env.Relative(ops[i].Path)
	}
	options := edit.Options{
		Root:       env.Root(),
		DryRun:     args.Bool("dry_run"),
		SkipSyntax: args.Has("validate_syntax") && !args.Bool("validate_syntax"),
		IsMarker:   readers.IsGap,
		Redact:     env.Redactor.Redact,
	}
	changes, err := edit.Apply(ctx, ops, options)
	if err != nil {
		return out, err
	}
	var b strings.Builder
	if options.DryRun {
		b.WriteString("Dry run: nothing was written.\n")
	}
	for _, c := range changes {
		b.WriteString(describeChange(c, env, options.DryRun))
	}
	return Output{Text: b.String()}, nil
}

// describeChange names the file, counts the lines that changed, and shows them.
func describeChange(c edit.Change, env *Env, dryRun bool) string {
	diff := readers.Compare(readers.NewFile(c.Name, c.Before, env.Redactor), readers.NewFile(c.Name, c.After, env.Redactor))
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	text := readers.Printable(c.Name) + ": "
	if c.Created {
		text += "created, "
	}
	text += lines[len(lines)-1] + "\n"
	lines = lines[:max(len(lines)-2, 0)]
	shown := min(len(lines), confirmedLines)
	if dryRun {
		shown = min(len(lines), dryRunLines)
	} else if c.Created {
		return text
	}
	for _, line := range lines[:shown] {
		text += readers.Cut(line, 200) + "\n"
	}
	if shown < len(lines) {
		text += fmt.Sprintf("+%d more changed lines\n", len(lines)-shown)
	}
	return text
}
