package tools

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/internal/config"
	"github.com/leanctx/lean-ctx/internal/config/tomledit"
	"github.com/leanctx/lean-ctx/internal/tokens"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

const (
	referencePath = "../../docs/reference.md"
	rewrite       = "go test ./internal/tools -run TestReference -update"
)

// cost is what a profile adds to every conversation, in tokens.
func cost(profile string) int {
	var listed []map[string]any
	for _, tool := range InProfile(profile) {
		listed = append(listed, map[string]any{"name": tool.Name, "description": tool.Description, "inputSchema": tool.Schema()})
	}
	text, _ := json.Marshal(listed)
	return tokens.Count(string(text)) + tokens.Count(Instructions)
}

func TestProfilesStaySmall(t *testing.T) {
	for profile, want := range map[string]struct{ tools, tokens int }{"minimal": {5, 700}, "standard": {16, 2000}} {
		if n, tokens := len(InProfile(profile)), cost(profile); n != want.tools || tokens > want.tokens {
			t.Errorf("%s has %d tools in %d tokens; want %d in at most %d", profile, n, tokens, want.tools, want.tokens)
		}
	}
}

func TestReference(t *testing.T) {
	want := "# Reference: tools and settings\n\nGenerated from their declarations by `" + rewrite + "`.\n" + toolsReference() + settingsReference()
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePath); string(got) != want {
		t.Errorf("docs/reference.md is stale (%v); run: %s", err, rewrite)
	}
}

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.NewReplacer("|", `\|`, "<(", `\<(`).Replace(strings.TrimSpace(cell))
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func heading(cells ...string) string {
	return "\n" + row(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}

// code lists the texts that are not empty, each as code.
func code(texts ...string) string {
	if texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }); len(texts) == 0 {
		return ""
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}

func oneOf(choices []string) string {
	if choices == nil {
		return ""
	}
	return " One of " + code(choices...) + "."
}

func when(condition bool, text string) string { return map[bool]string{true: text}[condition] }

func toolsReference() string {
	page := `
## Tools

An agent calls a tool over MCP, a script with ` + "`lean-ctx call TOOL --json ARGUMENTS`" + `, and Go code with [Engine.Call](sdk.md).
Each [profile](settings.md#tool-profiles) holds the one before it. Its cost is the tools' names, descriptions and schemas as compact
JSON, plus the server's instructions, in o200k tokens.
` + heading("Profile", "Tools", "Tokens", "Adds")
	for i, profile := range config.ToolProfiles {
		var added []string
		for _, tool := range All() {
			if tool.Profile == Profile(i) {
				added = append(added, fmt.Sprintf("[%s](#%[1]s)", tool.Name))
			}
		}
		page += row(profile, fmt.Sprint(len(InProfile(profile))), fmt.Sprint(cost(profile)), strings.Join(added, ", "))
	}
	page += "\nAn argument marked *unlisted* is accepted, and left out of the schema to save tokens.\n"
	for _, tool := range All() {
		page += fmt.Sprintf("\n### %s\n\n%s%s\n", tool.Name, tool.Description,
			map[Gate]string{Write: " The SDK needs `AllowWrite`.", Exec: " The SDK needs `AllowExec`."}[tool.Gate])
		page += heading("Argument", "Type", "Notes")
		for _, p := range tool.Params {
			page += row(code(p.Name), string(p.Type)+when(p.Required, ", required")+when(p.Hidden, ", *unlisted*"),
				when(p.Description != "", p.Description+".")+oneOf(p.Enum))
		}
	}
	return page
}

func settingsReference() string {
	page := `
## Settings

[Settings](settings.md) says where they are kept, and lists the other variables. A ` + "`*`" + ` stands for a name that you choose.
The last column says whether a project's own file may set the key before ` + "`lean-ctx trust`" + `.
` + heading("Key", "Default", "Meaning", "Variable", "Untrusted")
	defaults := map[string]string{}
	for _, v := range config.Default().Values() {
		if list, isList := v.Value.([]string); v.Value != "" && (!isList || list != nil) {
			defaults[v.Name] = tomledit.Format(v.Value)
		}
	}
	for _, key := range config.Keys {
		untrusted := "no"
		if key.Open {
			untrusted = "yes"
		} else if key.Safe != nil {
			untrusted = "only " + code(tomledit.Format(key.Safe))
		}
		page += row(code(key.Name), code(defaults[key.Name]), key.Doc+oneOf(key.Choices), code(key.Env), untrusted)
	}
	return page
}
