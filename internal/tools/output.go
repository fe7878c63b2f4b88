package tools

import "github.com/leanctx/lean-ctx/internal/savings"

// Output is a tool's answer.
type Output struct {
	Text string
	// Failed marks an answer that reports a failure, such as a command's non-zero exit.
	Failed bool
	// Mode is the read mode that was used, if any.
	Mode string
	// Sources are what the caller would have been sent without lean-ctx. With none, the call saved nothing.
	Sources []savings.Source
}

// Record adds a call of this caller's to the savings ledger.
func (e *Env) Record(call savings.Call) {
	call.Caller = e.Caller
	savings.Record(e.Dirs, e.Settings, call)
}
