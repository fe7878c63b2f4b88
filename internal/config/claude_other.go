//go:build !darwin

package config

const managedClaudeSettings = "/etc/claude-code/managed-settings.json"
