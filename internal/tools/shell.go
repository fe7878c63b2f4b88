package tools

import "github.com/leanctx/lean-ctx/internal/config"

func shellTools() []*Tool { return nil }

type shellState struct{}

func newShellState(string, config.Dirs) shellState { return shellState{} }

func (s *shellState) close() {}
