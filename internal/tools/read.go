package tools

import "github.com/leanctx/lean-ctx/internal/config"

func readTools() []*Tool { return nil }

type readState struct{}

func newReadState(string, config.Dirs) readState { return readState{} }

func (s *readState) close() {}
