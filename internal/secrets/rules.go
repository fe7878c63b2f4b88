package secrets

import (
	"regexp"
	"strings"
	"sync"
)

// A finder looks at one place where its keyword occurs. It returns the secrets
// there, and how far it has read, so that no text is examined over and over.
type finder func(text string, at int) (found []span, read int)

// A scanner finds all the rules' keywords in one pass, by their first three bytes.
type scanner struct {
	slots [1 << slotBits]uint8 // 1 + an index into rules
	rules [][]rule
}

type rule struct {
	keyword string
	find    finder
}

const slotBits = 14

// slot hashes the low three bytes of window, whatever their letter case.
func slot(window uint32) uint32 { return (window<<8 | 0x20202000) * 0x9e3779b1 >> (32 - slotBits) }

var builtin = sync.OnceValue(func() *scanner {
	s := &scanner{}
	s.add("-----BEGIN", findKeyAfter)
	s.add("-----END", findKeyBefore)
	s.add("AKIA ASIA", format("AWS key", `(A[KS]IA[A-Z0-9]{16})\b`, nil))
	s.add("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", format("GitHub token", `(gh._[A-Za-z0-9]{20,}|github_pat_\w{22,})`, nil))
	s.add("glpat-", format("GitLab token", `(glpat-[\w-]{20,})`, nil))
	s.add("xox xapp-", format("Slack token", `((?:xox[abeprs]|xapp)-\d[\w-]{9,})`, nil))
	s.add("hooks.slack.com", format("Slack token", `hooks\.slack\.com/services/([\w/]{30,})`, nil))
	s.add("sk_live_ sk_test_ rk_live_ whsec_", format("Stripe key", `([a-z_]{6,8}[A-Za-z0-9]{16,})`, hasLetterAndDigit))
	s.add("AIza GOCSPX- ya29.", format("Google key", `(AIza[\w-]{35}|(?:GOCSPX-|ya29\.)[\w-]{24,})`, nil))
	s.add("sk-", format("API key", `(sk-[\w-]{20,})`, hasLetterAndDigit))
	s.add("npm_ hf_ gsk_ xai- dop_v1_ shpat_ hvs. pypi-AgE SG.", format("API key",
		`((?:npm_|hf_|gsk_|xai-|dop_v1_|shpat_)[A-Za-z0-9]{32,}|(?:hvs\.|pypi-AgE)[\w-]{50,}|SG\.[\w-]{22}\.[\w-]{43})`, nil))
	s.add("AGE-SECRET-KEY-", format("Private key", `(AGE-SECRET-KEY-1[A-Z0-9]{58})`, nil))
	s.add("eyJ", format("JSON web token", `(eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,})`, nil))
	s.add("bearer", format("Bearer token", `(?i)bearer +([\w.~+/-]{8,}=*)`, isCredential))
	s.add("authorization", format("Authorization header",
		`(?i)authorization["']?\]? ?[:=,] ?["']?(?:(?:basic|token|bot|apikey) +)?([\w~+/-]{12,}=*)(?:["'\s]|$)`, isCredential))
	s.add("://", findURLPassword)
	for word := range strings.FieldsSeq("password passwd passphrase pass pwd secret token key credential") {
		s.add(word, assignment(word))
	}
	return s
})

func (s *scanner) add(keywords string, find finder) {
	for k := range strings.FieldsSeq(keywords) {
		i := &s.slots[slot(uint32(k[0])<<16|uint32(k[1])<<8|uint32(k[2]))]
		if *i == 0 {
			s.rules = append(s.rules, nil)
			*i = uint8(len(s.rules))
		}
		s.rules[*i-1] = append(s.rules[*i-1], rule{k, find})
	}
}

func (s *scanner) scan(text string) (spans []span) {
	var window uint32
	for i := 0; i < len(text); i++ {
		window = window<<8 | uint32(text[i])
		n := s.slots[slot(window)]
		if n == 0 || i < 2 {
			continue
		}
		for _, r := range s.rules[n-1] {
			if at := i - 2; hasPrefixFold(text[at:], r.keyword) {
				if found, read := r.find(text, at); read > i {
					spans = append(spans, found...)
					i, window = read-1, 0
					break
				}
			}
		}
	}
	return spans
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// format finds a secret of a known shape: the pattern's group, if plausible accepts it.
func format(label, pattern string, plausible func(string) bool) finder {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) })
	return func(text string, at int) ([]span, int) {
		afterEscape := at > 1 && text[at-2] == '\\'
		if at > 0 && isAlnum(text[at-1]) && !afterEscape {
			return nil, 0
		}
		m := compiled().FindStringSubmatchIndex(text[at:min(at+maxValueBytes, len(text))])
		if m == nil {
			return nil, 0
		}
		if plausible != nil && !plausible(text[at+m[2]:at+m[3]]) {
			return nil, at + m[2]
		}
		return []span{{at + m[2], at + m[3], label}}, at + m[3]
	}
}

// findURLPassword finds the password in scheme://user:password@host.
func findURLPassword(text string, at int) ([]span, int) {
	start := at + len("://")
	authority := text[start:runEnd(text, start, func(c byte) bool { return c > ' ' && !strings.ContainsRune("/\"'`", rune(c)) })]
	colon, sign := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || sign < colon {
		return nil, 0
	}
	if password := authority[colon+1 : sign]; len(password) < 6 || isPlaceholder(password) {
		return nil, 0
	}
	return []span{{start + colon + 1, start + sign, "URL password"}}, start + sign
}
