package secrets

import (
	"os"
	"strings"
	"testing"
)

// Made up, and joined to their prefixes at run time so that no scanner takes this file for a leak.
const (
	random  = "q7Zr2LmX9vKp4TdW8nYc3HsB6jFg1AeU5oRi"
	keyLine = random + "k2Vx+9Qw/3Nb7Mz5Lt8Jh4Gd6Ks0"
	begin   = "-----BEGIN RSA " + "PRIVATE KEY-----"
	end     = "-----END RSA " + "PRIVATE KEY-----"
)

func TestRedacts(t *testing.T) {
	for _, c := range []struct{ before, secret, after, label string }{
		{"id = ", "AKIA" + "Q7ZR2LMX9VKP4TDW", "", "AWS key"},
		{"token: ", "ghp_" + random, "\r\n", "GitHub token"},
		{`"x\n`, "github_pat_" + random, `"`, "GitHub token"},
		{"", "xoxb-" + "1234-" + random, " ", "Slack token"},
		{"'", "sk_live_" + random, "'", "Stripe key"},
		{"use ", "sk-" + "ant-api03-" + random, ".", "API key"},
		{"cookie=", "eyJ" + random + ".eyJ" + random + "." + random, ";", "JSON web token"},
		{"curl -H 'Authorization: Bearer ", "abc123.def456", "'", "Bearer token"},
		{"authorization: Basic ", "dXNlcjpodW50ZXI=", "", "Authorization header"},
		{"postgres://app:", "hunter@two", "@db:5432/app", "URL password"},
		{"GET /v1?api_key=", "abc123def", "&page=2", "API key param"},
		{`const apiKey = "`, "abcdef123456", `";`, "API key param"},
		{`API_KEY: str = "`, "abcdef123456", `"`, "API key param"},
		{`{\"client_secret\":\"`, random, `\"}`, "Generic long secret"},
		{"aws_secret_access_key = ", "wJal/" + random, "\n", "API key param"},
		{"export DB_PASSWORD=", "correcthorse", "\n", "Password"},
		{"  password: ", "hunter22", "\n", "Password"},
		{"mysql --password=", "hunter22", " app", "Password"},
		{"'db_pass' => '", "s3cr3t!", "',", "Password"},
		{`"key": "` + begin, `\n` + keyLine + `\nAb==\n`, end + `\n",`, "Private key block"},
		{begin + "\n", "MIIBfake", "\n" + end, "Private key block"},
		{begin + "\n", keyLine, "\nother output\n", "Private key block"},
		{"other\noutput\n", keyLine, "\n" + end, "Private key block"},
	} {
		var r *Redactor
		want := c.before + "[REDACTED:" + c.label + "]" + c.after
		if got := r.Redact(c.before + c.secret + c.after); got != want || !HasMarker(got) || r.Redact(got) != got {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		`if token == "" {`, "cost_per_token: 1.4e-06", "password: *****", "token:", "token:\n  " + random,
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
		`"integrity": "sha512-` + keyLine + `=="`, "example.com/token v1.2.0 h1:" + random + "=",
		`"registry-auth-token": "^5.0.2-beta.1"`, `checksum = "` + random + `"`,
		"token = base64.b64encode(raw)", "password = password2", "Password: cfg.Password1,", "secret = sha256(seed)",
		"password: ${DB_PASSWORD}", "TOKEN=$(cat token1)", "API_KEY=<your-key-1>", `'password' => 'required|min:8'`,
		"PWD=/home/app1", "bypass=enabled1", `cacheKey = "` + random + `"`, "Bearer authentication is used",
		"https://user:password@host", "http://localhost:8080/a@b", "task-" + random,
		`if strings.HasPrefix(s, "` + begin + "\") {\n\treturn s + \"" + end + `"`,
	} {
		if got := (*Redactor)(nil).Redact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNoRangeLeaksAKey(t *testing.T) {
	text := "before\r\n" + begin + "\r\n" + strings.Repeat("  "+keyLine+"\r\n", 2) + "  Zq==\r\n" + end + "\r\ntoken = '" + random + "'\r\n"
	for start := range len(text) {
		for end := start; end <= len(text); end += 7 {
			got := (*Redactor)(nil).RedactRange([]byte(text), start, end)
			if strings.ContainsAny(got, "0123456789qZ") || strings.Count(got, "\r") != strings.Count(text[start:end], "\r") {
				t.Fatalf("%q became %q", text[start:end], got)
			}
		}
	}
}

func TestOptions(t *testing.T) {
	const text = "ticket T-123\ntoken=" + random
	for want, opts := range map[string]Options{
		text: {Disabled: true},
		"ticket [REDACTED:Custom pattern]\ntoken=" + random: {Custom: []string{`T-\d+$`, `z*`}, Exclude: []string{`^q7`, `^z`}},
	} {
		if r, err := New(opts); err != nil || r.Redact(text) != want {
			t.Errorf("%+v: got %q, %v", opts, r.Redact(text), err)
		}
	}
	if _, err := New(Options{Custom: []string{"("}}); err == nil {
		t.Error("a bad pattern was accepted")
	}
}

func TestIsSecretPath(t *testing.T) {
	for want, paths := range map[bool]string{
		true:  ".env a/.ENV.local .ssh x/.AWS/config ID_RSA tls/server.PEM Secrets.yml .git/config .git/modules/a/config .kube/config",
		false: ".env.example .env.local.sample id_rsa.pub keys.go secrets.go .git/HEAD config .envrc .env/bin/python key",
	} {
		for path := range strings.FieldsSeq(paths) {
			if IsSecretPath(path) != want {
				t.Errorf("IsSecretPath(%q) = %v", path, !want)
			}
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add(begin+"\n"+keyLine+"\n"+end, 40)
	f.Add("a://b:hunter2@c password: b'abc1234' Bearer abc12345", 3)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		cut = int(uint(cut) % uint(len(text)+1))
		got := (*Redactor)(nil).RedactRange([]byte(text), cut, len(text))
		if strings.Count(got, "\n") != strings.Count(text[cut:], "\n") || got != text[cut:] && !HasMarker(got) {
			t.Fatalf("%q became %q", text[cut:], got)
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	data, err := os.ReadFile("redact.go")
	if err != nil {
		b.Fatal(err)
	}
	text := string(data)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		(*Redactor)(nil).Redact(text)
	}
}
