// Package tools declares each tool once, with its handler and its text. MCP,
// "lean-ctx call", the SDK, the profiles and the reference page all derive from these.
package tools

import (
	"context"
	"encoding/json"
)

// Tool is one thing that an agent can call.
type Tool struct {
	Name        string
	Description string
	Params      []Param
	Gate        Gate
	// ReadOnly marks a tool that changes nothing although it has a gate.
	ReadOnly bool
	// Profile is the smallest profile that lists the tool.
	Profile Profile
	// Run gets arguments that fit Params. Its text and its error are redacted afterwards.
	Run func(context.Context, *Env, Args) (Output, error)
}

// Gate is the permission that a tool needs.
type Gate uint8

// The gates.
const (
	Open Gate = iota
	Write
	Exec
)

// Profile is a set of tools. Each holds the ones before it.
type Profile uint8

// The profiles, in the order of config.ToolProfiles.
const (
	Minimal Profile = iota
	Standard
	Power
)

// Param is one parameter of a tool.
type Param struct {
	Name        string
	Type        Type
	Description string
	Required    bool
	Enum        []string
	// Hidden parameters are accepted, and left out of the schema, which every conversation pays for.
	Hidden bool
}

// Type is a parameter's type.
type Type string

// The types of parameter.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Object  Type = "object"
	Strings Type = "array of strings"
	Objects Type = "array of objects"
)

// Schema returns the JSON Schema of the tool's arguments. It is flat, since model APIs reject anything else.
func (t *Tool) Schema() json.RawMessage {
	type property struct {
		Type        Type      `json:"type"`
		Items       *property `json:"items,omitempty"`
		Enum        []string  `json:"enum,omitempty"`
		Description string    `json:"description,omitempty"`
	}
	properties, required := map[string]property{}, []string{}
	for _, p := range t.Params {
		if p.Hidden {
			continue
		}
		described := property{Type: p.Type, Enum: p.Enum, Description: p.Description}
		if element, ok := elementTypes[p.Type]; ok {
			described.Type, described.Items = "array", &property{Type: element}
		}
		properties[p.Name] = described
		if p.Required {
			required = append(required, p.Name)
		}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required}) // plain data
	return schema
}

var elementTypes = map[Type]Type{Strings: String, Objects: Object}
