// Package config finds lean-ctx's folders and loads its settings: defaults,
// then the global file, the project's file and the environment.
package config

import "time"

// Settings are the values in force. Keys documents each one.
type Settings struct {
	Shell           Shell
	AllowPaths      []string // absolute after Load
	ExtraRoots      []string // absolute after Load
	SecretDetection SecretDetection
	ClaudeDenyRules bool
	Compression     string // off, lite, standard or max, with the context profile applied
	ToolProfile     string // minimal, standard or power
	ProfileName     string
	Profiles        map[string]*Profile
	CachePolicy     string // see Stubs
	Index           Index
	Ledger          bool
	Model           string
	Prices          map[string]*Price // the user's overrides only, by model
	Remote          []string
	RemoteCA        string
	Embedder        Embedder

	// CompressionOffUntil is set while "lean-ctx compression off" lasts.
	CompressionOffUntil time.Time
	// Untrusted lists the keys of the project's file that wait for "lean-ctx trust".
	Untrusted []string

	sources map[string]string
}

// Shell governs which commands run, and which are compressed.
type Shell struct {
	Allowlist  []string // nil is the built-in list; empty turns the check off
	Extra      []string
	Excluded   []string
	Denied     []string
	Strict     bool
	Security   string // enforce, warn or off
	Activation string // agents-only, always or off
}

// SecretDetection governs redaction.
type SecretDetection struct {
	Enabled         bool
	CustomPatterns  []string // valid regular expressions after Load
	ExcludePatterns []string
}

// Profile is a context profile: how files and command output are shown by default.
type Profile struct {
	ReadMode    string
	Stubs       bool
	Compression string // empty leaves compression_level in force
}

// Index chooses the files to index.
type Index struct {
	Include, Exclude []string
	Secret           []string // hidden from every tool too
	RespectGitignore bool
}

// Price is in US dollars for a million tokens. Zero means not set.
type Price struct{ Input, Output float64 }

// Embedder names an embedding server. An empty Provider means none.
type Embedder struct{ Provider, URL, Model string }

// Default returns the built-in settings. It reads no file and no variable.
func Default() *Settings {
	return &Settings{
		Shell:           Shell{Security: "enforce", Activation: "agents-only"},
		SecretDetection: SecretDetection{Enabled: true},
		ClaudeDenyRules: true,
		Compression:     "lite",
		ToolProfile:     "standard",
		ProfileName:     "coder",
		Profiles: map[string]*Profile{
			"coder":       {ReadMode: "auto", Stubs: true},
			"bugfix":      {ReadMode: "auto", Stubs: true, Compression: "lite"},
			"ci-debug":    {ReadMode: "auto", Stubs: true, Compression: "standard"},
			"exploration": {ReadMode: "map", Stubs: true, Compression: "max"},
			"review":      {ReadMode: "map", Stubs: true},
			"hotfix":      {ReadMode: "signatures", Stubs: true},
			"passthrough": {ReadMode: "full", Compression: "off"},
		},
		CachePolicy: "aggressive",
		Index:       Index{RespectGitignore: true},
		Ledger:      true,
		Prices:      map[string]*Price{},
		sources:     map[string]string{},
	}
}

// Profile returns the active context profile.
func (s *Settings) Profile() Profile { return *s.Profiles[s.ProfileName] }

// Stubs reports whether a re-read may be answered with a stub or a delta.
func (s *Settings) Stubs() bool { return s.CachePolicy == "aggressive" && s.Profile().Stubs }

// profile returns the named profile, which starts as a copy of the default one.
func (s *Settings) profile(name string) *Profile {
	if s.Profiles[name] == nil {
		s.Profiles[name] = Default().Profiles["coder"]
	}
	return s.Profiles[name]
}

func (s *Settings) price(model string) *Price {
	if s.Prices[model] == nil {
		s.Prices[model] = &Price{}
	}
	return s.Prices[model]
}
