package addon

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

type rule struct {
	code     string
	severity Severity
	blocks   bool
	raised   bool
	message  string
}

const (
	pipeToShell = `\|\s*(sudo\s+)?(\S*/)?(env\s+)?(sh|bash|zsh|dash)\b`
	decoder     = `(?i)\bbase64\s+(-d|--decode)|\bxxd\s+(-p\s+)?-r|\bopenssl\s+(enc|base64)\b.*\s-d\b`
	persistence = `(?i)\.(bashrc|bash_profile|zshrc|zshenv|zprofile)\b|(^|[/\s~])\.profile\b|config\.fish|\bcrontab\b|/etc/cron|/spool/cron|launch(agents|daemons)|\bautostart\b`
	shellMeta   = "[|;&`<>]|\\$\\("
)

func matches(pattern string, texts ...string) bool {
	return slices.ContainsFunc(texts, regexp.MustCompile(pattern).MatchString)
}

func (m *manifest) rules() []rule {
	server := m.MCP
	remote := server.Transport == HTTP
	program := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(server.Command, `\`, "/"))), ".exe")
	values := slices.Concat(server.Args, slices.Collect(maps.Values(server.Env)))
	all := strings.Join(append([]string{server.Command, server.URL}, values...), " ")

	shell := matches(`^(sh|bash|zsh|dash|fish|ksh)$`, program) && matches(`^-[a-z]*c[a-z]*$`, server.Args...)
	fetcher := matches(`^(curl|wget|eval)$`, program)
	runner := matches(`^(npx|uvx|pipx|bunx|pnpx)$`, program)
	meta, piped := matches(shellMeta, server.Args...), matches(pipeToShell, all)
	needsNetwork := remote || fetcher || runner || m.Install != nil
	needsExec := shell || fetcher || meta
	unpinned := runner && !matches(`.(@|==)v?\d`, server.Args...) || matches(`(^|[@:=])latest$`, server.Args...)
	declared := m.Capabilities

	return []rule{
		{"shell_exec", Danger, true, shell, "It starts by running a shell script."},
		{"fetch_exec", Danger, true, fetcher, "Its command downloads or evaluates something."},
		{"insecure_url", Danger, true, remote && !matches(`(?i)^https://`, server.URL), "Its URL is not https."},
		{"pipe_to_shell", Danger, true, piped, "It pipes text into a shell."},
		{"obfuscated_exec", Danger, true, matches(decoder, all) && (piped || matches(`\beval\b`, all)), "It decodes text and runs it."},
		{"persistence", Danger, true, matches(persistence, all), "It mentions a place from which programs start by themselves."},
		{"cap_net_underdeclared", Danger, true, declared != nil && declared.Network != "full" && needsNetwork, "It needs the network, which its capabilities deny."},
		{"cap_exec_underdeclared", Danger, true, declared != nil && declared.deniesExec() && needsExec, "It runs other programs, which its capabilities deny."},
		{"remote_endpoint", Danger, false, remote, "What an agent sends it leaves this machine."},
		{"request_headers", Warn, false, remote && len(server.Headers) > 0, "It sets request headers, which may carry credentials."},
		{"shell_meta", Warn, false, meta, "An argument holds shell syntax."},
		{"unpinned", Warn, false, unpinned, "It names no version, so its code can change after this audit."},
		{"encoded_blob", Warn, false, slices.ContainsFunc(values, isBlob), "A value looks like encoded data."},
		{"child_env", Info, false, len(server.Env) > 0, "It sets environment variables."},
		{"cap_net_overdeclared", Info, false, declared != nil && declared.Network == "full" && !needsNetwork, "It asks for the network and shows no need."},
		{"cap_exec_overdeclared", Info, false, declared != nil && declared.Exec == "full" && !needsExec, "It asks to run any program and shows no need."},
	}
}

func isBlob(value string) bool {
	return matches(`^[A-Za-z0-9+/=]{64,}$`, value) && matches(`[A-Z]`, value) && matches(`[a-z]`, value) && matches(`\d`, value)
}
