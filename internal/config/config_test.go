package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func project(t *testing.T, global, local string) (Dirs, string) {
	dirs, root := DirsIn(t.TempDir()), t.TempDir()
	must(t, os.WriteFile(dirs.ConfigFile(), []byte(global), 0o600))
	must(t, os.WriteFile(filepath.Join(root, ProjectFile), []byte(local), 0o600))
	return dirs, root
}

func mustLoad(t *testing.T, dirs Dirs, root string) *Settings {
	t.Helper()
	s, err := Load(dirs, root)
	must(t, err)
	return s
}

func TestLaterSourcesWin(t *testing.T) {
	dirs, root := project(t,
		"\ufeffmodel = 'a'\r\ncache_policy = 'off'\r\nallow_paths = ['../lib']\r\n[prices.'gpt-4.1']\r\ninput = 2\r\n",
		"cache_policy = 'safe'\ncompression_level = 'max'\n")
	t.Setenv("LEAN_CTX_COMPRESSION", "standard")
	t.Setenv("LEAN_CTX_ALLOW_PATH", "/a:/b")
	s := mustLoad(t, dirs, root)
	if s.CachePolicy != "safe" || s.Compression != "standard" || s.Stubs() || s.Prices["gpt-4.1"].Input != 2 {
		t.Errorf("got %+v", s)
	}
	if want := []string{filepath.Join(root, "../lib"), "/a", "/b"}; !slices.Equal(s.AllowPaths, want) {
		t.Errorf("AllowPaths = %q, want %q", s.AllowPaths, want)
	}
	if got := s.Source("model"); got != dirs.ConfigFile()+":1" {
		t.Errorf("source = %s", got)
	}
}

// The ledger is of all the user's projects.
func TestProjectSetsNoPricesUntilTrusted(t *testing.T) {
	dirs, root := project(t, "", "model = 'dear'\nprices.default = {input = 900, output = 900}\n")
	if s := mustLoad(t, dirs, root); s.Model != "" || len(s.Prices) > 0 {
		t.Errorf("got %q, %v", s.Model, s.Prices)
	}
}

func TestAddressesHoldNoCredentials(t *testing.T) {
	const address = "https://ci:sesame@example.com"
	dirs, root := project(t, "", "")
	t.Setenv("LEAN_CTX_REMOTE", address)
	_, err := Load(dirs, root)
	for _, err := range []error{err, Set(dirs, "remote", address), Set(dirs, "embedder.url", address)} {
		if err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("got %v", err)
		}
	}
}

func TestProjectLoosensNothingUntilTrusted(t *testing.T) {
	local := "shell_allowlist = []\nshell_strict_mode = true\nremote = 'http://localhost:1'\nsecret_detection = {enabled = false}\n"
	dirs, root := project(t, "", local)
	loose := func() bool {
		s := mustLoad(t, dirs, root)
		if open := s.Shell.Allowlist != nil; !s.Shell.Strict || open != (s.Remote != nil) || open == s.SecretDetection.Enabled {
			t.Fatalf("got %+v", s)
		}
		return len(s.Untrusted) == 0
	}
	if loose() {
		t.Error("loosened without trust")
	}
	granted, err := Trust(dirs, root)
	must(t, err)
	if !loose() || len(granted) != 3 {
		t.Errorf("trust granted %v", granted)
	}
	must(t, os.WriteFile(filepath.Join(root, ProjectFile), []byte(local+"\n"), 0o600))
	if loose() {
		t.Error("trust outlived an edit")
	}
}

func TestMistakesNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nshell_alowlist = []":                      `:2: unknown setting "shell_alowlist"; the nearest is "shell_allowlist"`,
		"[index]\ntool_profile = 'power'":            `:2: unknown setting "index.tool_profile"; the nearest is "tool_profile"`,
		"# note\nshell_strict_mode = 'yes'":          ":2: shell_strict_mode must be true or false",
		"compression_level = 'high'":                 ":1: compression_level must be one of",
		"allow_paths = [1]":                          ":1: allow_paths must be a list of strings",
		"[secret_detection]\ncustom_patterns = '('":  ":2: secret_detection.custom_patterns: error parsing regexp",
		"model = 'a'\n\nmodel = 'b'":                 ":3: ",
		"model = 'a'\nshell_security = \"off\nx = 1": ":2: ",
		"profile = 'nope'":                           `:1: unknown profile "nope"`,
	} {
		dirs, root := project(t, "", text)
		if _, err := Load(dirs, root); err == nil || !strings.Contains(err.Error(), ProjectFile+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestCompressionOffEnds(t *testing.T) {
	dirs, root := project(t, "compression_level = 'max'\n", "")
	must(t, SetCompression(dirs, "off"))
	if s := mustLoad(t, dirs, root); s.Compression != "off" {
		t.Errorf("level = %s", s.Compression)
	}
	past := time.Now().Add(-pauseLength)
	must(t, os.Chtimes(pauseFile(dirs), past, past))
	if s := mustLoad(t, dirs, root); s.Compression != "max" {
		t.Errorf("level after eight hours = %s", s.Compression)
	}
}

func TestConcurrentChangesAreAllKept(t *testing.T) {
	dirs := DirsIn(t.TempDir())
	var group conc.WaitGroup
	for i := range 8 {
		group.Go(func() { must(t, Allow(dirs, []string{fmt.Sprint("tool", i)}, nil)) })
	}
	group.Wait()
	if extra := mustLoad(t, dirs, "").Shell.Extra; len(extra) != 8 {
		t.Errorf("got %q", extra)
	}
}

func TestWritableFallsBackToAPrivateFolder(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	dir := filepath.Join(os.DevNull, "cache")
	first, err := Writable(dir)
	must(t, err)
	if second, _ := Writable(dir); second != first || !strings.HasPrefix(first, os.TempDir()) {
		t.Errorf("got %s, then %s", first, second)
	}
	must(t, os.Chmod(privateTemp(), 0o777))
	if got, err := Writable(dir); err == nil {
		t.Errorf("used %s, which others can write", got)
	}
}
