package tools

func scriptTools() []*Tool { return nil }
