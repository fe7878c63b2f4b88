package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/leanctx/lean-ctx/internal/config/tomledit"
	"github.com/leanctx/lean-ctx/internal/spelling"
)

// setting is a key with its *, if it has one, filled in.
type setting struct {
	Key
	star string
}

func (k setting) name() string { return strings.Replace(k.Name, "*", k.star, 1) }

// lookup finds the key with this dotted name, or names the nearest one.
func lookup(name string) (setting, error) {
	for _, key := range Keys {
		before, after, wild := strings.Cut(key.Name, "*")
		if !wild && name == key.Name {
			return setting{key, ""}, nil
		}
		if wild && len(name) > len(before)+len(after) && strings.HasPrefix(name, before) && strings.HasSuffix(name, after) {
			return setting{key, name[len(before) : len(name)-len(after)]}, nil
		}
	}
	// A key under the wrong table is as likely as a misspelt one, so the last parts count double.
	last := func(s string) string { return s[strings.LastIndexByte(s, '.')+1:] }
	far := func(k Key) int {
		return spelling.Distance(name, k.Name) + 2*spelling.Distance(last(name), last(k.Name))
	}
	nearest := slices.MinFunc(Keys, func(a, b Key) int { return far(a) - far(b) })
	return setting{}, fmt.Errorf("unknown setting %q; the nearest is %q", name, nearest.Name)
}

// set stores a value as TOML decodes it, if it suits the key.
func (s *Settings) set(k setting, value any, source string) error {
	ok, want := false, ""
	var texts []string
	switch field := k.field(s, k.star).(type) {
	case *bool:
		*field, ok = value.(bool)
		want = "true or false"
	case *float64:
		if whole, isWhole := value.(int64); isWhole {
			value = float64(whole)
		}
		*field, ok = value.(float64)
		ok, want = ok && *field >= 0 && !math.IsInf(*field, 0), "a number, zero or more"
	case *string:
		*field, ok = value.(string)
		texts, want = []string{*field}, "a string"
		if k.Choices != nil {
			ok, want = ok && slices.Contains(k.Choices, *field), "one of "+tomledit.Format(k.Choices)
		}
	case *[]string:
		texts, ok = stringList(value)
		want = `a list of strings, such as ["a", "b"]`
		if !k.adds {
			*field = []string{}
		} else if earlier := s.sources[k.name()]; earlier != "" {
			source = earlier + ", " + source
		}
		*field = append(*field, texts...)
	}
	if !ok {
		return fmt.Errorf("%s must be %s, not %s", k.name(), want, tomledit.Format(value))
	}
	for _, text := range texts {
		if k.check != nil {
			if err := k.check(text); err != nil {
				return fmt.Errorf("%s: %w", k.name(), err)
			}
		}
	}
	s.sources[k.name()] = source
	return nil
}

// stringList also takes one string as a list of one.
func stringList(value any) (texts []string, ok bool) {
	switch value := value.(type) {
	case string:
		return []string{value}, true
	case []string:
		return value, true
	case []any:
		for _, item := range value {
			text, ok := item.(string)
			if !ok {
				return nil, false
			}
			texts = append(texts, text)
		}
		return texts, true
	}
	return nil, false
}

// parse reads a value typed on a command line or in a variable. Text that
// does not suit the key comes back as it is, for set to refuse.
func (k setting) parse(text string) any {
	switch k.field(Default(), k.star).(type) {
	case *bool:
		if value, err := parseBool(text); err == nil {
			return value
		}
	case *float64:
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value
		}
	case *[]string:
		if doc, err := tomledit.Parse([]byte("list = " + text)); err == nil && strings.HasPrefix(text, "[") {
			return doc.Values[0].Value
		}
		if k.check != nil { // patterns hold commas of their own
			return []string{text}
		}
		items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || k.paths && r == ':' })
		for i, item := range items {
			items[i] = strings.TrimSpace(item)
		}
		return items
	}
	return text
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "1", "true", "on", "yes":
		return true, nil
	case "0", "false", "off", "no":
		return false, nil
	}
	return false, errors.New("not true or false")
}

// On reports whether a variable's value turns a switch on.
func On(value string) bool {
	on, _ := parseBool(value)
	return on
}

// Value is one setting in force.
type Value struct {
	Name   string `json:"name"`
	Value  any    `json:"value"`
	Source string `json:"source"` // "default", a file and line, or a variable
}

// Values lists the settings in the order of Keys. Of the keys with a * it lists those that were set.
func (s *Settings) Values() []Value {
	var values []Value
	for _, key := range Keys {
		names := []string{key.Name}
		if strings.Contains(key.Name, "*") {
			names = slices.Sorted(maps.Keys(s.sources))
		}
		for _, name := range names {
			if k, _ := lookup(name); k.Name == key.Name {
				values = append(values, Value{name, reflect.ValueOf(k.field(s, k.star)).Elem().Interface(), s.Source(name)})
			}
		}
	}
	return values
}

// Source says where the named setting's value came from.
func (s *Settings) Source(name string) string { return cmp.Or(s.sources[name], "default") }
