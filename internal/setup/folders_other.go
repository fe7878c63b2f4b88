//go:build !darwin

package setup

// appConfig is where desktop programs keep their settings.
func (s Setup) appConfig() string { return s.xdgConfig() }
