package tools

import "github.com/leanctx/lean-ctx/internal/config"

// State is what tools remember between the calls of one engine. It is safe for concurrent use.
type State struct {
	shellState
	readState
	team *teamState
}

// NewState returns the state of a server or, if command is set, of one command among many. Making one touches no file.
func NewState(root string, dirs config.Dirs, command bool) *State {
	return &State{newShellState(root, dirs), newReadState(root, dirs, command), new(teamState)}
}

// Close ends what the tools left running.
func (s *State) Close() {
	s.runner.Close()
	s.team.close()
}
