package addon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Verdict sums up an audit.
type Verdict string

// The verdicts.
const (
	Pass   Verdict = "pass"
	Review Verdict = "review" // a person should look first
	Fail   Verdict = "fail"
)

// Severity grades a finding.
type Severity string

// The severities.
const (
	Info   Severity = "info"
	Warn   Severity = "warn"
	Danger Severity = "danger"
)

// Finding is one thing that an audit noticed.
type Finding struct {
	Severity Severity `json:"severity"`
	Code     string   `json:"code"`
	Message  string   `json:"message"`
}

// Report is the result of an audit.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Findings are the most severe first, then in order of code.
	Findings []Finding `json:"findings"`
	// CapabilityCoherent says that the manifest shows no need that its capabilities deny.
	CapabilityCoherent bool `json:"capability_coherent"`
	// BinaryPinned says that it gives its program's SHA-256, or has no program.
	BinaryPinned bool `json:"binary_pinned"`
	// PaidEligible says that it passes, declares its capabilities, and is coherent and pinned.
	PaidEligible bool `json:"paid_eligible"`
}

// Audit checks a manifest's text for risky ways to start. It sees the manifest
// only, so a pass says nothing of what the server's own code does.
func Audit(text string) (Report, error) {
	m, err := parse(text)
	if err != nil {
		return Report{}, fmt.Errorf("addon manifest: %w", err)
	}
	r := Report{Verdict: Pass, Findings: []Finding{}, CapabilityCoherent: true, BinaryPinned: m.MCP.SHA256 != "" || m.MCP.Transport == HTTP}
	for _, rule := range m.rules() {
		if !rule.raised {
			continue
		}
		r.Findings = append(r.Findings, Finding{rule.severity, rule.code, rule.message})
		r.CapabilityCoherent = r.CapabilityCoherent && !strings.HasSuffix(rule.code, "_underdeclared")
		if rule.blocks {
			r.Verdict = Fail
		} else if rule.severity != Info && r.Verdict == Pass {
			r.Verdict = Review
		}
	}
	order := []Severity{Danger, Warn, Info}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(order, a.Severity)-slices.Index(order, b.Severity), cmp.Compare(a.Code, b.Code))
	})
	r.PaidEligible = r.Verdict == Pass && m.Capabilities != nil && r.BinaryPinned
	return r, nil
}
