// Package jsonschema takes the place of the validator that mcp-go links for two
// options, WithInputSchemaValidation and WithOutputSchemaValidation. We use
// neither: tools.Tool.Check checks arguments, and results are plain text.
//
// The real package compiles five metaschemas as a program starts. That was three
// fifths of the start-up of every command, and the shell hook starts two.
package jsonschema

import "io"

const absent = "mcp-go's schema validation is not linked: remove the replace directive from go.mod"

// The types that mcp-go names.
type (
	Compiler        struct{}
	Schema          struct{}
	ValidationError struct {
		error
		InstanceLocation []string
		ErrorKind        interface{ LocalizedString(printer any) string }
		Causes           []*ValidationError
	}
)

// The functions panic, since mcp-go answers an error by skipping the validation.

func NewCompiler() *Compiler                      { panic(absent) }
func UnmarshalJSON(io.Reader) (any, error)        { panic(absent) }
func (*Compiler) AddResource(string, any) error   { panic(absent) }
func (*Compiler) Compile(string) (*Schema, error) { panic(absent) }
func (*Schema) Validate(any) error                { panic(absent) }
