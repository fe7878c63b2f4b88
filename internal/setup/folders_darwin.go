package setup

import "path/filepath"

func (s Setup) appConfig() string { return filepath.Join(s.Home, "Library", "Application Support") }
