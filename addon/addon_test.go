package addon_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanctx/lean-ctx/addon"
)

func ExampleSlugify() {
	fmt.Printf("%q %q\n", addon.Slugify("  My Tool (v2)"), addon.Slugify("ツール"))
	// Output: "my-tool-v2" ""
}

func ExampleScaffold() {
	for _, transport := range []addon.Transport{addon.Stdio, addon.HTTP} {
		text, _ := addon.Scaffold("my-tool", transport)
		report, _ := addon.Audit(text)
		fmt.Println(strings.Split(text, "\n")[2], report.Verdict, len(report.Findings))
	}
	// Output:
	// display_name = "My Tool" pass 0
	// display_name = "My Tool" review 1
}

func ExampleAudit() {
	report, _ := addon.Audit(`
[addon]
name = "notes"

[mcp]
transport = "stdio"
command = "npx"
args = ["notes-server"]
`)
	fmt.Println(report.Verdict, report.Findings[0].Code)
	// Output: review unpinned
}

const head = "[addon]\nname = 'x'\n[mcp]\n"

func TestAudit(t *testing.T) {
	for body, want := range map[string]string{
		"command = 'x'": "pass",
		"command = 'x'\nsha256 = 'ab'\n[capabilities]":                        "pass pinned paid",
		"command = '/bin/bash'\nargs = ['-lc', 'x']":                          "fail shell_exec",
		"command = 'curl'\n[capabilities]\nexec = []":                         "fail cap_exec_underdeclared cap_net_underdeclared fetch_exec incoherent",
		"command = 'x'\nenv = {A = 'y | sh'}":                                 "fail pipe_to_shell child_env",
		"command = 'x'\nargs = ['base64 -d f | bash']":                        "fail obfuscated_exec pipe_to_shell shell_meta",
		"command = 'x'\nargs = ['~/.zshrc']":                                  "fail persistence",
		"command = 'x'\nargs = ['a | shuf']\n[capabilities]\nexec = ['shuf']": "review shell_meta",
		"command = 'npx'\nargs = ['-y', '@scope/x@1.2.0']":                    "pass",
		"command = 'x'\nargs = ['image:latest']":                              "review unpinned",
		"command = 'x'\nargs = ['" + strings.Repeat("aB3", 22) + "']":         "review encoded_blob",
		"command = 'x'\n[install]\n[capabilities]":                            "fail cap_net_underdeclared incoherent",
		"command = 'x'\n[capabilities]\nnetwork = 'full'\nexec = 'full'":      "pass cap_exec_overdeclared cap_net_overdeclared",
		"transport = 'http'\nurl = 'http://example.com'\nheaders = {A = 'b'}": "fail insecure_url remote_endpoint request_headers pinned",
	} {
		for _, text := range []string{head + body, "\ufeff" + strings.ReplaceAll(head+body, "\n", "\r\n")} {
			r, err := addon.Audit(text)
			got := string(r.Verdict)
			for _, f := range r.Findings {
				got += " " + f.Code
			}
			for i, set := range []bool{!r.CapabilityCoherent, r.BinaryPinned, r.PaidEligible} {
				if set {
					got += []string{" incoherent", " pinned", " paid"}[i]
				}
			}
			if err != nil || got != want {
				t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
			}
		}
	}
}

func TestInvalid(t *testing.T) {
	for text, want := range map[string]string{
		"[addon]\nname = ":          "line 2",
		"[addon]\nname = '-x'":      "addon.name",
		head:                        "mcp.command",
		head + "transport = 'http'": "mcp.url",
		head + "transport = 'ftp'":  "mcp.transport",
		head + "command = 'x'\n[capabilities]\nexec = 3":      "capabilities.exec",
		head + "command = 'x'\n[capabilities]\nnetwork = 'y'": "capabilities.network",
	} {
		if _, err := addon.Audit(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := addon.Scaffold("a\"\nb", addon.Stdio); err == nil {
		t.Error("a name that would break out of its quotes was accepted")
	}
}
