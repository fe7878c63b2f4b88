package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON files are edited as syntax trees, so that comments and layout stay. New
// members and items go first, where they disturb no comma or comment of the user's.

const bom = "\ufeff"

// parseJSON also reads what hujson alone would not: a BOM, an empty file, and a last comment with no line end.
func parseJSON(data []byte) (*hujson.Value, error) {
	text := strings.TrimPrefix(string(data), bom)
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		if root, err = hujson.Parse([]byte(text + "\n")); err != nil {
			return nil, fmt.Errorf(" %s", strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	return &root, nil
}

func editJSON(change func(root *hujson.Value) error) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) {
		root, err := parseJSON(data)
		if err != nil {
			return nil, err
		}
		before := root.Pack()
		if err := change(root); err != nil {
			return nil, err
		}
		after := root.Pack()
		if bytes.Equal(before, after) {
			return data, nil
		}
		if crlf := bytes.Count(data, []byte("\r\n")); crlf > 0 && crlf == bytes.Count(data, []byte("\n")) {
			after = bytes.ReplaceAll(bytes.ReplaceAll(after, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
		}
		if bytes.HasPrefix(data, []byte(bom)) {
			after = append([]byte(bom), after...)
		}
		return after, nil
	}
}

// descend returns the value at path. It adds the objects that are missing, and the value itself as absent.
func descend(v *hujson.Value, path []string, absent any) (*hujson.Value, error) {
	for depth, name := range path {
		object, ok := v.Value.(*hujson.Object)
		if !ok {
			return nil, fmt.Errorf(" /%s is not an object", strings.Join(path[:depth], "/"))
		}
		if v = v.Find("/" + name); v != nil {
			continue
		}
		member := hujson.ObjectMember{Name: hujson.Value{BeforeExtra: indent(depth + 1), Value: hujson.String(name)}, Value: toJSON(struct{}{})}
		if depth == len(path)-1 {
			member.Value = toJSON(absent)
		}
		member.Value.BeforeExtra = hujson.Extra(" ")
		if len(object.Members) == 0 && len(object.AfterExtra) == 0 {
			object.AfterExtra = indent(depth)
		}
		object.Members = slices.Insert(object.Members, 0, member)
		v = &object.Members[0].Value
	}
	return v, nil
}

func setMember(root *hujson.Value, path []string, value any) error {
	v, err := descend(root, path, value)
	if err == nil && compact(*v) != compact(toJSON(value)) {
		v.Value = toJSON(value).Value
	}
	return err
}

// setItems makes items the only ones of ours in the array at path.
func setItems(root *hujson.Value, path []string, items []any, ours func(item string) bool) error {
	v, err := descend(root, path, []any{})
	if err != nil {
		return err
	}
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf(" /%s is not an array", strings.Join(path, "/"))
	}
	var wanted []string
	for _, item := range slices.Backward(items) {
		element := toJSON(item)
		wanted = append(wanted, compact(element))
		if slices.ContainsFunc(array.Elements, func(e hujson.Value) bool { return compact(e) == compact(element) }) {
			continue
		}
		if len(array.Elements) == 0 && len(array.AfterExtra) == 0 {
			array.AfterExtra = indent(len(path))
		}
		element.BeforeExtra = indent(len(path) + 1)
		array.Elements = slices.Insert(array.Elements, 0, element)
	}
	removeItems(root, path, func(item string) bool { return ours(item) && !slices.Contains(wanted, item) })
	return nil
}

func removeItems(root *hujson.Value, path []string, ours func(item string) bool) {
	v := root.Find("/" + strings.Join(path, "/"))
	if v == nil {
		return
	}
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return
	}
	count, strict := len(array.Elements), root.IsStandard()
	array.Elements = slices.DeleteFunc(array.Elements, func(e hujson.Value) bool { return ours(compact(e)) })
	if n := len(array.Elements); n == 0 && count > 0 {
		removeMember(root, path)
	} else if n < count && strict {
		array.Elements[n-1].AfterExtra = nil // which would be written as a trailing comma
	}
}

// removeMember also removes the objects that this leaves empty.
func removeMember(root *hujson.Value, path []string) {
	parent, name := root, path[len(path)-1]
	if len(path) > 1 {
		parent = root.Find("/" + strings.Join(path[:len(path)-1], "/"))
	}
	if parent == nil || parent.Find("/"+name) == nil {
		return
	}
	object, strict := parent.Value.(*hujson.Object), root.IsStandard() // only an object has named members
	object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
	if n := len(object.Members); n > 0 && strict {
		object.Members[n-1].Value.AfterExtra = nil
	} else if n == 0 && len(bytes.TrimSpace(object.AfterExtra)) == 0 {
		if object.AfterExtra = nil; len(path) > 1 {
			removeMember(root, path[:len(path)-1])
		}
	}
}

func toJSON(value any) hujson.Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // our values are strings, lists and structs of them
	v, _ := hujson.Parse(bytes.TrimSpace(text.Bytes()))
	return v
}

// compact returns a value's text in one form, whatever its spacing, comments and order of members.
func compact(v hujson.Value) string {
	v = v.Clone()
	v.Standardize()
	var value any
	_ = json.Unmarshal(v.Pack(), &value) // it was parsed already
	return toJSON(value).String()
}

func indent(depth int) hujson.Extra { return hujson.Extra("\n" + strings.Repeat("  ", depth)) }
