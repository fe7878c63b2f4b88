// Package addon writes and inspects lean-ctx-addon.toml, the manifest of a
// third-party MCP server. It never runs or installs one.
package addon

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/leanctx/lean-ctx/internal/textfile"
)

// Transport is how a client reaches an addon.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
)

// manifest holds the parts that an audit goes by.
type manifest struct {
	Addon struct{ Name string }
	MCP   struct {
		Transport            Transport
		Command, SHA256, URL string
		Args                 []string
		Env, Headers         map[string]string
	}
	Capabilities *capabilities
	Install      *map[string]any
}

// capabilities that are left out are denied.
type capabilities struct {
	Network, Filesystem string
	Exec                any // "none", "full", or a list of programs
}

func (c *capabilities) deniesExec() bool {
	programs, isList := c.Exec.([]any)
	return c.Exec == nil || c.Exec == "none" || isList && len(programs) == 0
}

func parse(text string) (*manifest, error) {
	m := new(manifest)
	m.MCP.Transport = Stdio
	data, _ := textfile.Decode([]byte(text))
	if err := toml.Unmarshal(data, m); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	switch {
	case !isSlug(m.Addon.Name):
		return nil, fmt.Errorf("addon.name is %q: %s", m.Addon.Name, slugRule)
	case m.MCP.Transport != Stdio && m.MCP.Transport != HTTP:
		return nil, fmt.Errorf("mcp.transport is %q: use stdio or http", m.MCP.Transport)
	case m.MCP.Transport == Stdio && m.MCP.Command == "":
		return nil, errors.New("mcp.command is missing")
	case m.MCP.Transport == HTTP && m.MCP.URL == "":
		return nil, errors.New("mcp.url is missing")
	case m.Capabilities != nil:
		return m, m.Capabilities.check()
	}
	return m, nil
}

func (c *capabilities) check() error {
	_, isList := c.Exec.([]any)
	switch {
	case !slices.Contains([]string{"", "none", "full"}, c.Network):
		return fmt.Errorf("capabilities.network is %q: use none or full", c.Network)
	case !slices.Contains([]string{"", "read_only", "read_write"}, c.Filesystem):
		return fmt.Errorf("capabilities.filesystem is %q: use read_only or read_write", c.Filesystem)
	case !isList && !c.deniesExec() && c.Exec != "full":
		return fmt.Errorf("capabilities.exec is %v: use none, full or a list of programs", c.Exec)
	}
	return nil
}
