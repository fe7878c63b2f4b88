package tools

func editTools() []*Tool { return nil }
