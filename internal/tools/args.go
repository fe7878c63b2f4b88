package tools

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Args are a call's arguments, each of its parameter's type. A getter returns the zero value for one that is absent.
type Args map[string]any

// Check returns raw arguments as Args, or names the one that does not fit.
func (t *Tool) Check(raw map[string]any) (Args, error) {
	return CheckArgs(t.Name, t.Params, raw)
}

// CheckArgs is Check for any list of parameters, such as those of an object within a call.
func CheckArgs(of string, params []Param, raw map[string]any) (Args, error) {
	args := make(Args, len(raw))
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		i := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
		if i < 0 {
			var names []string
			for _, p := range params {
				if !p.Hidden {
					names = append(names, p.Name)
				}
			}
			return nil, fmt.Errorf("%s has no argument %q; it takes %s", of, name, strings.Join(names, ", "))
		}
		if raw[name] == nil {
			continue
		}
		p := params[i]
		value, ok := convert(raw[name], p.Type)
		if !ok {
			return nil, fmt.Errorf("%s: %q must be of type %s", of, name, p.Type)
		}
		if text, _ := value.(string); len(p.Enum) > 0 && text != "" && !slices.Contains(p.Enum, text) {
			return nil, fmt.Errorf("%s: unknown %s %q; use %s", of, name, text, strings.Join(p.Enum, ", "))
		}
		args[name] = value
	}
	for _, p := range params {
		if p.Required && !args.Has(p.Name) {
			return nil, fmt.Errorf("%s needs the argument %q", of, p.Name)
		}
	}
	return args, nil
}

// convert goes by way of JSON, so that Go callers may pass any type that would encode as the right one.
func convert(value any, to Type) (any, bool) {
	text, isText := value.(string)
	if isText && to == String {
		return text, true
	}
	// Models often quote a number or a list, or give one string for a list of them.
	encoded := []byte(text)
	if !isText {
		encoded, _ = json.Marshal(value) // what cannot be encoded then fails to decode
	}
	switch to {
	case Integer:
		n, ok := decode[float64](encoded)
		return int(n), ok && n == math.Trunc(n) && math.Abs(n) < 1<<53
	case Number:
		return decode[float64](encoded)
	case Boolean:
		return decode[bool](encoded)
	case Object:
		return decode[map[string]any](encoded)
	case Objects:
		return decode[[]map[string]any](encoded)
	case Strings:
		if list, ok := decode[[]string](encoded); ok || !isText {
			return list, ok
		}
		return []string{text}, true
	}
	return decode[string](encoded)
}

func decode[T any](encoded []byte) (value T, ok bool) {
	ok = json.Unmarshal(encoded, &value) == nil
	return value, ok
}

func get[T any](a Args, name string) T {
	value, _ := a[name].(T)
	return value
}

// Has reports whether an argument was given.
func (a Args) Has(name string) bool { return a[name] != nil }

// String returns an argument of type String.
func (a Args) String(name string) string { return get[string](a, name) }

// Int returns an argument of type Integer.
func (a Args) Int(name string) int { return get[int](a, name) }

// Number returns an argument of type Number.
func (a Args) Number(name string) float64 { return get[float64](a, name) }

// Bool returns an argument of type Boolean.
func (a Args) Bool(name string) bool { return get[bool](a, name) }

// Strings returns an argument of type Strings.
func (a Args) Strings(name string) []string { return get[[]string](a, name) }

// Object returns an argument of type Object.
func (a Args) Object(name string) map[string]any { return get[map[string]any](a, name) }

// Objects returns an argument of type Objects.
func (a Args) Objects(name string) []map[string]any { return get[[]map[string]any](a, name) }
