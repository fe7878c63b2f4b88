package config

const managedClaudeSettings = "/Library/Application Support/ClaudeCode/managed-settings.json"
