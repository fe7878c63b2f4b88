package config

import (
	"fmt"
	"regexp"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/leanctx/lean-ctx/internal/endpoint"
)

// Key declares one setting. Loading, "config show", "config set" and the reference page all derive from it.
type Key struct {
	Name    string // a * stands for a name that the user chooses
	Doc     string
	Env     string   // the variable that overrides it, if any
	Choices []string // the values allowed, if they are limited
	Open    bool     // a project may set it without trust
	Safe    any      // the one value that an untrusted project may give a key that is not open

	adds  bool               // a list that each source adds to, and none replaces
	paths bool               // a list of paths, so that its variable may be split at colons
	check func(string) error // of a string, or of each string in a list
	field func(s *Settings, star string) any
}

// Levels are the compression levels, from none to the densest.
var Levels = []string{"off", "lite", "standard", "max"}

// ToolProfiles are the sets of MCP tools, from the smallest.
var ToolProfiles = []string{"minimal", "standard", "power"}

// Keys declares every setting.
var Keys = []Key{
	{Name: "compression_level", Env: "LEAN_CTX_COMPRESSION", Choices: Levels, Open: true,
		Doc:   "How densely command output is compressed.",
		field: func(s *Settings, _ string) any { return &s.Compression }},
	{Name: "tool_profile", Env: "LEAN_CTX_TOOL_PROFILE", Choices: ToolProfiles, Safe: "minimal",
		Doc:   "Which tools the MCP server lists.",
		field: func(s *Settings, _ string) any { return &s.ToolProfile }},
	{Name: "profile", Env: "LEAN_CTX_PROFILE", Open: true,
		Doc:   "The context profile: default read mode, stubs and compression.",
		field: func(s *Settings, _ string) any { return &s.ProfileName }},
	{Name: "cache_policy", Env: "LEAN_CTX_CACHE_POLICY", Choices: []string{"aggressive", "safe", "off"}, Open: true,
		Doc:   "Only aggressive answers a re-read with a stub.",
		field: func(s *Settings, _ string) any { return &s.CachePolicy }},
	{Name: "allow_paths", Env: "LEAN_CTX_ALLOW_PATH", adds: true, paths: true,
		Doc:   "Files and folders outside the project that tools may use.",
		field: func(s *Settings, _ string) any { return &s.AllowPaths }},
	{Name: "extra_roots", Env: "LEAN_CTX_EXTRA_ROOTS", adds: true, paths: true,
		Doc:   "Other projects that tools may use.",
		field: func(s *Settings, _ string) any { return &s.ExtraRoots }},
	{Name: "secret_paths", adds: true, Open: true, check: checkGlob,
		Doc:   "More files that tools never show, as lines of a .gitignore without negation. An absolute path starts with //.",
		field: func(s *Settings, _ string) any { return &s.Index.Secret }},
	{Name: "denied_commands", adds: true, Open: true,
		Doc:   `Commands that are refused whatever the allowlist says, such as "git push *".`,
		field: func(s *Settings, _ string) any { return &s.Shell.Denied }},
	{Name: "claude_deny_rules", Safe: true,
		Doc:   "Add Claude Code's deny rules for Read and Bash to those two.",
		field: func(s *Settings, _ string) any { return &s.ClaudeDenyRules }},
	{Name: "shell_allowlist", Env: "LEAN_CTX_SHELL_ALLOWLIST",
		Doc:   "Replaces the built-in list of programs that may run; [] allows all.",
		field: func(s *Settings, _ string) any { return &s.Shell.Allowlist }},
	{Name: "shell_allowlist_extra", adds: true,
		Doc:   "Programs added to the allowlist.",
		field: func(s *Settings, _ string) any { return &s.Shell.Extra }},
	{Name: "excluded_commands", adds: true, Open: true,
		Doc:   `Commands that run uncompressed, such as "make" or "git log". They are not blocked.`,
		field: func(s *Settings, _ string) any { return &s.Shell.Excluded }},
	{Name: "shell_strict_mode", Safe: true,
		Doc:   "Also refuse $(...), backticks and <(...).",
		field: func(s *Settings, _ string) any { return &s.Shell.Strict }},
	{Name: "shell_security", Env: "LEAN_CTX_SHELL_SECURITY", Choices: []string{"enforce", "warn", "off"}, Safe: "enforce",
		Doc:   "What happens to a command that the allowlist refuses.",
		field: func(s *Settings, _ string) any { return &s.Shell.Security }},
	{Name: "shell_activation", Choices: []string{"agents-only", "always", "off"}, Safe: "off",
		Doc:   "When the shell hook compresses.",
		field: func(s *Settings, _ string) any { return &s.Shell.Activation }},
	{Name: "savings_ledger", Env: "LEAN_CTX_SAVINGS_LEDGER", Safe: false,
		Doc:   "Record token counts in the local ledger.",
		field: func(s *Settings, _ string) any { return &s.Ledger }},
	{Name: "model", Env: "LEAN_CTX_MODEL",
		Doc:   "The model whose prices turn saved tokens into dollars.",
		field: func(s *Settings, _ string) any { return &s.Model }},
	{Name: "remote", Env: "LEAN_CTX_REMOTE", check: endpoint.CheckPublic,
		Doc:   "URLs of the OpenSearch nodes that hold a team's index.",
		field: func(s *Settings, _ string) any { return &s.Remote }},
	{Name: "remote_ca", Env: "LEAN_CTX_REMOTE_CA",
		Doc:   "A PEM file with the certificate authority of those nodes.",
		field: func(s *Settings, _ string) any { return &s.RemoteCA }},
	{Name: "secret_detection.enabled", Safe: true,
		Doc:   "Redact secrets in what tools and commands return.",
		field: func(s *Settings, _ string) any { return &s.SecretDetection.Enabled }},
	{Name: "secret_detection.custom_patterns", adds: true, Open: true, check: checkRegexp,
		Doc:   "More regular expressions to redact.",
		field: func(s *Settings, _ string) any { return &s.SecretDetection.CustomPatterns }},
	{Name: "secret_detection.exclude_patterns", adds: true, check: checkRegexp,
		Doc:   "Regular expressions for text that is never redacted.",
		field: func(s *Settings, _ string) any { return &s.SecretDetection.ExcludePatterns }},
	{Name: "index.include", Open: true, check: checkGlob,
		Doc:   "Index only the files that match one of these globs.",
		field: func(s *Settings, _ string) any { return &s.Index.Include }},
	{Name: "index.exclude", adds: true, Open: true, check: checkGlob,
		Doc:   "Globs of files to leave out of the index.",
		field: func(s *Settings, _ string) any { return &s.Index.Exclude }},
	{Name: "index.respect_gitignore", Safe: true,
		Doc:   "Leave out what git ignores.",
		field: func(s *Settings, _ string) any { return &s.Index.RespectGitignore }},
	{Name: "embedder.provider", Choices: []string{"", "ollama", "openai"},
		Doc:   "The API of an embedding server; openai is any compatible one.",
		field: func(s *Settings, _ string) any { return &s.Embedder.Provider }},
	{Name: "embedder.url", check: endpoint.CheckPublic,
		Doc:   "That server's base URL.",
		field: func(s *Settings, _ string) any { return &s.Embedder.URL }},
	{Name: "embedder.model",
		Doc:   "The model to ask it for.",
		field: func(s *Settings, _ string) any { return &s.Embedder.Model }},
	{Name: "profiles.*.read_mode", Choices: []string{"auto", "full", "map", "signatures", "aggressive", "entropy", "task", "reference"}, Open: true,
		Doc:   "A context profile's default read mode.",
		field: func(s *Settings, name string) any { return &s.profile(name).ReadMode }},
	{Name: "profiles.*.stubs", Open: true,
		Doc:   "Whether it answers a re-read with a stub.",
		field: func(s *Settings, name string) any { return &s.profile(name).Stubs }},
	{Name: "profiles.*.compression", Choices: append([]string{""}, Levels...), Open: true,
		Doc:   "Its compression level, in place of compression_level.",
		field: func(s *Settings, name string) any { return &s.profile(name).Compression }},
	{Name: "prices.*.input",
		Doc:   "A model's price in US dollars for a million input tokens.",
		field: func(s *Settings, model string) any { return &s.price(model).Input }},
	{Name: "prices.*.output",
		Doc:   "The same for output tokens.",
		field: func(s *Settings, model string) any { return &s.price(model).Output }},
}

func checkRegexp(pattern string) error {
	_, err := regexp.Compile(pattern)
	return err
}

func checkGlob(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a valid glob", pattern)
	}
	return nil
}
