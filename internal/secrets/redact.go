// Package secrets keeps credentials out of what an agent is sent: it names the
// files that hold them, and masks those that turn up in other text.
package secrets

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const markerStart = "[REDACTED:"

// HasMarker reports whether text holds something that a Redactor wrote.
func HasMarker(text string) bool { return strings.Contains(text, markerStart) }

// Options adjusts the built-in rules. Patterns are regular expressions.
type Options struct {
	Disabled bool
	Custom   []string // more to redact, matched line by line
	Exclude  []string // a secret that one of these matches is left alone
}

// A Redactor replaces secret values with [REDACTED:label], and keeps the number
// of lines. It is safe for concurrent use, and a nil one uses the built-in rules.
type Redactor struct {
	disabled        bool
	custom, exclude []*regexp.Regexp
}

// New fails on a bad pattern.
func New(opts Options) (r *Redactor, err error) {
	r = &Redactor{disabled: opts.Disabled}
	if r.custom, err = compileAll(opts.Custom); err != nil {
		return nil, err
	}
	if r.exclude, err = compileAll(opts.Exclude); err != nil {
		return nil, err
	}
	return r, nil
}

func compileAll(patterns []string) (compiled []*regexp.Regexp, err error) {
	for _, p := range patterns {
		re, err := regexp.Compile(p)
		if err != nil {
			return nil, fmt.Errorf("secret pattern %q: %w", p, err)
		}
		compiled = append(compiled, re)
	}
	return compiled, nil
}

// Redact returns text with its secrets masked.
func (r *Redactor) Redact(text string) string { return r.mask(text, 0, len(text)) }

// RedactRange returns text[start:end] with its secrets masked, even those that
// only the surrounding text gives away, such as the middle of a private key.
func (r *Redactor) RedactRange(text []byte, start, end int) string {
	from, to := max(start-maxKeyBytes, 0), min(end+maxKeyBytes, len(text))
	if !bytes.Contains(text[from:to], []byte("PRIVATE KEY")) {
		from += bytes.LastIndexByte(text[from:start], '\n') + 1
		if rest := bytes.IndexByte(text[end:to], '\n'); rest >= 0 {
			to = end + rest
		}
	}
	return r.mask(string(text[from:to]), start-from, end-from)
}

// A span is a secret value. It never holds a line end.
type span struct {
	start, end int
	label      string
}

func (r *Redactor) mask(text string, start, end int) string {
	var out strings.Builder
	for _, s := range r.find(text) {
		if s.end <= start || s.start >= end {
			continue
		}
		if s.start >= start || out.Len() == 0 { // otherwise it extends the secret before it
			out.WriteString(text[start:max(s.start, start)])
			out.WriteString(markerStart + s.label + "]")
		}
		start = min(s.end, end)
	}
	if out.Len() == 0 {
		return text[start:end]
	}
	out.WriteString(text[start:end])
	return out.String()
}

// find returns the secrets in text in order. They may overlap.
func (r *Redactor) find(text string) []span {
	if r = cmp.Or(r, &Redactor{}); r.disabled {
		return nil
	}
	spans := builtin().scan(text)
	for _, re := range r.custom {
		at := 0
		for line := range strings.Lines(text) {
			for _, m := range re.FindAllStringIndex(strings.TrimRight(line, "\r\n"), -1) {
				spans = append(spans, span{at + m[0], at + m[1], "Custom pattern"})
			}
			at += len(line)
		}
	}
	slices.Reverse(spans) // of two that start together, the one found later has the more exact label
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	return slices.DeleteFunc(spans, func(s span) bool {
		return s.start == s.end || slices.ContainsFunc(r.exclude, func(re *regexp.Regexp) bool { return re.MatchString(text[s.start:s.end]) })
	})
}
