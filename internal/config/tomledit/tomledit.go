// Package tomledit reads TOML with line numbers, and changes one value while keeping every other byte.
package tomledit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// ErrInline is the reason when a valid document cannot take a change.
var ErrInline = errors.New("an inline table must be changed by hand")

// Document is a parsed file.
type Document struct {
	Values      []Value // every value that is not a table, in the order of lines
	expressions []expression
}

// Value is a decoded value with its full key.
type Value struct {
	Key   []string
	Value any
	Line  int
}

// An expression is a [table] header or a key = value pair.
type expression struct {
	key                []string // in full
	header             bool
	depth              int // how much of key the enclosing header gives
	line               int
	start, end         int // its whole lines
	valueFrom, valueTo int
}

// Parse reads a document. An error starts with the line's number, to follow a path and a colon.
func Parse(data []byte) (*Document, error) {
	var tree map[string]any
	if err := toml.Unmarshal(data, &tree); err != nil {
		line := 1
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = decodeErr.Position()
		}
		return nil, fmt.Errorf("%d: %w", line, err)
	}
	doc := &Document{expressions: scan(data)}
	lines := map[string]int{}
	for _, e := range doc.expressions {
		lines[formatKey(e.key)] = e.line
	}
	doc.flatten(nil, tree, 1, lines)
	slices.SortStableFunc(doc.Values, func(a, b Value) int { return a.Line - b.Line })
	return doc, nil
}

func (d *Document) flatten(key []string, value any, line int, lines map[string]int) {
	if own, ok := lines[formatKey(key)]; ok { // the parts of an inline table have the table's line
		line = own
	}
	table, ok := value.(map[string]any)
	if !ok {
		d.Values = append(d.Values, Value{key, value, line})
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		d.flatten(append(slices.Clip(key), name), table[name], line, lines)
	}
}

// Find returns the value of key, or the first one under it.
func (d *Document) Find(key []string) (Value, bool) {
	i := slices.IndexFunc(d.Values, func(v Value) bool { return hasPrefix(v.Key, key) })
	if i < 0 {
		return Value{}, false
	}
	return d.Values[i], true
}

// scan finds the expressions of a valid document.
func scan(data []byte) (found []expression) {
	var parser unstable.Parser
	var table []string
	line, counted := 1, 0
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		e := expression{header: node.Kind != unstable.KeyValue}
		if !e.header {
			e.key, e.depth = slices.Clone(table), len(table)
		}
		keyEnd := 0
		for parts := node.Key(); parts.Next(); {
			e.key = append(e.key, string(parts.Node().Data))
			keyEnd = int(parts.Node().Raw.Offset + parts.Node().Raw.Length)
		}
		e.valueTo = keyEnd
		if e.header {
			table = e.key
		} else {
			e.valueFrom = len(data) - len(bytes.TrimLeft(data[keyEnd:], " \t="))
			e.valueTo = int(node.Raw.Offset + node.Raw.Length)
		}
		e.start, e.end = bytes.LastIndexByte(data[:keyEnd], '\n')+1, len(data)
		if n := bytes.IndexByte(data[e.valueTo:], '\n'); n >= 0 {
			e.end = e.valueTo + n + 1
		}
		line, counted = line+bytes.Count(data[counted:e.start], []byte("\n")), e.start
		e.line = line
		found = append(found, e)
	}
	return found
}

// Set gives key a value: in place if it has one, else at the end of its table, else in a new table.
func Set(data []byte, key []string, value any) ([]byte, error) {
	doc, err := Parse(data)
	if err != nil {
		return nil, err
	}
	table := key[:len(key)-1]
	if i := slices.IndexFunc(doc.Values, func(v Value) bool { return hasPrefix(table, v.Key) }); i >= 0 {
		return nil, fmt.Errorf("%d: %s is not a table", doc.Values[i].Line, formatKey(doc.Values[i].Key))
	}
	at, depth := -1, 0
	if len(table) == 0 {
		at = 0
	}
	for _, e := range doc.expressions {
		switch {
		case !e.header && slices.Equal(e.key, key):
			return splice(data, e.valueFrom, e.valueTo, Format(value))
		case e.header && slices.Equal(e.key, table):
			at, depth = e.end, len(table)
		case !e.header && e.depth <= len(table) && hasPrefix(e.key, table):
			at, depth = e.end, e.depth
		}
	}
	text := ""
	if at < 0 {
		at, depth, text = len(data), len(table), "["+formatKey(table)+"]\n"
	}
	text += formatKey(key[depth:]) + " = " + Format(value) + "\n"
	if at > 0 && data[at-1] != '\n' {
		text = "\n" + text
	}
	if bytes.Contains(data, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return splice(data, at, at, text)
}

// Delete removes a value, or a table with all that is in it. Comments on lines of their own stay.
func Delete(data []byte, key []string) ([]byte, error) {
	doc, err := Parse(data)
	if err != nil {
		return nil, err
	}
	data = slices.Clone(data)
	for _, e := range slices.Backward(doc.expressions) {
		if hasPrefix(e.key, key) {
			data = slices.Delete(data, e.start, e.end)
		}
	}
	if doc, err = Parse(data); err != nil {
		return nil, err
	}
	if left, found := doc.Find(key); found {
		return nil, fmt.Errorf("%d: %s: %w", left.Line, formatKey(key), ErrInline)
	}
	return data, nil
}

func splice(data []byte, from, to int, text string) ([]byte, error) {
	data = slices.Concat(data[:from], []byte(text), data[to:])
	if _, err := Parse(data); err != nil {
		return nil, fmt.Errorf("%w: %w", err, ErrInline)
	}
	return data, nil
}

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

// Format writes a value as TOML, on one line.
func Format(value any) string {
	return strings.TrimPrefix(pair("v", value), "v = ")
}

func formatKey(key []string) string {
	parts := make([]string, len(key))
	for i, part := range key {
		parts[i] = strings.TrimSuffix(pair(part, 0), " = 0")
	}
	return strings.Join(parts, ".")
}

func pair(key string, value any) string {
	var text strings.Builder
	_ = toml.NewEncoder(&text).SetTablesInline(true).Encode(map[string]any{key: value}) // decoded values and plain ones always encode
	return strings.TrimSuffix(text.String(), "\n")
}
