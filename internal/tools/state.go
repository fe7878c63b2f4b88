package tools

import "github.com/leanctx/lean-ctx/internal/config"

// State is what tools remember between the calls of one engine. It is safe for concurrent use.
type State struct {
	shellState
	readState
}

// NewState returns an empty state. Making one touches no file.
func NewState(root string, dirs config.Dirs) *State {
	return &State{newShellState(root, dirs), newReadState(root, dirs)}
}

// Close ends what the tools left running, and saves what they learned.
func (s *State) Close() {
	s.shellState.close()
	s.readState.close()
}
