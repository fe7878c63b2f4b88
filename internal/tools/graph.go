package tools

func graphTools() []*Tool { return nil }
